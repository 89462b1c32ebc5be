"""Read a data file."""

import csv
import re
from pathlib import Path
from typing import Any

import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.study.reading import ReadOptions


def read_dataset(path: str | Path, target: str | None = None, **options: Any) -> Dataset:
    return read_content(Path(path).read_bytes(), Path(path).name, ReadOptions(target=target, **options))


def read_content(content: bytes, name: str, options: ReadOptions) -> Dataset:
    lines = [line.strip() for line in content.decode("utf-8-sig").splitlines()]
    lines = [line for line in lines if line and not line.startswith("%")]
    header = [line for line in lines if line.startswith("@")]
    lines = lines[len(header) :]
    if "," in lines[0]:
        rows = [[cell.strip().strip("'") for cell in row] for row in csv.reader(lines, skipinitialspace=True)]
    else:
        rows = [line.split() for line in lines]
    found = [re.match(r"(?i)@attribute\s+('[^']*'|[^\s{]+)\s*(?:\{(.*)\})?", line) for line in header]
    declared = [match.groups() for match in found if match]
    names = [column.strip("'") for column, _ in declared] or [f"x{i + 1}" for i in range(len(rows[0]))]
    if not declared and (name.endswith(".csv") if options.header is None else options.header):
        names = rows.pop(0)
    names = options.names or names
    types: dict[str, Any] = {
        column: [level.strip().strip("'") for level in levels.split(",")] if levels else "numeric"
        for column, (_, levels) in zip(names, declared, strict=False)
    }
    frame = pd.DataFrame(rows, columns=names).drop(columns=options.drop)
    frame = frame.mask(frame.isin(options.missing or ["?", "<null>", ""]))
    target = options.target or frame.columns[-1]
    for column in frame:
        kind = options.types.get(column) or (column != target and options.types.get("*")) or types.get(column)
        numbers = pd.to_numeric(frame[column], errors="coerce").astype(float)
        numeric = numbers.count() == frame[column].count()
        if isinstance(kind, list):
            frame[column] = pd.Categorical(frame[column], kind)
        elif numeric and kind != "nominal" and column != target:
            frame[column] = numbers
        else:
            levels = sorted(frame[column].dropna().unique(), key=float if numeric else None)
            frame[column] = pd.Categorical(frame[column], levels)
    y = frame.pop(target)
    return Dataset(frame, y, positive=options.positive, declares_levels=bool(declared))
