"""Data sets and per-fold tables on disk."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise import tables
from foldwise.data.dataset import Dataset, Fold
from foldwise.errors import TableError
from foldwise.models.table import Column, Table

CELLS_PER_BLOCK = 4_000_000


def write_dataset(path: Path, dataset: Dataset, profile: Mapping[str, Any] | None = None) -> None:
    """Store a data set, with `profile`, the JSON description that the report shows of it."""
    table = Table.from_frame(dataset.X)
    frame = pd.DataFrame(table.values, columns=_feature_names(table.columns), copy=False)
    frame["label"] = dataset.y.cat.codes.to_numpy(np.int64)
    if dataset.groups is not None:
        frame["group"] = pd.factorize(dataset.groups)[0].astype(np.int64)
    if dataset.partitions is not None:
        frame["partition"] = dataset.partitions.astype(np.int64)
    content = hashlib.sha256(table.values.data)
    content.update(frame["label"].to_numpy().tobytes())
    facts = {
        "columns": table.columns,
        "classes": dataset.y.cat.categories.tolist(),
        "target": dataset.y.name,
        "positive": dataset.positive,
        "declares_levels": dataset.declares_levels,
        "notices": dataset.notices,
        "facts": dataset.facts,
        "profile": profile or {},
        "content": content.hexdigest(),
    }
    tables.write(path, tables.DATA, frame, facts)


def _feature_names(columns: tuple[Column, ...]) -> list[str]:
    return [f"x{position}" for position in range(len(columns))]


def _columns(listed: list[list[Any]]) -> tuple[Column, ...]:
    return tuple(Column(name, levels and tuple(levels)) for name, levels in listed)


class StoredData:
    """A stored data set. The features are read only when asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.facts = tables.read_facts(path, tables.DATA)
        self.classes: list[str] = self.facts["classes"]
        keys = tables.read(path, tables.DATA, ["label", "group", "partition"])
        self.labels: np.ndarray = keys["label"].to_numpy()
        self.groups = keys["group"].to_numpy() if "group" in keys else None
        self.partitions = keys["partition"].to_numpy() if "partition" in keys else None
        if self.labels.max() >= len(self.classes):
            raise TableError(f"{path} is damaged: column 'label' names a class that is not declared.")

    @cached_property
    def table(self) -> Table:
        columns = _columns(self.facts["columns"])
        frame = tables.read(self.path, tables.DATA)
        if lost := [name for name in _feature_names(columns) if name not in frame]:
            raise TableError(f"{self.path} is damaged: column {lost[0]!r} is missing.")
        return Table(frame[_feature_names(columns)].to_numpy(), columns)

    @property
    def positive(self) -> int | None:
        """The position of the positive class, if just two occur: the named one, else the rarer, else the later."""
        counts = np.bincount(self.labels)
        present = np.flatnonzero(counts)
        if len(present) != 2:
            return None
        if self.facts["positive"] is not None:
            return self.classes.index(self.facts["positive"])
        return int(min(present[::-1], key=lambda position: counts[position]))

    @property
    def stamp(self) -> dict[str, str]:
        """Goes into every table made from this one. A digest knows a download only by its address."""
        return {"data": self.facts["content"]}

    def check_origin(self, path: Path, schema: tables.Schema) -> dict[str, Any]:
        """The facts of a table, which must have been made from this very data."""
        facts = tables.read_facts(path, schema)
        if facts.get("data") != self.facts["content"]:
            raise TableError(f"{path} was made from other data than {self.path} now holds. Delete it and run again.")
        return facts

    def to_dataset(self) -> Dataset:
        y = pd.Series(pd.Categorical.from_codes(self.labels, self.classes), name=self.facts["target"])
        groups = None if self.groups is None else pd.Series(self.groups)
        kept = {name: self.facts[name] for name in ("positive", "declares_levels", "facts")}
        notices = tuple(self.facts["notices"])
        return Dataset(self.table.to_frame(), y, groups, partitions=self.partitions, notices=notices, **kept)


@dataclass(frozen=True)
class FailedFold:
    """A fold that could not be prepared. Every fit on it fails with this reason."""

    repeat: int
    fold: int
    reason: str


def write_folds(path: Path, folds: Iterable[Fold | FailedFold], data: StoredData) -> None:
    tables.write(path, tables.FOLD_DATA, _blocks(map(_fold_row, folds)), data.stamp)


def _fold_row(fold: Fold | FailedFold) -> dict[str, Any]:
    error = ""
    if isinstance(fold, FailedFold):
        table, rows, error = Table.numeric(np.empty((0, 0))), np.empty(0, np.int64), fold.reason
        fold = Fold(fold.repeat, fold.fold, table, rows, rows, table, rows)
    columns = fold.train.columns
    return {
        "repeat": fold.repeat,
        "fold": fold.fold,
        "columns": json.dumps(columns, default=str),
        "width": len(columns),
        "error": error,
        "train": fold.train.values.ravel(),
        "test": fold.test.values.ravel(),
        **{name: getattr(fold, name).astype(np.int64) for name in ("labels", "train_rows", "test_rows")},
    }


def _blocks(rows: Iterable[dict[str, Any]]) -> Iterator[pd.DataFrame]:
    block, cells = [], 0
    for row in rows:
        block.append(row)
        cells += row["train"].size + row["test"].size
        if cells >= CELLS_PER_BLOCK:
            yield pd.DataFrame(block)
            block, cells = [], 0
    if block:
        yield pd.DataFrame(block)


def read_folds(path: Path, wanted: Set[tuple[int, int]]) -> Iterator[Fold | FailedFold]:
    for block in tables.read_blocks(path, tables.FOLD_DATA, wanted):
        for row in block.itertuples():
            if (row.repeat, row.fold) not in wanted:
                continue
            if row.error:
                yield FailedFold(row.repeat, row.fold, row.error)
                continue
            columns = _columns(json.loads(row.columns))
            train = Table(row.train.reshape(len(row.labels), row.width), columns)
            test = Table(row.test.reshape(len(row.test_rows), row.width), columns)
            yield Fold(row.repeat, row.fold, train, row.labels.copy(), row.train_rows, test, row.test_rows)
