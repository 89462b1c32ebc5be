"""Scores of one model on one data set, from its stored predictions."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise import tables
from foldwise.data.store import StoredData
from foldwise.errors import TableError
from foldwise.evaluation.metrics import Predictions, mean_roc, score
from foldwise.study.metrics import METRICS

ROC_GRID = np.linspace(0, 1, 101)
MEASURED = [name for name, metric in METRICS.items() if metric.measured]
Columns = dict[str, Any]


class StoredFits:
    """The fit tables of one cell of a study. Its methods give columns of the study's tables."""

    def __init__(self, paths: list[Path], data: StoredData, runs: int) -> None:
        self.data = data
        frames = [self._read(path) for path in paths]
        table = frames[0] if len(frames) == 1 else pd.concat(frames)
        self.columns = {name: cells.to_numpy() for name, cells in table.items()}
        self.columns["repeat"] = self.columns["repeat"] * runs + self.columns["run"]
        self.is_test, self.is_ok = self.columns["part"] == "test", self.columns["status"] == "ok"
        self.failed = int((~self.is_ok).sum())

    def _read(self, path: Path) -> pd.DataFrame:
        self.data.check_origin(path, tables.FITS)
        table = tables.read(path, tables.FITS)
        for column, limit in (("rows", len(self.data.labels)), ("predicted", len(self.data.classes))):
            if any(cell.size and cell.max() >= limit for cell in table[column]):
                raise TableError(f"{path} is damaged: column {column!r} points outside the data. Delete it.")
        return table

    def _predictions(self, chosen: np.ndarray) -> Predictions | None:
        if not chosen.any():
            return None
        rows, predicted, probabilities, outputs = (
            np.concatenate(self.columns[name][chosen]) for name in ("rows", "predicted", "probabilities", "outputs")
        )
        fold = np.repeat(np.arange(chosen.sum()), [len(cell) for cell in self.columns["rows"][chosen]])
        probabilities = probabilities.reshape(len(rows), -1)
        outputs = outputs.reshape(len(rows), -1) if outputs.size else probabilities
        return Predictions(fold, self.data.labels[rows], predicted, probabilities, outputs, self.data.positive)

    @cached_property
    def test(self) -> Predictions | None:
        return self._predictions(self.is_test & self.is_ok)

    def values(self, metrics: list[str]) -> Iterator[Columns]:
        """Per part and metric, the folds on which it is defined."""
        for part in dict.fromkeys(self.columns["part"]):
            chosen = (self.columns["part"] == part) & self.is_ok
            predictions = self.test if part == "test" else self._predictions(chosen)
            for metric in [*metrics, *MEASURED] if part == "test" else metrics:
                if metric in MEASURED or predictions is None:
                    values = self.columns.get(metric, self.columns["size"])[chosen]
                else:
                    values = score(metric, predictions)
                defined = ~np.isnan(values)
                keys = {name: self.columns[name][chosen][defined] for name in ("repeat", "fold")}
                yield {**keys, "part": part, "metric": metric, "value": values[defined]}

    def timings(self) -> Columns:
        names = ("repeat", "fold", "status", *MEASURED, "chosen", "reason")
        return {name: self.columns[name][self.is_test] for name in names}

    def confusion(self) -> Iterator[Columns]:
        if self.test:
            classes = np.array(self.data.classes, dtype=object)
            pairs, counts = np.unique(self.test.actual * len(classes) + self.test.predicted, return_counts=True)
            yield {
                "actual": classes[pairs // len(classes)],
                "predicted": classes[pairs % len(classes)],
                "count": counts,
            }

    def roc(self) -> Iterator[Columns]:
        if self.test and (rates := mean_roc(self.test, ROC_GRID)) is not None:
            yield {"fpr": np.append(0, ROC_GRID).round(6), "tpr": np.append(0, rates).round(6)}
