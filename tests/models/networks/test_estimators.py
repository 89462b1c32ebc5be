import json
import re

import numpy as np
import pandas as pd
import pytest
from estimator_contract import mixed_table
from sklearn.datasets import load_wine, make_classification
from sklearn.model_selection import cross_val_score

from foldwise.models import GeneticMLPClassifier, RetrainedMLPClassifier, SearchedMLPClassifier
from foldwise.models.networks.operators import CROSSOVERS

X, y = make_classification(300, 7, n_informative=5, n_classes=4, flip_y=0.1, random_state=0)
ESTIMATORS = [SearchedMLPClassifier, RetrainedMLPClassifier, GeneticMLPClassifier]
REFINEMENTS = [
    *(RetrainedMLPClassifier(resplit=resplit, random_state=0) for resplit in ("once", "round", "training")),
    *(GeneticMLPClassifier(crossover=crossover, n_generations=100, random_state=0) for crossover in CROSSOVERS),
]


@pytest.fixture(scope="module")
def searched():
    return SearchedMLPClassifier(random_state=0).fit(X, y)


@pytest.fixture
def start(searched):
    return json.loads(json.dumps(searched.export_start()))


def test_the_search_trains_300_networks_on_three_splits(searched):
    assert (searched.n_trainings_, searched.n_splits_) == (300, 3)
    assert len(searched.parts_["validation"]) == 48
    assert sorted(np.concatenate(list(searched.parts_.values()))) == list(range(300))
    assert searched.loss_ == pytest.approx(np.mean((searched.outputs(X) - np.eye(4)[y]) ** 2), rel=1e-5)


@pytest.mark.parametrize("model", REFINEMENTS, ids=repr)
def test_training_accuracy_never_falls(model, searched, start):
    curve = model.fit(X, y, start=start).accuracy_curve_
    assert (np.diff([searched.score(X, y) - 1e-12, *curve]) >= 0).all()
    assert model.score(X, y) == pytest.approx(curve[-1], abs=1e-12)
    assert curve[-1] > searched.score(X, y) + 1e-3


@pytest.mark.parametrize(("resplit", "splits"), [("once", 1), ("round", 5), ("training", 45)])
def test_retraining_trains_45_times(resplit, splits, start):
    model = RetrainedMLPClassifier(resplit=resplit, random_state=0).fit(X, y, start=start)
    assert (model.n_trainings_, model.n_splits_) == (45, splits)
    assert model.parts_["validation"].tolist() != start["validation"]


def test_no_rounds_returns_the_start(start):
    model = RetrainedMLPClassifier(n_rounds=0).fit(X, y, start=start)
    assert model.network_.weights.tolist() == start["weights"]
    assert model.parts_["validation"].tolist() == start["validation"]


def test_the_first_population_is_the_start_and_19_fresh_networks(start):
    model = GeneticMLPClassifier(n_generations=0, random_state=0).fit(X, y, start=start)
    assert (model.n_trainings_, model.n_splits_, model.evaluations_, model.parts_) == (19, 19, 20, {})
    assert start["weights"] in model.population_.tolist()


@pytest.mark.parametrize("model", [REFINEMENTS[2], REFINEMENTS[3]], ids=repr)
def test_a_shared_start_gives_what_searching_alone_gives(model, start):
    shared = model.fit(X, y, start=start).network_.weights
    np.testing.assert_array_equal(model.fit(X, y).network_.weights, shared)


@pytest.mark.parametrize(
    ("params", "rows", "changes", "message"),
    [
        ({}, 299, {}, "other rows"),
        ({"scale": None}, 300, {}, "another scale"),
        ({"hidden_sizes": (2, 2)}, 300, {}, "has hidden_sizes"),
        ({}, 300, {"weights": [0.0]}, "damaged"),
        ({"hidden_sizes": (3,)}, 300, {}, "two positive"),
        ({"hidden_sizes": (3, 0)}, 300, {}, "two positive"),
        ({"population_size": 2}, 300, {}, "n_elite=3 is more"),
    ],
)
def test_unsuitable_starts_and_parameters_are_refused(params, rows, changes, message, start):
    with pytest.raises(ValueError, match=message):
        GeneticMLPClassifier(**params).fit(X[:rows], y[:rows], start=start | changes)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_defaults_learn_unscaled_data(estimator):
    assert cross_val_score(estimator(random_state=0), *load_wine(return_X_y=True), cv=3).mean() > 0.9


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("labels", [["a"], ["a", "b"], ["b", "b", "b"]])
def test_the_smallest_tables(estimator, labels):
    cells = np.arange(len(labels))[:, None]
    assert estimator(n_starts=1, random_state=0).fit(cells, labels).predict(cells).tolist() == labels


@pytest.mark.parametrize("scale", ["standard", None])
def test_the_description_computes_the_outputs(scale):
    frame, labels = mixed_table()
    frame = pd.concat([frame[["length"]] - 5, frame[["noise"]].fillna(0)], axis="columns")
    model = SearchedMLPClassifier(scale=scale, n_starts=1, random_state=0).fit(frame, labels)
    names = {"tanh": np.tanh, **frame}
    for line in model.describe().splitlines()[1:]:
        exec(re.sub(r"\[(\w+)]|output\((\w+)\)", r"\1\2", line.strip()), names)
    np.testing.assert_allclose(np.transpose([names[name] for name in model.classes_]), model.outputs(frame), atol=1e-3)
    assert (model.classes_[model.outputs(frame).argmax(axis=1)] == model.predict(frame)).all()
