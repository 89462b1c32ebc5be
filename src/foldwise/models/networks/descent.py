"""The compiled training of one network."""

import numpy as np

from foldwise.models.compiling import lean_helper, lean_kernel
from foldwise.models.networks.conjugate_gradient import minimise
from foldwise.models.networks.derivatives import Problem, curvature, gradient, loss
from foldwise.models.networks.forward import assess


@lean_helper
def _validation_loss(problem: Problem, weights: np.ndarray, training_loss: float) -> float:
    rows = problem.validation
    return assess(weights, problem.layers, rows, problem.spare, rows.size)[1] if rows.size else training_loss


@lean_kernel
def descend(
    problem: Problem, weights: np.ndarray, vectors: np.ndarray, max_iter: int, patience: int
) -> tuple[float, float, int]:
    """Train the weights in place. Returns their training and validation losses, and the number of iterations."""
    return minimise(problem, loss, gradient, curvature, _validation_loss, weights, vectors, max_iter, patience)
