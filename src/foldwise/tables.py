"""A pandera schema per table, and the one read and one atomic write that validate against it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pandera.pandas as pa
import pyarrow
import pyarrow.parquet as pq
from pandera.errors import SchemaError, SchemaErrors

from foldwise.errors import TableError
from foldwise.files import atomic

FORMAT_VERSION = 1
STATUSES = ("ok", "error", "timeout", "crashed")
# A spreadsheet runs a cell that starts with one of these; a leading apostrophe makes it text.
FORMULA_START = r"^(?='*[=+\-@\t\r])"


@dataclass(frozen=True)
class Schema:
    """The columns of one kind of table. `lists` gives the item type of those that hold an array per row."""

    name: str
    columns: Mapping[str, pa.Column]
    lists: Mapping[str, type] = field(default_factory=dict)
    checks: tuple[pa.Check, ...] = ()
    unique: tuple[str, ...] = ()

    @cached_property
    def pandera(self) -> pa.DataFrameSchema:
        arrays = {name: pa.Column(checks=_arrays_of(item)) for name, item in self.lists.items()}
        return pa.DataFrameSchema({**self.columns, **arrays}, list(self.checks), unique=list(self.unique) or None)

    def validate(self, frame: pd.DataFrame, path: Path) -> pd.DataFrame:
        try:
            return self.pandera.validate(frame, inplace=True)
        except (SchemaError, SchemaErrors) as error:
            raise _damaged(path, " ".join(str(error).split())[:300]) from None


def _arrays_of(item: type) -> pa.Check:
    def valid(cells: pd.Series) -> bool:
        return all(isinstance(cell, np.ndarray) and cell.dtype == item and not np.isinf(cell).any() for cell in cells)

    return pa.Check(valid, error=f"arrays of {np.dtype(item)}, without infinity")


def _text(*checks: pa.Check) -> pa.Column:
    return pa.Column(checks=[pa.Check(pd.api.types.is_string_dtype, error="text"), *checks])


def _count() -> pa.Column:
    return pa.Column("int64", pa.Check.ge(0))


def _measure(nullable: bool = True) -> pa.Column:
    return pa.Column("float64", nullable=nullable)


def _every_column(rule: Callable[[pd.Series], bool], prefix: str, error: str) -> pa.Check:
    """One check for a block of columns; pandera's own costs 0.5 ms a column."""

    def check(frame: pd.DataFrame) -> bool:
        for name, cells in frame.items():
            if str(name).startswith(prefix) and not rule(cells):
                raise ValueError(f"column {name!r} {error}")
        return True

    return pa.Check(check)


def _sizes(column: str, expected: Callable[[pd.DataFrame], Any]) -> pa.Check:
    return pa.Check(lambda frame: frame[column].map(len) == expected(frame), error=f"length of column {column!r}")


def _within(column: str, low: float, high: float) -> pa.Check:
    def check(frame: pd.DataFrame) -> bool:
        return all(cell.size == 0 or (cell.min() >= low and cell.max() <= high) for cell in frame[column])

    return pa.Check(check, error=f"range of column {column!r}")


def _is_feature(cells: pd.Series) -> bool:
    return cells.dtype == np.float64 and not np.isinf(cells.to_numpy()).any()


FOLD_KEY = {"repeat": _count(), "fold": _count()}
RUN_KEY = {"dataset": _text(), "condition": _text(), "model": _text(), **FOLD_KEY}

