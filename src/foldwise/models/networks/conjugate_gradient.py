"""Scaled conjugate gradient (Møller, 1993) with early stopping, for any objective."""

from collections.abc import Callable
from typing import Any

import numpy as np

from foldwise.models.compiling import inlined
from foldwise.models.networks.vectors import combine, copy
from foldwise.models.vectors.dot import dot

FIRST_DAMPING = 5e-7
LEAST_GRADIENT = 1e-6
N_VECTORS = 5


@inlined
def _next_damping(damping: float, quality: float, stiffness: float) -> float:
    """Trust the quadratic model more after a step that it foretold, and less after one that it did not."""
    if quality >= 0.75:
        return damping / 4
    return damping + stiffness * (1 - quality) if quality < 0.25 else damping


@inlined
def minimise(
    problem: Any,
    loss: Callable[..., float],
    gradient: Callable[..., None],
    curvature: Callable[..., float],
    watched: Callable[..., float],
    best: np.ndarray,
    vectors: np.ndarray,
    max_iter: int,
    patience: int,
) -> tuple[float, float, int]:
    """Descend from `best`, and leave there the point with the least watched loss.

    Stops after `patience` accepted steps that bring no new least. `vectors` is room for `N_VECTORS` like `best`.
    Returns that point's loss and watched loss, and the number of iterations.
    """
    point, trial, direction, slope, new_slope = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
    copy(best, point)
    height = best_height = loss(problem, point)
    gradient(problem, point, slope)
    least = watched(problem, point, height)
    combine(-1.0, slope, 0.0, slope, direction)
    damping, bend, moved, failures, iteration = FIRST_DAMPING, 0.0, True, 0, 0
    while iteration < max_iter and failures < patience and dot(slope, slope) >= LEAST_GRADIENT**2:
        iteration += 1
        square, fall = dot(direction, direction), -dot(direction, slope)
        if moved:
            bend = curvature(problem, point, direction) / square
        if bend + damping <= 0:
            damping = -2 * bend
        step = fall / ((bend + damping) * square)
        combine(1.0, point, step, direction, trial)
        new_height = loss(problem, trial)
        quality = 2 * (height - new_height) / (step * fall)
        if not np.isfinite(quality):
            break
        damping, moved = _next_damping(damping, quality, bend + damping), quality >= 0
        if moved:
            point, trial, height = trial, point, new_height
            gradient(problem, point, new_slope)
            memory = (dot(new_slope, new_slope) - dot(new_slope, slope)) / fall if iteration % len(best) else 0.0
            combine(-1.0, new_slope, memory, direction, direction)
            slope, new_slope = new_slope, slope
            score, failures = watched(problem, point, height), failures + 1
            if score < least:
                least, best_height, failures = score, height, 0
                copy(point, best)
    return best_height, least, iteration
