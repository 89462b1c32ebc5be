import numpy as np
import pytest
from scipy.special import softmax
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA, fastica
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

from foldwise import models
from foldwise.models import C45Classifier, EditedBaggingClassifier, InputDecimatedClassifier, RotationForestClassifier
from foldwise.models.ensembles.components import fast_ica
from foldwise.models.table import Column, Table

ALL, CLASSES = make_classification(210, 7, n_informative=4, n_classes=3, flip_y=0.1, random_state=0)
ALL = MinMaxScaler().fit(ALL[:150]).transform(ALL)
X, y, QUERIES = ALL[:150], CLASSES[:150], ALL[150:]
ONE_NN = KNeighborsClassifier(1)
SMALL_GRID = {"n_neighbors": [1, 5], "fraction": [0.1, 0.1, 0.3]}


def matrix_of(member, n_columns):
    return member.projection(Table.numeric(np.eye(n_columns))).values


def test_bagging_without_removals_is_one_nearest_neighbour():
    model = EditedBaggingClassifier(grid={"fraction": [0], "n_neighbors": [1, 3]}).fit(X, y)
    np.testing.assert_array_equal(model.predict_proba(QUERIES), clone(ONE_NN).fit(X, y).predict_proba(QUERIES))


@pytest.mark.parametrize(
    "base",
    [ONE_NN, KNeighborsClassifier(3), KNeighborsClassifier(3, p=1), C45Classifier(pruned=False), SVC()],
    ids=repr,
)
def test_bagging_is_the_mean_of_separate_fits_and_repeats_keep_their_votes(base):
    model = EditedBaggingClassifier(estimator=base, grid={"fraction": [0.1, 0.1, 0.3, 0.9]}, random_state=0).fit(X, y)
    fits = [clone(base).fit(X[kept], y[kept]) for kept in model.subsets_]
    each = [
        softmax(f.decision_function(QUERIES), axis=1) if isinstance(f, SVC) else f.predict_proba(QUERIES) for f in fits
    ]
    assert len(model.members_) < len(fits)
    np.testing.assert_allclose(model.predict_proba(QUERIES), np.mean(each, axis=0), atol=1e-12)
    np.testing.assert_allclose(model.predict_proba(QUERIES).sum(axis=1), 1)


def test_a_random_base_is_fitted_afresh_on_a_repeated_subset():
    model = EditedBaggingClassifier(estimator=ExtraTreeClassifier(), grid=SMALL_GRID, random_state=0).fit(X, y)
    assert len({member.model.estimator.random_state for member in model.members_}) == 6


@pytest.mark.parametrize("editor", [None, "reduced"])
@pytest.mark.parametrize("constant_columns", [0, 1, 7])
def test_principal_rotations_are_orthogonal_and_leave_one_nearest_neighbour_alone(editor, constant_columns):
    train, queries = (np.pad(part, [(0, 0), (0, constant_columns)]) for part in (X, QUERIES))
    model = RotationForestClassifier(estimator=ONE_NN, editor=editor, random_state=0).fit(train, y)
    assert len(model.members_) == (50 if editor else 10)
    for member in model.members_:
        rotation = matrix_of(member, train.shape[1])
        np.testing.assert_allclose(rotation.T @ rotation, np.eye(train.shape[1]), atol=1e-12)
        assert np.count_nonzero(rotation, axis=0).max() <= 3
    np.testing.assert_allclose(model.predict_proba(queries), clone(ONE_NN).fit(X, y).predict_proba(QUERIES))


def test_an_edited_rotation_is_the_pca_of_its_subset():
    model = RotationForestClassifier(editor="reduced", grid=SMALL_GRID, random_state=0).fit(X, y)
    for member, kept in zip(model.members_, model.subsets_, strict=True):
        columns = member.projection.groups[0]
        expected = PCA().fit(X[kept][:, columns]).components_
        np.testing.assert_allclose(np.abs(expected @ matrix_of(member, 7)[columns, :3]), np.eye(3), atol=1e-8)


def test_resampling_varies_the_rotations_of_one_subset():
    def spread(resample):
        options = {"editor": "reduced", "grid": {}, "n_estimators": 4, "group_size": 7, "random_state": 0}
        model = RotationForestClassifier(resample=resample, **options).fit(X, y)
        return np.ptp([np.abs(matrix_of(member, 7)[:, 0]) for member in model.members_], axis=0).max()

    assert spread(None) < 1e-9 < 0.01 < spread(True)


def test_a_group_holds_whole_features_and_a_wide_one_is_split():
    random = np.random.default_rng(0)
    sizes = [3, 4, 5, 40]
    columns = tuple(Column(f"c{size}", tuple(range(size))) for size in sizes)
    table = Table(random.integers(0, sizes, (150, 4)), columns)
    for member in RotationForestClassifier(random_state=0).fit(table, y).members_:
        groups = member.projection.groups
        assert sorted(groups[groups >= 0]) == list(range(52))
        assert groups.shape[1] <= 24
        for indicators in ({0, 1, 2}, {3, 4, 5, 6}, {7, 8, 9, 10, 11}):
            assert any(indicators <= set(group) for group in groups)


