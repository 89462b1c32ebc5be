"""A pandera schema for each kind of table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pandera.pandas as pa

STATUSES = ("ok", "error", "timeout", "crashed")
Lengths = Mapping[str, np.ndarray]


class Column(NamedTuple):
    """`dtype` is None for text and for a column that holds an array of `item` in each row."""

    dtype: str | None
    holds: Callable[[pd.Series], Any] | None = None
    expected: str = ""
    nullable: bool = False
    required: bool = True
    item: type | None = None


@dataclass(frozen=True)
class Schema:
    name: str
    columns: Mapping[str, Column]
    unique: tuple[str, ...] = ()
    lengths: Mapping[str, Callable[[Lengths], np.ndarray]] = field(default_factory=dict)
    """How long each row's array is, from the other arrays' lengths and the whole numbers in that row."""
    others: Column | None = None
    """What holds for the columns that are not listed."""

    @cached_property
    def pandera(self) -> pa.DataFrameSchema:
        """The rules on values are one check: a check of its own per column would cost more than a small fit."""
        columns = {
            name: pa.Column(column.dtype, nullable=column.nullable, required=column.required)
            for name, column in self.columns.items()
        }
        return pa.DataFrameSchema(
            columns, pa.Check(self._check_values, ignore_na=False), unique=list(self.unique) or None
        )

    def _check_values(self, frame: pd.DataFrame) -> bool:
        lengths = {}
        for name, cells in frame.items():
            column = self.columns.get(name, self.others)
            if column and column.holds and not column.holds(cells):
                raise ValueError(f"column {name!r} must hold {column.expected}")
            if column and self.lengths:
                lengths[name] = np.array([len(cell) for cell in cells.values]) if column.item else cells.values
        for name, expected in self.lengths.items():
            if (lengths[name] != expected(lengths)).any():
                raise ValueError(f"column {name!r} has an array of the wrong length")
        return True


def _arrays(item: type, low: float = -np.inf, high: float = np.inf, missing: bool = False) -> Column:
    def holds(cells: pd.Series) -> bool:
        arrays = list(cells.values)
        if not all(isinstance(cell, np.ndarray) and cell.dtype == item for cell in arrays):
            return False
        items = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
        return not np.isinf(items).any() and (missing or not items.size or low <= items.min() <= items.max() <= high)

    return Column(None, holds, f"arrays of finite {np.dtype(item)} from {low} to {high}", item=item)


TEXT = Column(None, pd.api.types.is_string_dtype, "text")
STATUS = Column(None, lambda cells: set(cells.unique()) <= set(STATUSES), f"one of {', '.join(STATUSES)}")
COUNT = Column("int64", lambda cells: (cells.values >= 0).all(), "whole numbers from 0")
NUMBER = Column("float64")
MEASURE = Column("float64", nullable=True)
RATE = Column("float64", lambda cells: cells.between(0, 1).all(), "numbers from 0 to 1")
FEATURE = Column("float64", lambda cells: cells.dtype == float and not np.isinf(cells.values).any(), "finite numbers")

FOLD_KEY = {"repeat": COUNT, "fold": COUNT}
CELL_KEY = {"dataset": TEXT, "condition": TEXT, "model": TEXT}
MEASURES = {"fit_s": MEASURE, "predict_s": MEASURE, "size": MEASURE}

DATA = Schema(
    "data",
    {"label": COUNT, "group": COUNT._replace(required=False), "partition": COUNT._replace(required=False)},
    others=FEATURE,
)
FOLDS = Schema("folds", {"repeat": COUNT, "fold": _arrays(np.int32, low=-1)}, unique=("repeat",))
FOLD_DATA = Schema(
    "fold-data",
    {
        **FOLD_KEY,
        "columns": TEXT,
        "width": COUNT,
        "error": TEXT,
        "train": _arrays(np.float64, missing=True),
        "labels": _arrays(np.int64, low=0),
        "train_rows": _arrays(np.int64, low=-1),
        "test": _arrays(np.float64, missing=True),
        "test_rows": _arrays(np.int64, low=0),
    },
    unique=tuple(FOLD_KEY),
    lengths={
        "train": lambda row: row["labels"] * row["width"],
        "train_rows": lambda row: row["labels"],
        "test": lambda row: row["test_rows"] * row["width"],
    },
)
FITS = Schema(
    "fits",
    {
        **FOLD_KEY,
        "run": COUNT,
        "part": TEXT,
        "status": STATUS,
        "reason": TEXT,
        "seed": COUNT,
        "n_classes": COUNT,
        "has_probabilities": Column("bool"),
        **MEASURES,
        "chosen": TEXT,
        "description": TEXT,
        "start": TEXT,
        "rows": _arrays(np.int32, low=0),
        "predicted": _arrays(np.int32, low=0),
        "probabilities": _arrays(np.float64, low=0, high=1),
        "outputs": _arrays(np.float64),
    },
    unique=(*FOLD_KEY, "run", "part"),
    lengths={"predicted": lambda row: row["rows"], "probabilities": lambda row: row["rows"] * row["n_classes"]},
)
SCORES = Schema(
    "scores",
    {**CELL_KEY, **FOLD_KEY, "part": TEXT, "metric": TEXT, "value": NUMBER},
    unique=(*CELL_KEY, *FOLD_KEY, "part", "metric"),
)
TIMINGS = Schema(
    "timings",
    {**CELL_KEY, **FOLD_KEY, "status": STATUS, **MEASURES, "chosen": TEXT, "reason": TEXT},
    unique=(*CELL_KEY, *FOLD_KEY),
)
SUMMARY = Schema(
    "summary",
    {**CELL_KEY, "part": TEXT, "metric": TEXT, "mean": MEASURE, "sd": MEASURE, "folds": COUNT, "failed": COUNT},
    unique=(*CELL_KEY, "part", "metric"),
)
CONFUSION = Schema("confusion", {**CELL_KEY, "actual": TEXT, "predicted": TEXT, "count": COUNT})
ROC = Schema("roc", {**CELL_KEY, "fpr": RATE, "tpr": RATE})
PUBLISHED = Schema("published", {**CELL_KEY, "metric": TEXT, "value": NUMBER})
