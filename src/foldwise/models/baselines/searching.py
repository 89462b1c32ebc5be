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
UNSURE = 1e-6
"""The libraries' distances are good to this, so rows that are closer to a tie are left to the scan."""


class Search:
    """A Minkowski distance in which two different levels are 1 apart."""

    def __init__(self, train: Table, power: int) -> None:
        self._columns, self._one_hot = train.columns, OneHot(train)
        # With more than two levels, a change of level changes two indicators.
        self._lengths = np.where(train.n_levels[self._one_hot.source] > 2, 0.5 ** (1 / power), 1.0)
        self._query: Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]
        if train.n_levels.any():
            # scikit-learn's tree splits at the median, which does not separate an indicator's two values.
            self._query = partial(KDTree(self._coordinates(train), balanced_tree=False).query, p=power)
        else:
            self._query = NearestNeighbors(p=power).fit(train.values).kneighbors

    @staticmethod
    def suits(train: Table) -> bool:
        """Indicators pay only in a tree, which visits a number of rows that grows exponentially with the columns."""
        tree_pays = np.log2(len(train)) > len(train.columns) + 4 and train.n_levels.sum() <= MOST_LEVELS
        return len(train) > FEW_ROWS and (tree_pays or not train.n_levels.any()) and not np.isnan(train.values).any()

    def nearest(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest rows of each query, and whether the next row is clearly farther."""
        distances, found = self._query(self._coordinates(Table(queries, self._columns)), k + 1)
        return found[:, :k], distances[:, k] * (1 - UNSURE) > distances[:, k - 1] + UNSURE

    def _coordinates(self, table: Table) -> np.ndarray:
        return self._one_hot(table).values * self._lengths if table.n_levels.any() else table.values
