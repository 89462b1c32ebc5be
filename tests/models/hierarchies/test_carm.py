import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from nominal_tables import noisy_classes

from foldwise.models import BinaryHierarchyClassifier, CARMClassifier, DAGHierarchyClassifier


def items_of(row):
    return [(column, int(level)) for column, level in enumerate(row) if not np.isnan(level)]


def enumerated_rules(table, groups, min_support=0.01, min_confidence=0.7, max_items=6):
    """Every subset of every row is tried. `groups` has a mask of rows for each consequent."""
    covers = {}
    for position, row in enumerate(table.values):
        for length in range(1, max_items + 1):
            for items in combinations(items_of(row), length):
                covers.setdefault(items, []).append(position)
    support, rules = max(1, math.ceil(Fraction(str(min_support)) * len(table))), []
    for consequent, group in enumerate(groups):
        right = {items: int(group[rows].sum()) for items, rows in covers.items()}
        good = {i for i in covers if right[i] >= max(support, Fraction(str(min_confidence)) * len(covers[i]))}
        for items in good:
            if not any(part in good for length in range(1, len(items)) for part in combinations(items, length)):
                rules.append((items, consequent, right[items], len(covers[items])))
    return sorted(rules, key=lambda rule: (-Fraction(*rule[2:]), -rule[2], len(rule[0]), *rule[:2]))


def first_match(rules, row):
    held = set(items_of(row))
    return next((rule for rule in rules if held.issuperset(rule[0])), rules[-1])[1]


def test_worked_example():
    X = pd.DataFrame({"a": ["yes", "yes", "yes", None], "b": ["yes", None, "yes", "yes"]})
    model = CARMClassifier(min_confidence=0.6).fit(X, [0, 0, 1, 1])
    assert model.describe() == "a = yes -> 0 (2 of 3)\nb = yes -> 1 (2 of 3)\notherwise -> 1"
    assert model.predict(X).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("seed", range(8))
def test_rules_and_predictions_equal_enumeration(seed):
    table, y = noisy_classes(2 + seed % 3, rows=[20, 64, 150][seed % 3], columns=7, seed=seed, missing=0.1 * (seed % 2))
    limits = {
        "min_support": [0.01, 0.04][seed // 4],
        "min_confidence": [0.7, 0.5, 1.0, 0.9][seed % 4],
        "max_items": [6, 2, 7, 4, 1][seed % 5],
    }
    rules = enumerated_rules(table, [y == label for label in np.unique(y)], **limits)
    model = CARMClassifier(**limits).fit(table, y)
    assert model.describe(max_rules=None).splitlines()[:-1] == [
        f"{' and '.join(f'c{column} = {level}' for column, level in items)} -> {label} ({right} of {covered})"
        for items, label, right, covered in rules
    ]
    query, _ = noisy_classes(3, rows=100, columns=7, seed=99, missing=0.4)
    assert model.predict(query).tolist() == [first_match(rules, row) for row in query.values]


def test_a_dag_counts_each_original_row_once_for_a_group():
    table, y = noisy_classes(3, rows=120, columns=4)
    root = enumerated_rules(table, [y != label for label in (2, 1, 0)])
    expected = np.empty_like(y)
    dropped = np.array([2 - first_match(root, row) for row in table.values])
    for label in np.unique(dropped):
        leaf = CARMClassifier().fit(table.take(y != label), y[y != label])
        expected[dropped == label] = leaf.predict(table.take(dropped == label))
    assert (DAGHierarchyClassifier(node="carm", paths="single").fit(table, y).predict(table) == expected).all()


def test_without_rules_the_commonest_class_is_the_answer():
    model = CARMClassifier().fit(np.ones((5, 1)), list("abbba"))
    assert model.size_ == 0
    assert model.predict([[1]]).tolist() == ["b"]


def test_a_search_past_its_budget_keeps_to_whole_levels_and_says_so():
    table, y = noisy_classes(2, rows=400, columns=8)
    with pytest.warns(UserWarning, match="up to 2 items"):
        limited = CARMClassifier(min_confidence=1, max_candidates=300).fit(table, y)
    assert limited.describe() == CARMClassifier(min_confidence=1, max_items=2).fit(table, y).describe()
    assert limited.size_ < CARMClassifier(min_confidence=1).fit(table, y).size_


def test_a_hierarchy_takes_its_thresholds_from_the_classifier_given():
    table, y = noisy_classes(2)
    node = CARMClassifier(min_confidence=0.95, max_items=2)
    predicted = BinaryHierarchyClassifier(node=node).fit(table, y).predict(table)
    assert (predicted == node.fit(table, y).predict(table)).all()
    assert (predicted != CARMClassifier().fit(table, y).predict(table)).any()
