"""Supervised discretisation by minimum description length."""

import numpy as np
from sklearn.utils._param_validation import StrOptions

from foldwise.models.base import Labels
from foldwise.models.discretisers.base import SupervisedDiscretiser
from foldwise.models.discretisers.mdl_cuts import mdl_cuts
from foldwise.models.table import Table


class MDLDiscretiser(SupervisedDiscretiser):
    """Cuts each numeric column where the class entropy falls most, and again in each half, while that saves bits.

    A column that says nothing about the class ends as one interval. A value on a cut belongs to the interval below.

    Parameters
    ----------
    candidates : {"rows", "values"}, default="rows"
        Whether a cut is paid for as one of the gaps between rows, as in the paper, or between distinct values,
        which is cheaper and so gives more cuts.

    Attributes
    ----------
    cut_points_ : list of ndarray
        Each column's cuts; none for a nominal column.

    References
    ----------
    U. M. Fayyad and K. B. Irani, "Multi-interval discretization of continuous-valued attributes for classification
    learning", IJCAI 1993.

    Examples
    --------
    >>> MDLDiscretiser().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb")).cut_points_
    [array([5.])]
    """

    _parameter_constraints = {"candidates": [StrOptions({"rows", "values"})]}

    def __init__(self, *, candidates: str = "rows") -> None:
        self.candidates = candidates

    def _class_cut_points(self, table: Table, labels: Labels) -> list[np.ndarray]:
        return mdl_cuts(table, labels, np.ones(len(table)), by_values=self.candidates == "values")
