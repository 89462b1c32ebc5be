import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from foldwise.models import ClassAwareDiscretiser


def plain_cuts(values, classes, n_bins):
    cells = np.minimum((values - values.min()) / np.ptp(values) * 100, 99).astype(int)
    intervals = []
    for cell in np.unique(cells):
        rows = np.flatnonzero(cells == cell)
        if intervals and np.bincount(classes[rows]).argmax() == np.bincount(classes[intervals[-1]]).argmax():
            rows = np.append(intervals.pop(), rows)
        intervals.append(rows)

    def cost(left):
        pair = intervals[left : left + 2]
        joined = np.concatenate(pair)
        return sum(np.bincount(classes[rows]).max() for rows in pair) - np.bincount(classes[joined]).max(), len(joined)

    while len(intervals) > n_bins:
        left = min(range(len(intervals) - 1), key=cost)
        intervals[left : left + 2] = [np.concatenate(intervals[left : left + 2])]
    return [(values[intervals[i]].max() + values[intervals[i + 1]].min()) / 2 for i in range(len(intervals) - 1)]


@pytest.mark.parametrize("n_bins", [1, 2, 5, 100])
def test_cuts_are_those_of_the_plain_method(n_bins):
    random = np.random.default_rng(n_bins)
    y = random.integers(4, size=150)
    X = random.normal(size=(150, 35)) + y[:, None]
    X[random.random(X.shape) < 0.1] = np.nan
    cuts = ClassAwareDiscretiser(n_bins=n_bins).fit(X, y).cut_points_
    for column in (0, 1, 34):
        known = ~np.isnan(X[:, column])
        np.testing.assert_allclose(cuts[column], plain_cuts(X[known, column], y[known], n_bins))


def test_awkward_columns():
    X = pd.DataFrame(
        {
            "constant": 3.0,
            "empty": np.nan,
            "huge": [-1.7e308, -1e308, 1e308, 1.7e308],
            "close": [1.0, 1.0, np.nextafter(1, 2), np.nextafter(1, 2)],
            "word": list("pqpq"),
        }
    )
    model = ClassAwareDiscretiser().fit(X, list("aabb"))
    assert [cuts.tolist() for cuts in model.cut_points_] == [[], [], [0.0], [1.0], []]
    assert model.transform(X)["close"].cat.codes.tolist() == [0, 0, 1, 1]


def test_scikit_learn_checks():
    check_estimator(ClassAwareDiscretiser(), on_skip=None)
