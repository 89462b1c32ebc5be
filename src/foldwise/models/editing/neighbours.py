"""Exact Euclidean neighbours in order of distance, in memory linear in the rows. A tie goes to the earlier row."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from foldwise.models.baselines.scanning import TIE
from foldwise.models.compiling import lean_helper, lean_kernel

QUERY_BLOCK, ROW_BLOCK, STRIP = 256, 1024, 32
SPARE_CANDIDATES = 2
"""A search tree is asked for this many more rows, so that most ties at the last place are seen whole."""


class Found(NamedTuple):
    """Query by place: the nearest rows so far, and their squared distances."""

    rows: np.ndarray
    distances: np.ndarray

    @classmethod
    def nothing(cls, n_queries: int, k: int, n_rows: int) -> "Found":
        return cls(np.full((n_queries, k), n_rows), np.full((n_queries, k), np.inf))

    def part(self, queries: slice) -> "Found":
        return Found(self.rows[queries], self.distances[queries])


class NeighbourIndex:
    """A quick search proposes rows, and exact distances order them."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = np.ascontiguousarray(points)

    def nearest(self, queries: np.ndarray, k: int) -> np.ndarray:
        """The k nearest rows of each query, or all the rows if there are fewer."""
        n_rows, n_columns = self.points.shape
        queries, k = np.ascontiguousarray(queries), min(k, n_rows)
        # A tree visits a number of rows that grows exponentially with the columns.
        tree_pays = n_rows > ROW_BLOCK and np.log2(n_rows / (k + SPARE_CANDIDATES)) > n_columns + 4
        if not (tree_pays and np.abs(queries).max() < 1e100):
            return self._by_products(queries, k)
        reach, candidates = self._tree.query(queries, k + SPARE_CANDIDATES)
        found = Found.nothing(len(queries), k, n_rows)
        _offer_candidates(self.points, queries, candidates, found)
        unsure = np.square(reach[:, -1]) <= found.distances[:, -1] * (1 + 4 * TIE)
        if unsure.any():
            distinct, copies = np.unique(queries[unsure], axis=0, return_inverse=True)
            found.rows[unsure] = self._by_products(distinct, k)[copies]
        return found.rows

    def nearest_others(self, k: int) -> np.ndarray:
        """Each row's k nearest other rows. It is left out by position, since its duplicates are as near."""
        rows = self.nearest(self.points, k + 1)
        itself = rows == np.arange(len(rows))[:, None]
        itself[~itself.any(axis=1), -1] = True
        return rows[~itself].reshape(len(rows), rows.shape[1] - 1)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points, leafsize=24, balanced_tree=False)

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The centre, an order of the rows, and each row y in that order as (-2y, |y|²)."""
        n_rows, centre = len(self.points), self.points.mean(axis=0)
        # In a sorted file, every next row would be the nearest so far.
        order = np.random.default_rng(0).permutation(n_rows) if n_rows > ROW_BLOCK else np.arange(n_rows)
        centred = self.points[order] - centre
        return centre, order, np.column_stack([-2 * centred, _least_square_norms(centred)]).astype(np.float32)

    def _by_products(self, queries: np.ndarray, k: int) -> np.ndarray:
        """Single-precision matrix products give lower bounds on the distances, which rule out nearly every row."""
        centre, order, right = self._factors
        found, left = Found.nothing(len(queries), k, len(order)), np.ones((len(queries), right.shape[1]), np.float32)
        with np.errstate(over="ignore", invalid="ignore"):
            left[:, :-1] = centred = queries - centre
            norms = _least_square_norms(centred)
            for first in range(0, len(queries), QUERY_BLOCK):
                some = slice(first, first + QUERY_BLOCK)
                for start in range(0, len(order), ROW_BLOCK):
                    block = slice(start, start + ROW_BLOCK)
                    bounds = left[some] @ right[block].T
                    _offer_within_bounds(
                        self.points, queries[some], order[block], bounds, norms[some], found.part(some)
                    )
        return found.rows


def _least_square_norms(vectors: np.ndarray) -> np.ndarray:
    """Lessened by the most that rounding can add to a single-precision product."""
    return np.einsum("ij,ij->i", vectors, vectors) * (1 - (vectors.shape[1] + 8) * 2.0**-22) - 1e-30


@lean_kernel
def _offer_candidates(points: np.ndarray, queries: np.ndarray, candidates: np.ndarray, found: Found) -> None:
    for query in range(len(queries)):
        for place in range(candidates.shape[1]):
            _offer(points, candidates[query, place], queries[query], found.rows[query], found.distances[query])


@lean_kernel
def _offer_within_bounds(
    points: np.ndarray, queries: np.ndarray, block: np.ndarray, bounds: np.ndarray, norms: np.ndarray, found: Found
) -> None:
    for query in range(len(queries)):
        rows, distances = found.rows[query], found.distances[query]
        limit = np.float32(distances[-1] * (1 + 1e-6) - norms[query])
        for start in range(0, len(block), STRIP):
            strip = bounds[query][start : start + STRIP]
            if len(strip) == STRIP and _all_above(strip, limit):
                continue
            for place in range(len(strip)):
                row = block[start + place]
                if not (strip[place] > limit or (distances[-1] == 0 and row > rows[-1])):
                    _offer(points, row, queries[query], rows, distances)
                    limit = np.float32(distances[-1] * (1 + 1e-6) - norms[query])


@lean_helper
def _all_above(strip: np.ndarray, limit: float) -> bool:
    above = True
    for place in range(STRIP):
        above &= strip[place] > limit
    return above


@lean_helper
def _offer(points: np.ndarray, row: int, query: np.ndarray, rows: np.ndarray, distances: np.ndarray) -> None:
    """Put the row in its place among the nearest, if it has one."""
    distance = 0.0
    for column in range(len(query)):
        gap = points[row, column] - query[column]
        distance += gap * gap
    distance = np.inf if np.isnan(distance) else distance
    for place in range(len(rows) - 1, -1, -1):
        rival = distances[place]
        if not (distance <= rival * (1 + TIE) if row < rows[place] else distance * (1 + TIE) < rival):
            break
        if place + 1 < len(rows):
            rows[place + 1], distances[place + 1] = rows[place], rival
        rows[place], distances[place] = row, distance
