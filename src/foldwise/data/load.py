"""The job that turns files into a stored data set."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from foldwise.data.dataset import Dataset
from foldwise.data.derive import complete_rows, derive
from foldwise.data.finish import blaming, store
from foldwise.data.reading.read import read_content
from foldwise.data.sources.archives import read_member, unpack_described
from foldwise.errors import DataError
from foldwise.study.reading import ReadOptions

DATA_KEYWORD = re.compile(rb"^\s*@data\s*$", re.IGNORECASE | re.MULTILINE)


def load(
    output: Path,
    name: str,
    files: Sequence[Path],
    members: Sequence[str | None],
    options: dict[str, Any],
    changes: dict[str, Any],
    shape: Sequence[int] | None,
    positive: str | None,
    notices: Sequence[str] = (),
    described: bool = False,
    partitioned: bool = False,
    complete: bool = False,
) -> None:
    """Several files are the parts of one table; if `partitioned`, they are KEEL's test files, fold by fold."""
    with blaming(name):
        parts = [_part(*source) for source in zip(files, members, strict=True)]
        contents, file_name = [content for content, _ in parts], parts[0][1]
        if described and file_name.endswith(".zip"):
            contents[0], file_name, suggested = unpack_described(contents[0], file_name)
            options = _with_suggested(options, suggested)
        dataset = read_content(_joined(contents, options.get("header")), file_name, ReadOptions(**options))
        if partitioned:
            dataset = _with_partitions(dataset, contents)
        dataset = replace(dataset, notices=(*notices, *dataset.notices))
        store(output, derive(complete_rows(dataset) if complete else dataset, changes), shape, positive)


def _part(file: Path, member: str | None) -> tuple[bytes, str]:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {file}: {error.strerror}.") from None
    if member:
        return read_member(content, file.name, member), PurePosixPath(member).name
    return content, file.name


def _with_suggested(options: dict[str, Any], suggested: dict[str, Any]) -> dict[str, Any]:
    """The user's options, completed by those of the site."""
    merged = suggested | options
    wanted = {merged["target"], merged.get("group"), *merged.get("keep", ())}
    drop = list(dict.fromkeys([name for name in suggested["drop"] if name not in wanted] + options.get("drop", [])))
    types = {name: kind for name, kind in suggested.get("types", {}).items() if name not in drop}
    return merged | {"drop": drop, "types": types | options.get("types", {})}


def _rows_of(content: bytes) -> list[bytes]:
    """The lines that are not blank, after a KEEL or ARFF header if there is one."""
    return [line for line in DATA_KEYWORD.split(content, maxsplit=1)[-1].splitlines() if line.strip()]


def _joined(contents: Sequence[bytes], header: bool | None) -> bytes:
    """The parts end to end, under the first one's header. A line that opens every part is such a header."""
    first, *others = contents
    if not others:
        return first
    parts = [_rows_of(content) for content in others]
    repeated = header is not False and all(rows[:1] == first.splitlines()[:1] for rows in parts)
    return b"\n".join([first.rstrip(b"\r\n"), *(row for rows in parts for row in rows[repeated:]), b""])


def _with_partitions(dataset: Dataset, contents: Sequence[bytes]) -> Dataset:
    sizes = [sum(not row.lstrip().startswith(b"%") for row in _rows_of(content)) for content in contents]
    if len(dataset.y) != sum(sizes):
        raise DataError(f"KEEL's test files hold {sum(sizes)} rows, of which only {len(dataset.y)} have a class.")
    return replace(dataset, partitions=np.repeat(np.arange(len(sizes)), sizes))
