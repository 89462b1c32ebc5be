"""Placing a cut between two values, and a value among cuts."""

import numpy as np

from foldwise.models.compiling import lean_helper

SLACK = 1e-6
"""Weka's tolerance: a challenger must win by more than this, and a value this far above a threshold is still on it."""


@lean_helper
def midpoint(low: float, high: float, fallback: float) -> float:
    """Halfway between two values, or `fallback` if no float lies between them."""
    middle = low / 2 + high / 2
    return middle if low < middle < high else fallback


@lean_helper
def count_below(ascending: np.ndarray, value: float) -> int:
    """How many of the sorted numbers are less than the value: a binary search without branches."""
    first, length = 0, len(ascending)
    while length > 1:
        half = length >> 1
        first += half * (ascending[np.uint64(first + half - 1)] < value)
        length -= half
    return first + (length > 0 and ascending[first] < value)
