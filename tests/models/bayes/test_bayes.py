import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB
from weather import morning, weather

from foldwise.models import BayesNetClassifier, NaiveBayesClassifier


@pytest.mark.parametrize(
    ("model", "alpha", "prior"),
    [
        (NaiveBayesClassifier(), 1, [6 / 16, 10 / 16]),
        (NaiveBayesClassifier(priors="frequency"), 1, None),
        (BayesNetClassifier(), 0.5, [5.5 / 15, 9.5 / 15]),
    ],
)
def test_nominal_columns_give_scikit_learns_probabilities(model, alpha, prior):
    X, y = weather()
    codes = X.apply(lambda cells: cells.astype("category").cat.codes)
    expected = CategoricalNB(alpha=alpha, class_prior=prior).fit(codes, y).predict_proba(codes)
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), expected)
    assert "outlook = sunny" in model.describe()


def test_missing_cells_are_left_out():
    model = NaiveBayesClassifier().fit(*weather())
    np.testing.assert_allclose(model.predict_proba(morning(None, None, None, None)), [[6 / 16, 10 / 16]])


@pytest.mark.parametrize("decimals", [0, 6])
def test_a_numeric_likelihood_is_the_normal_mass_of_one_step(decimals):
    y = np.arange(4000) % 2
    x = np.random.default_rng(0).normal(y, 1 + y).round(decimals)
    step = np.ptp(x) / (len(np.unique(x)) - 1)
    rounded = np.rint(x / step) * step
    normals = [norm(rounded[y == label].mean(), rounded[y == label].std()) for label in (0, 1)]
    mass = np.array([normal.cdf(rounded + step / 2) - normal.cdf(rounded - step / 2) for normal in normals]).T
    model = NaiveBayesClassifier().fit(x[:, None], y)
    np.testing.assert_allclose(model.predict_proba(x[:, None]), mass / mass.sum(axis=1, keepdims=True), atol=1e-7)
    assert "x0: deviation" in model.describe()


@pytest.mark.parametrize("model", [BayesNetClassifier(max_parents=None), BayesNetClassifier(search="tan")])
def test_a_search_finds_the_arc_that_parity_needs(model):
    X = pd.DataFrame(np.random.default_rng(0).random((300, 3)) < 0.5, columns=["noise", "a", "b"])
    y = X["a"] ^ X["b"]
    assert model.fit(X, y).score(X, y) == 1
    assert "b <- class, a" in model.describe() or "a <- class, b" in model.describe()
