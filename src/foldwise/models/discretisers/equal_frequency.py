"""Intervals that hold equally many training values."""

from numbers import Integral

import numpy as np
from sklearn.utils._param_validation import Interval

from foldwise.models.counting.thresholds import midpoint
from foldwise.models.discretisers.base import Discretiser
from foldwise.models.table import Table


class EqualFrequencyDiscretiser(Discretiser):
    """Cuts each numeric column into intervals with about the same number of known training values.

    Equal values stay together: a boundary among them moves to the nearer end of their run, or to the upper end if
    both are as near. A cut lies halfway between two values, and a value on it belongs to the interval above.

    Parameters
    ----------
    n_bins : int, default=10
        The most intervals that a column gets.

    Attributes
    ----------
    cut_points_ : list of ndarray
        Each column's cuts; none for a nominal column.

    Examples
    --------
    >>> EqualFrequencyDiscretiser(n_bins=2).fit([[1], [2], [4], [50]]).cut_points_
    [array([3.])]
    """

    _parameter_constraints = {"n_bins": [Interval(Integral, 1, None, closed="left")]}
    _closed_left = True

    def __init__(self, *, n_bins: int = 10) -> None:
        self.n_bins = n_bins

    def _cut_points(self, table: Table) -> list[np.ndarray]:
        return [
            np.empty(0) if column.levels else equal_frequency_cuts(values, self.n_bins)
            for column, values in zip(table.columns, table.values.T, strict=True)
        ]


def equal_frequency_cuts(values: np.ndarray, n_bins: int) -> np.ndarray:
    ordered = np.sort(values)
    ordered = ordered[: ordered.searchsorted(np.nan)]
    n_bins = min(n_bins, len(ordered))
    wanted = (2 * np.arange(1, n_bins) * len(ordered) + n_bins) // (2 * n_bins)
    run_starts, run_ends = (ordered.searchsorted(ordered[wanted], side).tolist() for side in ("left", "right"))
    boundaries = [0]
    for boundary, back, forward in zip(wanted.tolist(), run_starts, run_ends, strict=True):
        open_ends = [end for end in (forward, back) if boundaries[-1] < end < len(ordered)]
        if boundary > boundaries[-1] and open_ends:
            boundaries.append(min(open_ends, key=lambda end: abs(end - boundary)))
    return np.array([midpoint(ordered[end - 1], ordered[end], ordered[end]) for end in boundaries[1:]])
