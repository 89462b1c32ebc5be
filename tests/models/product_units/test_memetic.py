import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, make_circles, make_classification
from sklearn.naive_bayes import BernoulliNB

from foldwise.data.generators.led import led
from foldwise.models import MemeticPUNNClassifier


def fitted(X, y, sample_weight=None, **parameters):
    return MemeticPUNNClassifier(random_state=0, **parameters).fit(X, y, sample_weight)


def test_it_finds_a_product_of_columns_and_ignores_the_others():
    X = np.random.default_rng(0).uniform(1, 5, (2000, 10))
    y = X[:, 0] * X[:, 1] > X[:, 2] * X[:, 3]
    model = fitted(X[:500], y[:500])
    assert model.score(X[500:], y[500:]) > 0.96
    assert model.size_ <= 60


def test_it_encloses_a_class():
    X, y = make_circles(1000, noise=0.1, factor=0.4, random_state=0)
    assert fitted(X[:200], y[:200]).score(X[200:], y[200:]) > 0.97


@pytest.mark.parametrize("noise", [0, 0.1, 0.25, 0.4])
def test_it_keeps_up_with_naive_bayes_where_that_is_the_true_model(noise):
    data = led(8000, noise, irrelevant=0, seed=5)
    X, y = data.X.astype(int).to_numpy(), data.y.to_numpy()
    peer = BernoulliNB().fit(X[:500], y[:500]).score(X[500:], y[500:])
    assert fitted(X[:500], y[:500]).score(X[500:], y[500:]) > peer - 0.015


def test_product_units_are_mostly_left_out_where_a_linear_term_says_it_all():
    random = np.random.default_rng(0)
    X = random.integers(2, size=(500, 1))
    y = X[:, 0] ^ (random.random(500) < 0.2)
    assert np.mean([MemeticPUNNClassifier(random_state=seed).fit(X, y).n_generations_ > 0 for seed in range(20)]) < 0.5


def test_noise_gets_a_stronger_penalty_than_signal():
    X, y = load_breast_cancer(return_X_y=True)
    shuffled = fitted(X, np.random.default_rng(0).permutation(y))
    assert shuffled.penalty_.linear > fitted(X, y).penalty_.linear
    assert shuffled.score(X, y) < 0.9


def test_a_wild_training_value_does_not_hide_the_signal():
    X = np.random.default_rng(0).normal(size=(400, 2))
    y = X[:, 0] > 0
    X[:2, 0] = 1e9, -1e9
    assert fitted(X, y).score(X, y) > 0.97


def test_class_weights_lift_a_rare_class_and_none_is_calibrated():
    X, y = make_classification(600, 5, weights=[0.92], class_sep=0.6, random_state=0)
    plain, rare, even = (fitted(X, y, class_weight=w).predict_proba(X)[:, 1].mean() for w in (None, "rare", "balanced"))
    assert plain == pytest.approx(y.mean(), abs=0.015)
    assert plain < rare < even


def test_row_weights_equal_class_weights_at_any_scale():
    X, y = make_classification(100, 5, random_state=0)
    by_row = fitted(X, y, np.where(y, 4.0, 1.0) / 1024, class_weight=None)
    np.testing.assert_allclose(by_row.predict_proba(X), fitted(X, y, class_weight={0: 1, 1: 4}).predict_proba(X))


def test_a_class_weight_of_zero_is_refused():
    with pytest.raises(ValueError, match="class_weight must be finite and above 0"):
        fitted([[0], [1]], [0, 1], class_weight={0: 0, 1: 1})


def test_max_hidden_is_a_limit():
    X, y = make_circles(200, noise=0.1, random_state=0)
    assert len(fitted(X, y, max_hidden=1).formula_.coefficients) == 1
