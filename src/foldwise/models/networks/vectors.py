"""Loops over weight vectors, which compile far sooner than array expressions and allocate nothing."""

import numpy as np

from foldwise.models.compiling import lean_helper


@lean_helper
def combine(a: float, left: np.ndarray, b: float, right: np.ndarray, result: np.ndarray) -> None:
    """result = a * left + b * right"""
    for position in range(len(result)):
        result[position] = a * left[position] + b * right[position]


@lean_helper
def copy(source: np.ndarray, result: np.ndarray) -> None:
    for position in range(len(result)):
        result[position] = source[position]
