import numpy as np
import pytest
from hierarchies import ScikitLearnTree
from matplotlib.figure import Figure
from nominal_tables import noisy_classes

from foldwise.models import BinaryHierarchyClassifier, DAGHierarchyClassifier


def test_data_splitting_halves_the_classes():
    model = BinaryHierarchyClassifier().fit(np.arange(10)[:, None], np.arange(10) // 2)
    assert model.size_ == 4
    assert model.describe().splitlines()[1:] == [
        "0, 1, 2, 3, 4 (10)",
        "|   0, 1, 2 (6)",
        "|   |   0, 1 (4)",
        "|   |   2 (2)",
        "|   3, 4 (4)",
    ]


@pytest.mark.parametrize("n_classes", [3, 7, 26])
def test_equals_the_same_tree_built_from_categorical_nb(n_classes):
    table, y = noisy_classes(n_classes, rows=1000, columns=20)
    codes = table.values.astype(int)
    predicted = BinaryHierarchyClassifier(paths="single").fit(table, y).predict(table)
    assert (predicted == ScikitLearnTree(codes, y, np.full(20, 3)).predict(codes)).all()


@pytest.mark.parametrize("split", ["data", "kmeans", "divisive"])
def test_unpruned_trees_at_the_nodes_learn_every_distinct_row(split):
    table, y = noisy_classes(9, rows=800, columns=30)
    model = BinaryHierarchyClassifier(node="tree", split=split, random_state=0).fit(table, y)
    assert (model.predict(table) == y).all()


@pytest.mark.parametrize("kind", [BinaryHierarchyClassifier, DAGHierarchyClassifier])
@pytest.mark.parametrize("node", ["naive-bayes", "tree", "carm"])
def test_one_class(kind, node):
    model = kind(node=node, sigma="auto").fit([[1], [2]], ["only", "only"])
    assert model.predict([[5]]).tolist() == ["only"]
    assert node.split("-")[0] in model.describe().lower()
    assert [text.get_text() for text in model.plot(ax=Figure().subplots()).texts] == ["only"]


@pytest.mark.parametrize(
    ("kind", "n_boxes", "n_edges"), [(BinaryHierarchyClassifier, 3, 2), (DAGHierarchyClassifier, 7, 9)]
)
def test_a_plot_shows_names_as_they_are(kind, n_boxes, n_edges):
    ax = kind().fit(np.arange(6)[:, None], ["$x^$", "b", "c"] * 2).plot(ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert "$x^$, b, c" in [text.get_text() for text in ax.texts]
    assert (len(ax.texts), len(ax.lines)) == (n_boxes, n_edges)
