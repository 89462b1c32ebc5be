import math

import numpy as np
import pytest
from estimator_contract import mixed_table
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from foldwise.models import ArcingClassifier, DecorateClassifier, MultiBoostClassifier, RotBoostClassifier
from foldwise.models.base import Labels
from foldwise.models.ensembles.class_switching import switched
from foldwise.models.ensembles.committee import Committee
from foldwise.models.ensembles.decorate import RowInventor, contrary_labels
from foldwise.models.table import Table

X, y = make_classification(200, 6, n_informative=4, flip_y=0.1, random_state=0)
STUMP = DecisionTreeClassifier(max_depth=1)


def votes_of(model):
    return [member.weight for member in model.members_]


def test_one_sub_committee_is_scikit_learns_adaboost():
    ours = MultiBoostClassifier(estimator=STUMP, n_committees=1, random_state=0).fit(X, y)
    theirs = AdaBoostClassifier(STUMP, n_estimators=10, random_state=0).fit(X, y)
    np.testing.assert_allclose(votes_of(ours), theirs.estimator_weights_)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


def test_weights_are_redrawn_at_the_end_of_a_sub_committee():
    plain, multi = (MultiBoostClassifier(estimator=STUMP, n_committees=n, random_state=0).fit(X, y) for n in (1, None))
    assert np.isclose(votes_of(plain), votes_of(multi)).tolist() == [True] * 4 + [False] * 6


def test_a_flawless_member_gets_a_large_vote_and_boosting_goes_on():
    model = MultiBoostClassifier(estimator=DecisionTreeClassifier(), random_state=0).fit(X, y)
    assert votes_of(model) == [math.log(1e10)] * 10


def test_boosting_keeps_one_member_if_none_is_good_enough():
    model = MultiBoostClassifier(estimator=DummyClassifier(), random_state=0).fit(X, np.arange(200) % 10)
    assert votes_of(model) == [1]


def test_a_base_without_weights_is_boosted_by_resampling():
    model = MultiBoostClassifier(estimator=KNeighborsClassifier(5), n_committees=1, random_state=0).fit(X, y)
    assert model.score(X, y) > KNeighborsClassifier(5).fit(X, y).score(X, y)


def test_each_rotboost_committee_casts_one_vote():
    model = RotBoostClassifier(n_rotations=7, random_state=0).fit(X[::2], y[::2])
    assert [len(member.model.members) for member in model.members_] == [5] * 7
    assert set((7 * model.predict_proba(X)).round(9).ravel()) == set(range(8))


def test_arcing_draws_misclassified_rows_by_the_fourth_power():
    labels = (np.arange(20_000) < 2000).astype(int)
    base = DummyClassifier(strategy="constant", constant=0)
    model = ArcingClassifier(estimator=base, n_estimators=4, random_state=0).fit(labels[:, None], labels)
    odds = 0.1 * (1 + np.arange(4) ** 4)
    drawn = [member.model.estimator.class_prior_[1] for member in model.members_]
    np.testing.assert_allclose(drawn, odds / (odds + 0.9), atol=0.015)


def test_switching_moves_an_exact_share_among_the_classes_that_occur():
    labels = Labels(np.array([0, 2, 3] * 100), np.arange(5))
    codes = switched(labels, 0.6, np.random.default_rng(0)).codes
    assert (codes != labels.codes).sum() == 120
    assert set(zip(labels.codes, codes, strict=True)) == {(old, new) for old in (0, 2, 3) for new in (0, 2, 3)}


def test_artificial_rows_have_the_training_moments_and_frequencies():
    frame, _ = mixed_table()
    made = RowInventor(Table.from_frame(frame))(20_000, np.random.default_rng(0)).to_frame()
    for column in ("length", "noise", "constant"):
        assert made[column].mean() == pytest.approx(frame[column].mean(), abs=0.03)
        assert made[column].std() == pytest.approx(frame[column].std(ddof=0), abs=0.03)
    shares = [rows.colour.value_counts(normalize=True, sort=False) for rows in (made, frame)]
    np.testing.assert_allclose(*shares, atol=0.015)


def test_artificial_labels_are_inverse_to_the_probabilities():
    drawn = contrary_labels(np.tile([0.2, 0, 0.8], (20_000, 1)), np.array([0, 2]), np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(drawn) / 20_000, [0.8, 0, 0.2], atol=0.015)


def test_decorate_never_raises_the_training_error():
    members = DecorateClassifier(random_state=0).fit(X, y).members_
    answers = [Committee(members[: n + 1]).probabilities(Table.numeric(X)).argmax(axis=1) for n in range(len(members))]
    errors = [(answer != y).sum() for answer in answers]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0]
