import numpy as np
import pytest
from keel_folds import beside_keel, recorded_fits
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import log_loss

from foldwise.models import EPUNNClassifier


def test_the_default_search_has_keels_budget_and_reports_its_true_loss():
    X, y = load_iris(return_X_y=True)
    model = EPUNNClassifier(random_state=0).fit(X, y)
    keel = recorded_fits().evaluations
    assert model.n_generations_ == 200
    assert keel.min() <= model.evaluations_ <= keel.max()
    assert model.loss_ == pytest.approx(log_loss(y, model.predict_proba(X)), rel=1e-4)
    assert len(model.formula_.coefficients) <= 4


def test_it_fits_keels_folds_as_closely_as_keel(reference_data):
    means = beside_keel(reference_data / "keel-partitions", EPUNNClassifier, recorded_fits(folds=2))
    assert means.our_cross_entropy.mean() <= 1.03 * means.fittest_train_cross_entropy.mean()


def test_the_search_stops_once_nothing_gains():
    X, y = np.repeat([[0.0], [1.0]], 10, axis=0), np.repeat([0, 1], 10)
    assert 20 <= EPUNNClassifier(random_state=0).fit(X, y).n_generations_ < 100
    assert EPUNNClassifier(patience=None, random_state=0).fit(X, y).n_generations_ == 200


@pytest.mark.parametrize("size", [5, 100])
def test_accuracy_elitism_never_loses_training_accuracy(size):
    X, y = load_wine(return_X_y=True)
    model = EPUNNClassifier(population_size=size, select="accuracy", random_state=0)
    accuracies = [model.set_params(max_generations=n).fit(X, y).score(X, y) for n in range(0, 40, 3)]
    assert accuracies == sorted(accuracies)
    assert accuracies[-1] > accuracies[0]


def test_values_beyond_the_training_range_count_as_its_ends():
    X, y = load_iris(return_X_y=True)
    model = EPUNNClassifier(max_generations=10, random_state=0).fit(X, y)
    ends = model.predict_proba([X.min(axis=0), X.max(axis=0), X.mean(axis=0)])
    np.testing.assert_allclose(model.predict_proba([[-1e300] * 4, [1e300] * 4, [np.nan] * 4]), ends)
