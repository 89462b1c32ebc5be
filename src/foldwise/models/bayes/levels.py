"""Smoothed counts of nominal columns by class, and probabilities from their logarithms."""

import numpy as np

from foldwise.models.base import Labels
from foldwise.models.compiling import lean_kernel
from foldwise.models.table import Table


class LevelCounts:
    """The weight of each level in each class, plus 1. Missing cells and numeric columns are not counted.

    `counts` is level by class, with a column's levels from `starts[column]` on; `totals` sums each column's levels.
    """

    def __init__(self, table: Table, labels: Labels, weights: np.ndarray) -> None:
        self.starts = np.concatenate([[0], table.n_levels.cumsum()])
        self.counts = np.ones((self.starts[-1], labels.n_classes))
        self.totals = np.ones((len(table.columns), labels.n_classes))
        nominal = np.flatnonzero(table.n_levels)
        if len(nominal):
            _count(table.values, nominal, self.starts, labels.codes, weights, self.counts)
            self.totals[nominal] = np.add.reduceat(self.counts, self.starts[nominal])
        self._log_likelihoods = np.log(self.counts / self.totals.repeat(table.n_levels, axis=0))

    def add_log_likelihoods(self, table: Table, columns: np.ndarray, scores: np.ndarray) -> None:
        """Add the evidence of these nominal columns to the row-by-class `scores`."""
        if len(columns):
            _add_evidence(table.values, columns, self.starts, self._log_likelihoods, scores)


def probabilities_from_logs(scores: np.ndarray) -> np.ndarray:
    """Normalise each row, in place."""
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


@lean_kernel
def _count(
    values: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
) -> None:
    for row in range(len(values)):
        for position in range(len(columns)):
            column = columns[position]
            if not np.isnan(values[row, column]):
                counts[starts[column] + int(values[row, column]), labels[row]] += weights[row]


@lean_kernel
def _add_evidence(
    values: np.ndarray, columns: np.ndarray, starts: np.ndarray, log_likelihoods: np.ndarray, scores: np.ndarray
) -> None:
    for row in range(len(values)):
        for position in range(len(columns)):
            column = columns[position]
            if not np.isnan(values[row, column]):
                level = starts[column] + int(values[row, column])
                for label in range(scores.shape[1]):
                    scores[row, label] += log_likelihoods[level, label]
