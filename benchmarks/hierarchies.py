"""The hierarchies on letter (18,000 training rows, 2,000 test rows, 26 classes), on one core.

Usage: python benchmarks/hierarchies.py
"""

import time
import tracemalloc
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import CategoricalNB
from threadpoolctl import threadpool_limits

from foldwise.data.catalog import load_catalog_dataset
from foldwise.models import BinaryHierarchyClassifier, ClassAwareDiscretiser, DAGHierarchyClassifier

DAGS = {
    "rooted, single path": {"paths": "single"},
    "rooted, multiple paths": {},
    "min-level": {"top_size": 3},
    "min-level, half pruned": {"top_size": 3, "keep_fraction": 0.5},
    "min-level, decision trees": {"node": "tree"},
    "min-level, CARM": {"node": "carm"},
}


class ScikitLearnTree:
    """Data splitting with a single path, and a `CategoricalNB` at each node."""

    def __init__(self, codes: np.ndarray, y: np.ndarray, n_levels: np.ndarray) -> None:
        self.classes = np.unique(y)
        if len(self.classes) > 1:
            right = y >= self.classes[(len(self.classes) + 1) // 2]
            self.node = CategoricalNB(min_categories=n_levels).fit(codes, right)
            self.sides = [ScikitLearnTree(codes[side], y[side], n_levels) for side in (~right, right)]

    def predict(self, codes: np.ndarray) -> np.ndarray:
        predicted = np.full(len(codes), self.classes[0])
        if len(self.classes) > 1 and len(codes):
            right = self.node.predict(codes)
            for child, side in zip(self.sides, (~right, right), strict=True):
                predicted[side] = child.predict(codes[side])
        return predicted


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least CPU time, and the result."""
    times = []
    for _ in range(repeats):
        start, result = time.process_time(), work()
        times.append(time.process_time() - start)
    return min(times), result


def measure(model: Any, X: pd.DataFrame, X_test: pd.DataFrame, y: pd.Series, y_test: pd.Series) -> dict[str, float]:
    few = y.cat.codes < 4
    model.fit(X[few], y[few]).predict(X_test[:5])  # compiles or loads the kernels
    fit_s, _ = timed(lambda: model.fit(X, y))
    predict_s, predicted = timed(lambda: model.predict(X_test))
    return {"fit s": fit_s, "predict s": predict_s, "accuracy": np.mean(predicted == y_test), "nodes": model.size_}


def beside_categorical_nb(X: pd.DataFrame, X_test: pd.DataFrame, y: pd.Series) -> None:
    """Both get discretised rows, each in its own form: categorical columns for ours, integers for scikit-learn."""
    discretiser, labels = ClassAwareDiscretiser().fit(X, y), y.cat.codes.to_numpy()
    train, test = discretiser.transform(X), discretiser.transform(X_test)
    codes, test_codes = (frame.apply(lambda cells: cells.cat.codes).to_numpy(int) for frame in (train, test))
    n_levels = np.array([len(cuts) + 1 for cuts in discretiser.cut_points_])
    our_fit, ours = timed(lambda: BinaryHierarchyClassifier(paths="single").fit(train, y), 7)
    peer_fit, peer = timed(lambda: ScikitLearnTree(codes, labels, n_levels), 7)
    our_predict, our_answers = timed(lambda: ours.predict(test), 7)
    peer_predict, peer_answers = timed(lambda: peer.predict(test_codes), 7)
    times = {"ours ms": [our_fit, our_predict], "CategoricalNB ms": [peer_fit, peer_predict]}
    table = 1000 * pd.DataFrame(times, ["fit", "predict"])
    table.loc["both"] = table.sum()
    print(table.assign(**{"times faster": table["CategoricalNB ms"] / table["ours ms"]}).round(1).to_string())
    print(f"Equal predictions: {np.mean(our_answers == y.cat.categories[peer_answers]):.2%}\n")


def main() -> None:
    data = load_catalog_dataset("letter")
    X, X_test, y, _ = split = train_test_split(data.X, data.y, test_size=2000, stratify=data.y, random_state=0)
    beside_categorical_nb(X, X_test, y)
    trees = {
        f"{how}, {node}{', bagged' * (parts > 1)}": measure(
            BinaryHierarchyClassifier(split=how, node=node, parts=parts, random_state=0), *split
        )
        for how, node, parts in product(["data", "kmeans", "divisive"], ["naive-bayes", "tree", "carm"], [1, 3])
    }
    dags = {f"DAG {name}": measure(DAGHierarchyClassifier(**settings), *split) for name, settings in DAGS.items()}
    print(pd.DataFrame.from_dict(trees | dags, orient="index").round(3).to_string())

    tracemalloc.start()
    DAGHierarchyClassifier().fit(X, y).predict(X_test)
    peak, rooted = tracemalloc.get_traced_memory()[1], dags["DAG rooted, multiple paths"]
    print(f"\nSlowest tree fit: {max(tree['fit s'] for tree in trees.values()):.2f} s (target 5)")
    print(f"Data splitting with naive Bayes: {1000 * trees['data, naive-bayes']['fit s']:.0f} ms (target 50)")
    print(f"Rooted DAG, fit and predict: {rooted['fit s'] + rooted['predict s']:.2f} s (target 1)")
    print(f"Rooted DAG, peak allocation: {peak / 1e6:.0f} MB (target 500)")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
