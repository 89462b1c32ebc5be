"""Weighted prototype editing."""

from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from foldwise.models.editing.base import Editor, Ranker, Setting
from foldwise.models.editing.prototype_weights import distance_matrix, distance_ratios, learnt_weights


class WeightedPrototypeEditor(Editor):
    """Removes the rows that are far from their own class and near to another.

    This is a reconstruction: the idea is the authors', and the formulas are ours.

    Parameters
    ----------
    method : {"gradient", "ratio"}, default="gradient"
        "gradient" learns a weight that stretches all distances to a row, and takes at most 16,000 rows. With
        "ratio", a row's weight is its distance to its own class over its distance to the others.
    learning_rate : float, default=0.001
        The step of the gradient descent.
    n_sweeps : int, default=100
        The number of passes over the rows.
    fraction : float, default=0.1
        The share of the rows to remove, heaviest first and rounded down. A class's last row stays.
    random_state : int, RandomState or None, default=None
        Orders the rows of equal weight.

    Attributes
    ----------
    sample_indices_ : ndarray
        The positions of the kept rows.

    References
    ----------
    R. Paredes and E. Vidal, "Weighting prototypes: a new editing approach", ICPR 2000.

    Examples
    --------
    >>> editor = WeightedPrototypeEditor(method="ratio", fraction=0.15)
    >>> editor.fit([[0], [1], [3], [4], [10], [11], [13]], [0, 0, 0, 1, 1, 1, 1]).sample_indices_.tolist()
    [0, 1, 2, 4, 5, 6]
    """

    _parameter_constraints = Editor._parameter_constraints | {
        "method": [StrOptions({"gradient", "ratio"})],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "n_sweeps": [Interval(Integral, 1, None, closed="left")],
    }
    default_grid = {"fraction": [step / 40 for step in range(1, 11)]}

    def __init__(
        self,
        *,
        method: str = "gradient",
        learning_rate: float = 0.001,
        n_sweeps: int = 100,
        fraction: float = 0.1,
        random_state: Any = None,
    ) -> None:
        self.method = method
        self.learning_rate = learning_rate
        self.n_sweeps = n_sweeps
        self.fraction = fraction
        self.random_state = random_state

    def _ranker(
        self,
        points: np.ndarray,
        codes: np.ndarray,
        settings: list[Setting],
        shuffled: np.ndarray,
        random: np.random.Generator,
    ) -> Ranker:
        distances = cache(lambda: distance_matrix(points))

        def rank(setting: Setting) -> np.ndarray:
            if setting["method"] == "ratio":
                weights = distance_ratios(points, codes)
            else:
                weights = learnt_weights(distances(), codes, setting["learning_rate"], setting["n_sweeps"])
            return shuffled[np.argsort(-weights[shuffled], kind="stable")]

        return rank
