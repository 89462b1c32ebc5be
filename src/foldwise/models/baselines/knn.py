"""k nearest neighbours on numeric and nominal columns together."""

from numbers import Integral

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from foldwise.models.base import Classifier, Labels
from foldwise.models.baselines.scanning import scan
from foldwise.models.baselines.searching import FEW_ROWS, Search
from foldwise.models.encoding import Imputer, Scaler
from foldwise.models.table import Table


class KNNClassifier(Classifier):
    """An unweighted vote of the nearest training rows. Of equally near rows the earlier counts.

    Parameters
    ----------
    n_neighbors : int, default=1
        The number of voters, or all the training rows if there are fewer.
    metric : {"euclidean", "manhattan", "hvdm"}, default="euclidean"
        For the first two, a numeric difference is divided by the column's training range, two different levels are
        1 apart, and a missing cell takes the training mean or mode. HVDM divides by four standard deviations,
        compares levels by their class frequencies, and puts a missing cell 1 away from everything.

    Attributes
    ----------
    size_ : int
        The number of stored rows.

    References
    ----------
    D. R. Wilson and T. R. Martinez, "Improved heterogeneous distance functions", Journal of Artificial Intelligence
    Research 6, 1997.

    Examples
    --------
    >>> KNNClassifier(n_neighbors=3).fit([[1], [2], [3], [7], [8]], list("aabbb")).predict([[2.6], [6]]).tolist()
    ['a', 'b']
    """

    _parameter_constraints = {
        "n_neighbors": [Interval(Integral, 1, None, closed="left")],
        "metric": [StrOptions({"euclidean", "manhattan", "hvdm"})],
    }

    def __init__(self, *, n_neighbors: int = 1, metric: str = "euclidean") -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric

    def _fit(self, table: Table, labels: Labels) -> None:
        self._space = ValueDifferenceSpace(table, labels) if self.metric == "hvdm" else RangeSpace(table)
        points = self._space(table)
        self._train = np.ascontiguousarray(points.T)
        self._labels, self.size_ = labels.codes.copy(), len(table)
        located = Table.numeric(points) if self.metric == "hvdm" else Table(points, table.columns)
        power = 1 if self.metric == "manhattan" else 2
        self._search = Search(located, power) if Search.suits(located, power) else None

    def _probabilities(self, table: Table) -> np.ndarray:
        queries, copies = self._space(table), np.arange(len(table))
        if self.size_ > FEW_ROWS:
            queries, copies = _distinct_rows(queries)
        votes = self._labels[self._neighbours(queries, min(self.n_neighbors, self.size_))[copies]]
        n_classes = len(self.declared_classes_)
        cells = votes + n_classes * np.arange(len(table))[:, None]
        return np.bincount(cells.ravel(), minlength=len(table) * n_classes).reshape(-1, n_classes) / votes.shape[1]

    def _neighbours(self, queries: np.ndarray, k: int) -> np.ndarray:
        squared, space = self.metric != "manhattan", self._space
        neighbours, settled = np.empty((len(queries), k), np.int64), np.zeros(len(queries), bool)
        complete = np.isfinite(queries).all(axis=1)
        if self._search and k < self.size_ and complete.any():
            neighbours[complete], settled[complete] = self._search.nearest(queries[complete], k)
        if not settled.all():
            neighbours[~settled] = scan(self._train, queries[~settled], k, space.caps, space.if_missing, squared)
        return neighbours


class RangeSpace:
    """Numeric columns scaled to [0, 1]. Level codes stay, and their differences are capped at 1."""

    def __init__(self, train: Table) -> None:
        self._impute, self._scale = Imputer(train), Scaler.min_max(train)
        self.caps, self.if_missing = np.where(train.n_levels, 1.0, np.inf), np.ones(len(train.columns))

    def __call__(self, table: Table) -> np.ndarray:
        return self._scale(self._impute(table)).values


class ValueDifferenceSpace:
    """Coordinates in which HVDM is Euclidean: one per numeric column, and one per nominal column and class."""

    def __init__(self, train: Table, labels: Labels) -> None:
        self._scale, self._numeric = Scaler.standard(train), train.n_levels == 0
        self._frequencies = {
            column: _class_frequencies(train.values[:, column], train.n_levels[column], labels)
            for column in np.flatnonzero(train.n_levels)
        }
        widths = [self._numeric.sum(), len(self._frequencies) * labels.n_classes]
        self.caps, self.if_missing = np.full(sum(widths), np.inf), np.repeat([1, 1 / labels.n_classes], widths)

    def __call__(self, table: Table) -> np.ndarray:
        nominal = [
            frequencies[np.nan_to_num(table.values[:, column], nan=-1).astype(np.intp)]
            for column, frequencies in self._frequencies.items()
        ]
        return np.ascontiguousarray(np.hstack([self._scale(table).values[:, self._numeric] / 4, *nominal]))


def _distinct_rows(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Also each row's position among them. Where rows repeat, most neighbours are tied, and each tie costs a scan."""
    _, first, copies = np.unique(points.view(f"V{points[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return points[first], copies


def _class_frequencies(codes: np.ndarray, n_levels: int, labels: Labels) -> np.ndarray:
    """Level by class; zeros for a level without rows, and a last line of NaN for missing cells."""
    known = ~np.isnan(codes)
    counts = np.zeros((n_levels + 1, labels.n_classes))
    np.add.at(counts, (codes[known].astype(np.intp), labels.codes[known]), 1.0)
    counts[-1] = np.nan
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
