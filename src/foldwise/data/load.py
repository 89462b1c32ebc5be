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
from foldwise.data.sources.archives import is_archive, read_member, unpack_described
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
        if partitioned:
            dataset = _read_partitions(contents, file_name, ReadOptions(**options))
        else:
            dataset = read_content(_joined(contents), file_name, ReadOptions(**options))
        dataset = replace(dataset, notices=(*notices, *dataset.notices))
        store(output, derive(complete_rows(dataset) if complete else dataset, changes), shape)


def _part(file: Path, member: str | None) -> tuple[bytes, str]:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {file}: {error.strerror}.") from None
    if member and is_archive(content):
        return read_member(content, file.name, member), PurePosixPath(member).name
    return content, file.name


def _with_suggested(options: dict[str, Any], suggested: dict[str, Any]) -> dict[str, Any]:
    """The user's options, completed by those of the site."""
    merged = suggested | options
    wanted = {merged["target"], merged.get("group"), *merged.get("keep", ())}
    drop = list(dict.fromkeys([name for name in suggested["drop"] if name not in wanted] + options.get("drop", [])))
    types = {name: kind for name, kind in suggested.get("types", {}).items() if name not in drop}
    return merged | {"drop": drop, "types": types | options.get("types", {})}


def _joined(contents: Sequence[bytes]) -> bytes:
    """The parts end to end, under the first one's header."""
    first, *others = contents
    if not others:
        return first
    heading = first.splitlines()[:1]
    rows = [DATA_KEYWORD.split(content, maxsplit=1)[-1].splitlines() for content in others]
    # Rows without a header may well repeat the first row; a line of names has no number in it.
    repeated = all(lines[:1] == heading for lines in rows) and not re.search(
        rb"(^|[,;\s])[-+.\d]+([,;\s]|$)", heading[0]
    )
    return b"\n".join(
        [first.rstrip(b"\r\n"), *(line for lines in rows for line in lines[repeated:] if line.strip()), b""]
    )


def _read_partitions(contents: Sequence[bytes], name: str, options: ReadOptions) -> Dataset:
    bodies = [DATA_KEYWORD.split(content, maxsplit=1)[-1].splitlines() for content in contents]
    sizes = [sum(line.strip()[:1] not in (b"", b"%") for line in lines) for lines in bodies]
    dataset = read_content(_joined(contents), name, options)
    if len(dataset.y) != sum(sizes):
        raise DataError(f"KEEL's test files hold {sum(sizes)} rows, of which only {len(dataset.y)} have a class.")
    return replace(dataset, partitions=np.repeat(np.arange(len(sizes)), sizes))
