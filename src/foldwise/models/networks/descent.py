"""The compiled training of one network."""

import numpy as np

from foldwise.models.networks.conjugate_gradient import minimise
from foldwise.models.networks.derivatives import Problem, curvature, gradient, loss
from foldwise.models.networks.forward import assess
from foldwise.models.vectors.lanes import entry, routine


@routine
def _validation_loss(problem: Problem, weights: np.ndarray, training_loss: float) -> float:
    rows = problem.validation
    return assess(weights, problem.layers, rows, problem.spare, rows.size)[1] if rows.size else training_loss


@entry
def descend(
    problem: Problem, weights: np.ndarray, vectors: np.ndarray, max_iter: int, patience: int
) -> tuple[float, float, int]:
    """Train the weights in place. Returns their training and validation losses, and the number of iterations."""
    return minimise(problem, loss, gradient, curvature, _validation_loss, weights, vectors, max_iter, patience)