DATA = Schema(
    "data",
    {"label": _count(), "group": pa.Column("int64", required=False), "partition": pa.Column("int64", required=False)},
    checks=(_every_column(_is_feature, "x", "must hold finite numbers or missing cells"),),
)
FOLDS = Schema("folds", {"repeat": _count()}, {"fold": np.int32}, (_within("fold", -1, np.inf),), unique=("repeat",))
FOLD_DATA = Schema(
    "fold-data",
    {**FOLD_KEY, "columns": _text(), "width": _count(), "error": _text()},
    {"train": np.float64, "labels": np.int64, "train_rows": np.int64, "test": np.float64, "test_rows": np.int64},
    (
        _sizes("train", lambda frame: frame["labels"].map(len) * frame["width"]),
        _sizes("train_rows", lambda frame: frame["labels"].map(len)),
        _sizes("test", lambda frame: frame["test_rows"].map(len) * frame["width"]),
        _within("labels", 0, np.inf),
    ),
    unique=("repeat", "fold"),
)
FITS = Schema(
    "fits",
    {
        **FOLD_KEY,
        "run": _count(),
        "part": _text(),
        "status": _text(pa.Check.isin(STATUSES)),
        "reason": _text(),
        "seed": _count(),
        "n_classes": _count(),
        "has_probabilities": pa.Column(bool),
        "fit_s": _measure(),
        "predict_s": _measure(),
        "size": _measure(),
        "chosen": _text(),
        "description": _text(),
        "start": _text(),
    },
    {"rows": np.int32, "predicted": np.int32, "probabilities": np.float64, "outputs": np.float64},
    (
        _sizes("predicted", lambda frame: frame["rows"].map(len)),
        _sizes("probabilities", lambda frame: frame["rows"].map(len) * frame["n_classes"]),
        _within("rows", 0, np.inf),
        _within("predicted", 0, np.inf),
        _within("probabilities", 0, 1),
    ),
    unique=("repeat", "fold", "run", "part"),
)
SCORES = Schema(
    "scores",
    {**RUN_KEY, "part": _text(), "metric": _text(), "value": _measure(nullable=False)},
    unique=(*RUN_KEY, "part", "metric"),
)
TIMINGS = Schema(
    "timings",
    {
        **RUN_KEY,
        "status": _text(pa.Check.isin(STATUSES)),
        "fit_s": _measure(),
        "predict_s": _measure(),
        "size": _measure(),
        "chosen": _text(),
        "reason": _text(),
    },
    unique=tuple(RUN_KEY),
)
SUMMARY = Schema(
    "summary",
    {
        **{name: _text() for name in ("dataset", "condition", "model", "part", "metric")},
        "mean": _measure(),
        "sd": _measure(),
        "folds": _count(),
        "failed": _count(),
    },
    unique=("dataset", "condition", "model", "part", "metric"),
)
CONFUSION = Schema(
    "confusion",
    {**{name: _text() for name in ("dataset", "condition", "model", "actual", "predicted")}, "count": _count()},
)
PUBLISHED = Schema(
    "published",
    {**{name: _text() for name in ("dataset", "condition", "model", "metric")}, "value": _measure(nullable=False)},
)
ROC = Schema(
    "roc",
    {
        **{name: _text() for name in ("dataset", "condition", "model")},
        **{name: pa.Column("float64", pa.Check.in_range(0, 1)) for name in ("fpr", "tpr")},
    },
)