def test_independent_axes_have_unit_variance_and_pass_a_constant_through():
    train = np.pad(X[:, :4], [(0, 0), (0, 1)])
    model = RotationForestClassifier(projection="ica", group_size=5, resample=False, random_state=0).fit(train, y)
    for member in model.members_:
        matrix = matrix_of(member, 5)
        rotated = train @ matrix
        np.testing.assert_allclose(np.cov(rotated.T, bias=True), np.diag([1, 1, 1, 1, 0]), atol=1e-8)
        np.testing.assert_allclose(np.abs(matrix[:, 4]), [0, 0, 0, 0, 1], atol=1e-8)


def test_fast_ica_matches_scikit_learn():
    random = np.random.default_rng(0)
    mixed = random.laplace(size=(4, 500, 3)) @ random.normal(size=(4, 3, 3))
    white, start = np.array([PCA(whiten=True).fit_transform(one) for one in mixed]), random.normal(size=(4, 3, 3))
    ours, converged = fast_ica(white.mT.astype(np.float32), np.full(4, 500), start, np.ones((4, 3, 3), bool))
    assert converged.all()
    for found, sample, first in zip(ours, white, start, strict=True):
        np.testing.assert_allclose(found, fastica(sample, whiten=False, w_init=first)[1], atol=1e-4)


def test_unconverged_runs_are_counted(monkeypatch):
    monkeypatch.setattr("foldwise.models.ensembles.components.MOST_ITERATIONS", 1)
    assert InputDecimatedClassifier(projection="ica", random_state=0).fit(X, y).n_unconverged_ == 3
    assert RotationForestClassifier(projection="ica", group_size=7, random_state=0).fit(X, y).n_unconverged_ == 10


@pytest.mark.parametrize("options", [{}, {"editor": "reduced", "grid": SMALL_GRID}], ids=["plain", "edited"])
def test_decimation_is_the_mean_over_each_class_pca_of_fits_on_all_rows(options):
    model = InputDecimatedClassifier(estimator=ONE_NN, variance=0.9, random_state=0, **options).fit(X, y)
    maps = [PCA(0.9).fit(X[kept & (y == code)]).transform for kept in model.subsets_ for code in range(3)]
    each = [clone(ONE_NN).fit(project(X), y).predict_proba(project(QUERIES)) for project in maps]
    np.testing.assert_allclose(model.predict_proba(QUERIES), np.mean(each, axis=0))


def test_a_class_of_one_row_gets_the_identity():
    model = InputDecimatedClassifier().fit(X, np.r_[3, y[1:]])
    np.testing.assert_array_equal(matrix_of(model.members_[3], 7), np.eye(7))


@pytest.mark.parametrize("ensemble", [RotationForestClassifier, InputDecimatedClassifier])
@pytest.mark.parametrize("projection", ["pca", "ica"])
def test_projected_members_learn_from_all_the_rows(ensemble, projection):
    model = ensemble(editor="full", grid=SMALL_GRID, projection=projection, random_state=0).fit(X, y)
    assert not model.subsets_.all(axis=1).any()
    assert {member.model.tree.weight[0] for member in model.members_} == {len(X)}


@pytest.mark.parametrize(
    "model",
    [
        EditedBaggingClassifier(estimator=C45Classifier()),
        EditedBaggingClassifier(estimator=ExtraTreeClassifier(), grid=SMALL_GRID),
        RotationForestClassifier(projection="ica"),
        InputDecimatedClassifier(editor="reduced", grid=SMALL_GRID, projection="ica"),
        models.RotBoostClassifier(),
        models.ClassSwitchingClassifier(n_estimators=5),
        models.MultiBoostClassifier(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_workers_change_nothing(model, monkeypatch):
    monkeypatch.setattr("foldwise.models.ensembles.rotations.BATCH_CELLS", 3 * X.size)
    one, two = (clone(model).set_params(n_jobs=n_jobs, random_state=0).fit(X, y) for n_jobs in (1, 2))
    np.testing.assert_array_equal(one.predict_proba(QUERIES), two.predict_proba(QUERIES))


@pytest.mark.parametrize("batch_cells", [1, 3 * X.size, 100 * X.size])
def test_trees_grown_in_batches_are_those_of_c45_on_each_rotation(batch_cells, monkeypatch):
    monkeypatch.setattr("foldwise.models.ensembles.learners.TREE_BATCH_CELLS", batch_cells)
    base, table = C45Classifier(min_leaf=4), Table.numeric(X)
    model = RotationForestClassifier(estimator=base, n_jobs=2, random_state=0).fit(X, y)
    assert len(model.members_) == 10
    for member in model.members_:
        alone = clone(base).fit(member.projection(table), y)
        np.testing.assert_allclose(member.probabilities(table), alone.predict_proba(member.projection(table)))


def test_a_base_sees_the_users_labels():
    names = np.array(["c", "a", "b"])[y]
    base = SVC(class_weight={"a": 1e-3, "b": 1e-3, "c": 10})
    assert set(RotationForestClassifier(estimator=base, n_estimators=2).fit(X, names).predict(QUERIES)) == {"c"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": SMALL_GRID}, "give one too"),
        ({"group_size": 3.0}, "'group_size' parameter of RotationForestClassifier"),
        ({"projection": None}, "'projection' parameter"),
        ({"estimator": C45Classifier(confidence=2)}, "'confidence' parameter"),
        ({"estimator": SVC(decision_function_shape="ovo")}, "one value per class"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        RotationForestClassifier(**options).fit(X, y)
