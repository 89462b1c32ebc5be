"""Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from foldwise.data.reading.raw import RawColumn, RawTable, Unreadable, check_size
from foldwise.data.reading.unpacking import check_bytes
from foldwise.study.reading import ColumnType, ReadOptions


def read_parquet(content: bytes, options: ReadOptions) -> RawTable:
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        facts = file.metadata
        check_size(facts.num_rows, facts.num_columns)
        check_bytes(sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups)))
        table = file.read(use_threads=False)
        table.validate(full=True)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        # pandas stores its index last, where it would pass for the target.
        stored = sorted(zip(table.column_names, table.columns, strict=True), key=lambda pair: pair[0] not in index)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Unreadable(f"this is not a sound Parquet file: {error}") from None
    lines = np.arange(1, table.num_rows + 1)
    columns = [
        RawColumn(name, pa.chunked_array([pa.nulls(len(lines), pa.string())]), lines)
        if name in options.drop
        else _column(name, cells, lines)
        for name, cells in stored
    ]
    return RawTable(columns, ["Read as Parquet."])


def _column(name: str, cells: pa.ChunkedArray, lines: np.ndarray) -> RawColumn:
    kind = cells.type
    if pa.types.is_floating(kind):
        return RawColumn(name, pc.if_else(pc.is_nan(cells), None, cells), lines)
    if pa.types.is_integer(kind):
        return RawColumn(name, cells, lines)
    declared: ColumnType | None = None
    try:
        text = pc.utf8_trim_whitespace(cells.cast(pa.string()))
        if pa.types.is_dictionary(kind):
            declared = "nominal"
            if kind.ordered and len(cells):
                declared = cells.combine_chunks().dictionary.cast(pa.string()).to_pylist()
    except pa.ArrowException:
        raise Unreadable(f"column {name!r} holds {kind}, not numbers, text or dates. List it under `drop`.") from None
    return RawColumn(name, text, lines, declared).without([""])
