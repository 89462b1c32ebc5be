"""A table as small integers, so that a learner sorts each column once and never again."""

from typing import NamedTuple

import numpy as np

from foldwise.models.counting.lean import lean_kernel
from foldwise.models.counting.numbering import hash_slots, number_keys
from foldwise.models.table import Table


class Ranked(NamedTuple):
    """Each cell as the position of its level, or the rank of its value among the column's distinct ones."""

    codes: np.ndarray
    """uint32, column by row. A missing cell holds its column's size."""
    sizes: np.ndarray
    """Each column's number of declared levels or of distinct values."""
    nominal: np.ndarray
    values: np.ndarray
    """`values[column, rank]` is the value that a numeric column's rank stands for."""

    @classmethod
    def of(cls, table: Table) -> "Ranked":
        shape = table.values.shape[::-1]
        ranked = cls(np.empty(shape, np.uint32), table.n_levels.copy(), table.n_levels > 0, np.empty(shape))
        cells = np.empty(len(table))
        _number_cells(table.values, ranked, cells, cells.view(np.uint64), hash_slots(len(table)))
        ranks = np.empty(len(table), np.uint32)
        for column in np.flatnonzero(~ranked.nominal).tolist():
            distinct = ranked.values[column, : ranked.sizes[column]]
            ranked.sizes[column] = _sort_numbers(ranked.codes[column], distinct, distinct.argsort(), ranks, cells)
        return ranked


@lean_kernel
def _number_cells(values: np.ndarray, ranked: Ranked, cells: np.ndarray, bits: np.ndarray, slots: np.ndarray) -> None:
    """Number numeric values in order of appearance, so that only the distinct ones need sorting."""
    for column in range(values.shape[1]):
        codes, size = ranked.codes[column], ranked.sizes[column]
        if ranked.nominal[column]:
            for row in range(len(values)):
                codes[row] = size if np.isnan(values[row, column]) else int(values[row, column])
            continue
        for row in range(len(values)):
            # Missing sorts last, and adding 0 gives -0.0 the bits of 0.0.
            cells[row] = np.inf if np.isnan(values[row, column]) else values[row, column] + 0.0
        ranked.sizes[column] = number_keys(bits, codes, slots)
        for number in range(ranked.sizes[column]):
            ranked.values[column, number] = cells[number]


@lean_kernel
def _sort_numbers(
    codes: np.ndarray, distinct: np.ndarray, order: np.ndarray, ranks: np.ndarray, spare: np.ndarray
) -> int:
    """Turn numbers into ranks, and return the count of known values."""
    for rank in range(len(order)):
        ranks[order[rank]] = rank
        spare[rank] = distinct[order[rank]]
    for rank in range(len(order)):
        distinct[rank] = spare[rank]
    for row in range(len(codes)):
        codes[row] = ranks[codes[row]]
    return len(order) - (distinct[len(order) - 1] == np.inf)
