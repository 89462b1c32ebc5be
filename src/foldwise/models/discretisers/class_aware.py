"""Intervals that follow the commonest class along a column."""

from numbers import Integral

import numpy as np
from sklearn.utils._param_validation import Interval

from foldwise.models.base import Labels
from foldwise.models.compiling import lean_helper, lean_kernel
from foldwise.models.counting.thresholds import midpoint
from foldwise.models.discretisers.base import SupervisedDiscretiser
from foldwise.models.table import Table

COLUMNS_AT_ONCE = 32


class ClassAwareDiscretiser(SupervisedDiscretiser):
    """Cuts each numeric column where its commonest class changes, after the manner of LUCS-KDD-DN.

    The training range is divided into cells of equal width. Empty cells are dropped, and neighbours with the same
    commonest class are joined. While too many intervals remain, the two neighbours are joined that lose the fewest
    rows of their commonest classes; a tie goes to the pair with fewer rows, and then to the lower one. A cut lies
    halfway between the training values on either side.

    Parameters
    ----------
    n_bins : int, default=5
        The most intervals that a column gets.
    n_cells : int, default=100
        The number of cells to begin with.

    Attributes
    ----------
    cut_points_ : list of ndarray
        Each column's cuts; none for a nominal column.

    Examples
    --------
    >>> ClassAwareDiscretiser().fit([[1], [2], [4], [5], [9]], list("aabba")).cut_points_
    [array([3., 7.])]
    """

    _parameter_constraints = {
        "n_bins": [Interval(Integral, 1, None, closed="left")],
        "n_cells": [Interval(Integral, 1, 10_000, closed="both")],
    }

    def __init__(self, *, n_bins: int = 5, n_cells: int = 100) -> None:
        self.n_bins = n_bins
        self.n_cells = n_cells

    def _class_cut_points(self, table: Table, labels: Labels) -> list[np.ndarray]:
        cuts = [np.empty(0)] * len(table.columns)
        numeric, losses = np.flatnonzero(table.n_levels == 0), np.empty(self.n_cells, np.int64)
        for first in range(0, len(numeric), COLUMNS_AT_ONCE):
            columns = numeric[first : first + COLUMNS_AT_ONCE]
            counts = np.zeros((len(columns), self.n_cells, labels.n_classes), np.int64)
            ranges = np.full((len(columns), self.n_cells + 1, 2), [np.inf, -np.inf])
            _fill_cells(table.values, columns, labels.codes, counts, ranges)
            for column, own_counts, own_ranges in zip(columns.tolist(), counts, ranges, strict=True):
                points = np.empty(self.n_cells)
                cuts[column] = points[: _join_cells(own_counts, own_ranges, int(self.n_bins), losses, points)].copy()
        return cuts


@lean_kernel
def _fill_cells(
    values: np.ndarray, columns: np.ndarray, labels: np.ndarray, counts: np.ndarray, ranges: np.ndarray
) -> None:
    """Count each cell's classes and find its range of values. The last of a column's ranges is that of them all."""
    n_cells = counts.shape[1]
    for row in range(len(values)):
        for position in range(len(columns)):
            _widen(ranges, position, n_cells, values[row, columns[position]])
    for row in range(len(values)):
        for position in range(len(columns)):
            value, low, high = (
                values[row, columns[position]],
                ranges[position, n_cells, 0],
                ranges[position, n_cells, 1],
            )
            # Halves cannot overflow. A missing cell or a constant column gives NaN.
            share = (value / 2 - low / 2) / (high / 2 - low / 2)
            if share >= 0:
                cell = np.uint64(share * n_cells if share < 1 else n_cells - 1)
                counts[position, cell, labels[row]] += 1
                _widen(ranges, position, np.int64(cell), value)


@lean_helper
def _widen(ranges: np.ndarray, position: int, cell: int, value: float) -> None:
    if value < ranges[position, cell, 0]:
        ranges[position, cell, 0] = value
    if value > ranges[position, cell, 1]:
        ranges[position, cell, 1] = value


@lean_kernel
def _join_cells(counts: np.ndarray, ranges: np.ndarray, n_bins: int, losses: np.ndarray, cuts: np.ndarray) -> int:
    """Fill `cuts`, and return their number. An interval keeps the place of its first cell; the others become empty."""
    n_intervals = _join_alike(counts, ranges)
    for left in range(len(counts)):
        losses[left] = _loss(counts, ranges, left)
    for _ in range(n_intervals - n_bins):
        left = -1
        for cell in range(len(counts)):
            if losses[cell] >= 0 and (left < 0 or losses[cell] < losses[left]):
                left = cell
        right = _neighbour(ranges, left, 1)
        _absorb(counts, ranges, left, right)
        for changed in (_neighbour(ranges, left, -1), left, right):
            if changed >= 0:
                losses[changed] = _loss(counts, ranges, changed)
    n_cuts = 0
    for left in range(len(counts)):
        if losses[left] >= 0:
            cuts[n_cuts] = midpoint(ranges[left, 1], ranges[_neighbour(ranges, left, 1), 0], ranges[left, 1])
            n_cuts += 1
    return n_cuts


@lean_helper
def _join_alike(counts: np.ndarray, ranges: np.ndarray) -> int:
    n_intervals, left, left_class = 0, -1, -1
    for cell in range(len(counts)):
        commonest = 0
        for label in range(counts.shape[1]):
            if counts[cell, label] > counts[cell, commonest]:
                commonest = label
        if counts[cell, commonest] and commonest == left_class:
            _absorb(counts, ranges, left, cell)
        elif counts[cell, commonest]:
            n_intervals, left, left_class = n_intervals + 1, cell, commonest
    return n_intervals


@lean_helper
def _neighbour(ranges: np.ndarray, cell: int, step: int) -> int:
    """The nearest interval in this direction, or -1."""
    cell += step
    while 0 <= cell < len(ranges) - 1 and ranges[cell, 0] == np.inf:
        cell += step
    return cell if cell < len(ranges) - 1 else -1


@lean_helper
def _absorb(counts: np.ndarray, ranges: np.ndarray, left: int, right: int) -> None:
    for label in range(counts.shape[1]):
        counts[left, label] += counts[right, label]
    ranges[left, 1], ranges[right, 0] = ranges[right, 1], np.inf


@lean_helper
def _loss(counts: np.ndarray, ranges: np.ndarray, left: int) -> int:
    """The rows lost by joining an interval to the next, with their size in the low bits; -1 if there is no pair."""
    right = -1 if ranges[left, 0] == np.inf else _neighbour(ranges, left, 1)
    if right < 0:
        return -1
    most_left = most_right = most_joined = rows = 0
    for label in range(counts.shape[1]):
        low, high = counts[left, label], counts[right, label]
        most_left, most_right, most_joined = max(most_left, low), max(most_right, high), max(most_joined, low + high)
        rows += low + high
    return (most_left + most_right - most_joined) << 32 | rows
