"""Nearest neighbours by a library's search, for tables where that beats a scan."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from foldwise.models.encoding import OneHot
from foldwise.models.table import Table

FEW_ROWS = 1000
"""Up to this many training rows, a scan costs less than setting up the search."""
MOST_LEVELS = 64
"""Each level is an axis of the tree."""
MANY_COLUMNS = 24
"""From here on, a matrix product gives Euclidean distances sooner than a scan does."""
UNSURE = 1e-6
"""The libraries' distances are good to this, so rows that are closer to a tie are left to the scan."""


class Search:
    """A Minkowski distance in which two different levels are 1 apart."""

    def __init__(self, train: Table, power: int) -> None:
        self._columns, self._one_hot = train.columns, OneHot(train)
        # With more than two levels, a change of level changes two indicators.
        self._lengths = np.where(train.n_levels[self._one_hot.source] > 2, 0.5 ** (1 / power), 1.0)
        self._reach = np.inf
        self._query: Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]
        if _tree_pays(train):
            if train.n_levels.any():
                # Looking among rows with other levels takes the tree a hundred times as long as a scan.
                self._reach = self._lengths.min() * (1 - UNSURE)
            # scikit-learn's tree splits at the median, which does not separate an indicator's two values.
            tree = KDTree(self._coordinates(train), balanced_tree=False)
            self._query = partial(tree.query, p=power, distance_upper_bound=self._reach)
        else:
            self._query = NearestNeighbors(algorithm="brute", p=power).fit(self._coordinates(train)).kneighbors

    @staticmethod
    def suits(train: Table, power: int) -> bool:
        is_wide = (train.n_levels == 0).sum() >= max(MANY_COLUMNS, train.n_levels.sum())
        pays = _tree_pays(train) or (is_wide and power == 2)
        return len(train) > FEW_ROWS and pays and not np.isnan(train.values).any()

    def nearest(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest rows of each query, and whether every other row is clearly farther."""
        distances, found = self._query(self._coordinates(Table(queries, self._columns)), k + 1)
        return found[:, :k], np.minimum(distances[:, k], self._reach) * (1 - UNSURE) > distances[:, k - 1] + UNSURE

    def _coordinates(self, table: Table) -> np.ndarray:
        return self._one_hot(table).values * self._lengths if table.n_levels.any() else table.values


def _tree_pays(train: Table) -> bool:
    """The rows that it visits grow exponentially with the numeric columns. With none, the neighbours are tied."""
    levels = train.n_levels[train.n_levels > 0]
    few_axes = 0 < len(train.columns) - len(levels) < np.log2(len(train)) - 7 and levels.sum() <= MOST_LEVELS
    rows_share_levels = np.log2(len(train) / 8) > np.log2(levels).sum()
    return bool(few_axes and rows_share_levels)
