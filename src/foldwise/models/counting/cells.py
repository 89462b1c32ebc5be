"""Cells: the combinations of codes that rows have in some columns, numbered in order of appearance."""

from typing import NamedTuple

import numpy as np

from foldwise.models.counting.lean import lean_kernel
from foldwise.models.counting.numbering import hash_slots, number_keys


class Numberer(NamedTuple):
    """Work space for `refine`."""

    keys: np.ndarray
    slots: np.ndarray

    @classmethod
    def of(cls, n_rows: int) -> "Numberer":
        return cls(np.empty(n_rows, np.uint64), hash_slots(n_rows))


@lean_kernel
def refine(cells: np.ndarray, codes: np.ndarray, refined: np.ndarray, numberer: Numberer) -> int:
    """Number the pairs of two uint32 arrays into `refined`, which may be one of them, and return how many there are."""
    for row in range(len(cells)):
        numberer.keys[row] = np.uint64(cells[row]) << np.uint64(32) | np.uint64(codes[row])
    return number_keys(numberer.keys, refined, numberer.slots)


def cells_of(codes: np.ndarray) -> tuple[np.ndarray, int]:
    """Each row's cell, and the number of cells, for uint32 codes laid out column by row."""
    cells, n_cells, numberer = np.zeros(codes.shape[1], np.uint32), 1, Numberer.of(codes.shape[1])
    for column in np.ascontiguousarray(codes):
        n_cells = refine(cells, column, cells, numberer)
    return cells, n_cells


class Cells:
    """The cells of the training rows in the chosen columns. `codes` is chosen column by cell."""

    def __init__(self, codes: np.ndarray, columns: np.ndarray) -> None:
        chosen = codes[columns]
        cells, self.count = cells_of(chosen)
        self.columns, self.codes = columns, np.empty((len(columns), self.count), np.uint32)
        self.codes[:, cells] = chosen

    def find(self, codes: np.ndarray) -> np.ndarray:
        """Each row's cell, or `count` if no training row was in it."""
        if not len(self.columns):
            return np.zeros(codes.shape[1], np.uint32)
        # The known cells come first, and so keep their numbers.
        cells, _ = cells_of(np.concatenate([self.codes, codes[self.columns]], axis=1))
        return np.minimum(cells[self.count :], self.count)