def write(
    path: Path, schema: Schema, table: pd.DataFrame | Iterable[pd.DataFrame], facts: Mapping[str, Any] | None = None
) -> None:
    """Write CSV or Parquet, by the suffix. Parquet may come in blocks, and carries `facts` and the format version."""
    blocks = (schema.validate(block, path) for block in ([table] if isinstance(table, pd.DataFrame) else table))
    with atomic(path) as scratch:
        if path.suffix == ".csv":
            write_csv(scratch, pd.concat(blocks))
            return
        header = json.dumps({"format": FORMAT_VERSION, "table": schema.name, **(facts or {})})
        _write_parquet(scratch, (_to_arrow(block, schema, header) for block in blocks), schema)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write a frame so that a spreadsheet shows its text as text."""
    names = pd.Index(frame.columns.astype(str)).str.replace(FORMULA_START, "'", regex=True)
    _with_text_replaced(frame, FORMULA_START, "'").to_csv(path, index=False, header=list(names), lineterminator="\n")


def _with_text_replaced(frame: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for position, (_, cells) in enumerate(frame.items()):
        if cells.dtype.kind == "O":
            distinct = pd.Series([cell for cell in cells.unique() if isinstance(cell, str)], dtype=object)
            replaced = distinct.str.replace(pattern, replacement, regex=True)
            if changes := {old: new for old, new in zip(distinct, replaced, strict=True) if old != new}:
                frame.isetitem(position, cells.astype(object).replace(changes))
    return frame


def _to_arrow(frame: pd.DataFrame, schema: Schema, header: str) -> pyarrow.Table:
    def column(name: str) -> pyarrow.Array:
        if name not in schema.lists:
            cells = frame[name]
            return pyarrow.array(cells.tolist(), pyarrow.string()) if cells.dtype.kind == "O" else cells.to_numpy()
        arrays = frame[name].tolist()
        items = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
        return pyarrow.LargeListArray.from_arrays(np.cumsum([0, *map(len, arrays)]), items)

    return pyarrow.table({name: column(name) for name in frame.columns}, metadata={"foldwise": header})


def _write_parquet(path: Path, blocks: Iterator[pyarrow.Table], schema: Schema) -> None:
    first = next(blocks)
    # Features hardly compress, and are the bulk of the reading and writing.
    compression = "none" if schema in (DATA, FOLD_DATA) else "zstd"
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    with pq.ParquetWriter(path, first.schema, compression=compression, **options) as writer:
        writer.write_table(first)
        del first
        for block in blocks:
            writer.write_table(block)


def read(path: Path, schema: Schema, columns: list[str] | None = None) -> pd.DataFrame:
    """The whole table, or those of `columns` that it has."""
    if path.suffix == ".csv":
        types = {name: str if column.dtype is None else str(column.dtype) for name, column in schema.columns.items()}
        blank = {name: [""] for name, kind in types.items() if kind == "float64"}
        with _blaming(path):
            frame = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=blank)
        return schema.validate(_with_text_replaced(frame, "^'" + FORMULA_START[1:], ""), path)
    with _open(path, schema) as file:
        return _read_groups(file, range(file.num_row_groups), path, schema, columns)


def read_blocks(path: Path, schema: Schema, folds: Set[tuple[int, int]]) -> Iterator[pd.DataFrame]:
    """The blocks that hold any of these (repeat, fold) pairs, one in memory at a time."""
    with _open(path, schema) as file:
        for position in range(file.num_row_groups):
            with _blaming(path, "column 'repeat' or 'fold': "):
                keys = file.read_row_group(position, ["repeat", "fold"], use_threads=False).to_pydict()
            if not folds.isdisjoint(zip(*keys.values(), strict=True)):
                yield _read_groups(file, [position], path, schema)


def read_facts(path: Path, schema: Schema) -> dict[str, Any]:
    with _open(path, schema) as file:
        return _facts(file)


def _facts(file: pq.ParquetFile) -> dict[str, Any]:
    return json.loads((file.schema_arrow.metadata or {}).get(b"foldwise", b"{}"))


def _open(path: Path, schema: Schema) -> pq.ParquetFile:
    with _blaming(path):
        file = pq.ParquetFile(path, page_checksum_verification=True)
        facts = _facts(file)
    if facts.get("format", 0) > FORMAT_VERSION:
        raise TableError(
            f"{path} has format {facts['format']}; this Foldwise reads up to {FORMAT_VERSION}. Upgrade it."
        )
    if facts.get("table") != schema.name:
        _read_groups(file, range(file.num_row_groups), path, schema)  # names a column if one is at fault
        raise _damaged(path, f"it is not a {schema.name} table that Foldwise wrote")
    return file


def _read_groups(
    file: pq.ParquetFile, groups: Iterable[int], path: Path, schema: Schema, columns: list[str] | None = None
) -> pd.DataFrame:
    try:
        table = file.read_row_groups(list(groups), columns, use_threads=False)
    except (OSError, pyarrow.ArrowException) as error:
        for name in file.schema_arrow.names:
            with _blaming(path, f"column {name!r}: "):
                file.read([name])
        raise _damaged(path, str(error)) from None
    return schema.validate(table.to_pandas(use_threads=False, ignore_metadata=True), path)


@contextmanager
def _blaming(path: Path, place: str = "") -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        raise _damaged(path, f"{place}{error}") from None


def _damaged(path: Path, fault: str) -> TableError:
    error = TableError(f"{path} is damaged: {fault.strip().rstrip('.')}. Delete it, and the next run makes it again.")
    error.fault = fault
    return error
