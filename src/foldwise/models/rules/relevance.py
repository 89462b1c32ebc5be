"""NNge's column weights and ranges, kept up to date as the rows arrive."""

import math
from typing import NamedTuple

import numpy as np

from foldwise.models.counting.lean import lean_helper


class Relevance(NamedTuple):
    weights: np.ndarray
    """Each column's mutual information with the class, in bits."""
    ranges: np.ndarray
    low: np.ndarray
    high: np.ndarray
    nominal: np.ndarray
    starts: np.ndarray
    """Where each column's levels or bins begin in `counts`."""
    counts: np.ndarray
    """Class by level or bin, and a last line for all classes."""
    class_counts: np.ndarray

    @classmethod
    def of(cls, n_levels: np.ndarray, n_classes: int, n_bins: int) -> "Relevance":
        starts = np.concatenate([[0], np.where(n_levels, n_levels + 1, n_bins).cumsum()])
        weights, ranges, low, high = (np.full(len(n_levels), value) for value in (0.0, 1.0, np.inf, -np.inf))
        return cls(
            weights, ranges, low, high, n_levels > 0, starts, np.zeros((n_classes + 1, starts[-1])), np.zeros(n_classes)
        )


@lean_helper
def observe(relevance: Relevance, values: np.ndarray, labels: np.ndarray, row: int) -> None:
    relevance.class_counts[labels[row]] += 1
    for column in range(values.shape[1]):
        cell, start, stop = values[row, column], relevance.starts[column], relevance.starts[column + 1]
        if relevance.nominal[column]:
            _count(relevance.counts, labels[row], start + int(cell))
        else:
            first = row if relevance.low[column] <= cell <= relevance.high[column] else _widen(relevance, column, cell)
            for earlier in range(first, row + 1):
                _count_in_bins(relevance, column, values[earlier, column], labels[earlier])
        relevance.weights[column] = _mutual_information(relevance.counts, start, stop, relevance.class_counts, row + 1)


@lean_helper
def _widen(relevance: Relevance, column: int, cell: float) -> int:
    """A new extreme moves the bins. Empty them, and return the row from which to count again."""
    relevance.low[column], relevance.high[column] = min(relevance.low[column], cell), max(relevance.high[column], cell)
    span = relevance.high[column] - relevance.low[column]
    relevance.ranges[column] = span if span > 0 else 1.0
    for label in range(len(relevance.counts)):
        for slot in range(relevance.starts[column], relevance.starts[column + 1]):
            relevance.counts[label, slot] = 0.0
    return 0


@lean_helper
def _count_in_bins(relevance: Relevance, column: int, cell: float, label: int) -> None:
    """The bins are closed at both ends, so a value on an edge counts twice."""
    start, low = relevance.starts[column], relevance.low[column]
    n_bins = relevance.starts[column + 1] - start
    width = (relevance.high[column] - low) / n_bins
    for number in range(n_bins):
        if low + number * width <= cell <= low + (number + 1) * width:
            _count(relevance.counts, label, start + number)


@lean_helper
def _count(counts: np.ndarray, label: int, slot: int) -> None:
    counts[label, slot] += 1
    counts[len(counts) - 1, slot] += 1


@lean_helper
def _mutual_information(counts: np.ndarray, start: int, stop: int, class_counts: np.ndarray, n_rows: int) -> float:
    total, totals = 0.0, counts[len(class_counts)][start:stop]
    for label in range(len(class_counts)):
        joint_counts, class_share = counts[label][start:stop], class_counts[label] / n_rows
        for slot in range(len(totals)):
            if joint_counts[slot]:
                joint = joint_counts[slot] / n_rows
                total += joint * (math.log(joint / (class_share * (totals[slot] / n_rows))) / math.log(2.0))
    return total
