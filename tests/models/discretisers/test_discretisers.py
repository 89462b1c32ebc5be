import numpy as np
import pandas as pd
import pytest
from estimator_contract import mixed_table
from sklearn.datasets import load_iris
from sklearn.utils.estimator_checks import check_estimator

from foldwise.models import EqualFrequencyDiscretiser, MDLDiscretiser
from foldwise.models.table import Table

DISCRETISERS = [EqualFrequencyDiscretiser(), MDLDiscretiser()]


@pytest.mark.parametrize("discretiser", DISCRETISERS)
def test_scikit_learn_checks(discretiser):
    check_estimator(discretiser, on_skip=None)


@pytest.mark.parametrize("discretiser", DISCRETISERS)
def test_the_result_has_the_form_of_the_input(discretiser):
    X, y = mixed_table()
    frame = discretiser.fit_transform(X[::2], y[::2])
    assert (frame.dtypes == "category").all()
    pd.testing.assert_frame_equal(frame.isna(), X[::2].isna())
    pd.testing.assert_series_equal(frame["colour"], X["colour"][::2])
    table = discretiser.transform(Table.from_frame(X[::2]))
    np.testing.assert_array_equal(table.values, Table.from_frame(frame).values)
    numbers = X[["length", "noise"]][::2].to_numpy()
    np.testing.assert_array_equal(discretiser.fit_transform(numbers, y[::2]), table.values[:, :2])


def test_equal_frequency_bins_are_equal_and_a_value_on_a_cut_goes_up():
    X = pd.DataFrame({"x": np.arange(12.0)})
    discretiser = EqualFrequencyDiscretiser(n_bins=3).fit(X)
    assert discretiser.transform(X)["x"].value_counts().to_dict() == {"< 3.5": 4, "[3.5, 7.5)": 4, ">= 7.5": 4}
    assert discretiser.transform(pd.DataFrame({"x": [7.5]}))["x"].item() == ">= 7.5"


def test_equal_values_stay_together():
    X = np.array([[1, 2, 2, 3, 3, 3, 3, 3, 3, 4]]).T
    assert EqualFrequencyDiscretiser(n_bins=2).fit(X).cut_points_[0].tolist() == [2.5]


def test_neighbouring_floats_are_still_told_apart():
    X = pd.DataFrame({"x": 1 + np.arange(4) * np.finfo(float).eps})
    assert EqualFrequencyDiscretiser().fit_transform(X)["x"].nunique() == 4


def test_mdl_gives_the_known_cuts_of_iris():
    cuts = MDLDiscretiser().fit(*load_iris(return_X_y=True)).cut_points_
    np.testing.assert_allclose(cuts, [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]])


def test_mdl_leaves_noise_in_one_interval():
    random = np.random.default_rng(0)
    assert not MDLDiscretiser().fit_transform(random.random((300, 3)), random.integers(2, size=300)).any()
