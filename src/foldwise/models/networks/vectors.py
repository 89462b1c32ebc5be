"""Loops over weight vectors, which compile far sooner than array expressions and allocate nothing."""

import numpy as np

from foldwise.models.compiling import helper, lean_helper


@helper(_nrt=False, fastmath={"reassoc", "contract"})
def dot(left: np.ndarray, right: np.ndarray) -> float:
    result = 0.0
    for position in range(len(left)):
        result += np.float64(left[position]) * right[position]
    return result


@lean_helper
def combine(a: float, left: np.ndarray, b: float, right: np.ndarray, result: np.ndarray) -> None:
    """result = a * left + b * right"""
    for position in range(len(result)):
        result[position] = a * left[position] + b * right[position]


@lean_helper
def copy(source: np.ndarray, result: np.ndarray) -> None:
    for position in range(len(result)):
        result[position] = source[position]
