"""The promises that every classifier keeps, as a class of tests that a family's test module instantiates."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.utils.estimator_checks import check_estimator


def mixed_table(rows=90, seed=0):
    """Numeric, constant, empty and nominal columns, missing cells, and classes declared out of sorted order."""
    random = np.random.default_rng(seed)
    codes = np.arange(rows) % 3
    colours = np.array(["red", "green", "blue"])[np.where(random.random(rows) < 0.9, codes, 0)]
    X = pd.DataFrame(
        {
            "length": codes + random.normal(0, 0.2, rows),
            "noise": random.normal(size=rows),
            "constant": 1.0,
            "empty": np.nan,
            "colour": pd.Categorical(colours, ["red", "unused", "green", "blue"]),
        }
    )
    X[["noise", "colour"]] = X[["noise", "colour"]].mask(random.random((rows, 2)) < 0.1)
    return X, pd.Series(pd.Categorical(np.array(["yew", "oak", "ash"])[codes], ["yew", "never", "oak", "ash"]))


def seeded(estimator):
    seeds = {name: 0 for name in estimator.get_params() if name.endswith("random_state")}
    return clone(estimator).set_params(**seeds)


def contract_tests(estimators, expected_failures=lambda estimator: {}):
    """Use as `TestContract = contract_tests([...])`. `expected_failures` maps check names to reasons."""

    @pytest.mark.parametrize("estimator", estimators, ids=lambda estimator: " ".join(repr(estimator).split()))
    class Contract:
        def test_scikit_learn_checks(self, estimator):
            check_estimator(estimator, expected_failed_checks=expected_failures(estimator), on_skip=None)

        def test_predicts_every_awkward_row(self, estimator):
            X, y = mixed_table()
            model = seeded(estimator).fit(X, y)
            query = X.head(4).assign(length=[np.nan, 1e9, -1e9, 1.0], colour=["purple", "unused", None, "green"])
            query.loc[0, ["noise", "constant"]] = np.nan
            probabilities = model.predict_proba(query)
            assert list(model.classes_) == ["ash", "oak", "yew"]
            assert probabilities.min() >= 0
            np.testing.assert_allclose(probabilities.sum(axis=1), 1)
            assert set(model.predict(query)) <= set(model.classes_)

        def test_scorers_read_the_probabilities_in_the_right_order(self, estimator):
            X, y = mixed_table()
            X, y = X[y != "oak"], y[y != "oak"]
            assert get_scorer("roc_auc")(seeded(estimator).fit(X, y), X, y) > 0.8

        def test_repeats_itself_row_by_row_and_after_pickling(self, estimator):
            X, y = mixed_table()
            first = seeded(estimator).fit(X, y).predict_proba(X)
            again = pickle.loads(pickle.dumps(seeded(estimator).fit(X, y)))
            np.testing.assert_allclose(again.predict_proba(X.iloc[::-2]), first[::-2], atol=1e-9)

    return Contract
