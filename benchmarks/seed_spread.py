"""The accuracy of MultiBoost and DECORATE over seeds 1 to 10, beside Weka's with J48, on the same ten folds.

Usage: python benchmarks/seed_spread.py. The tests hold our accuracy to the figures that this prints for Weka.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from weka_peer import WekaPeer

from foldwise.data.catalog import load_catalog_dataset
from foldwise.data.dataset import Dataset
from foldwise.models import DecorateClassifier, MultiBoostClassifier
from foldwise.models.base import Labels
from foldwise.models.table import Table

PEERS = {MultiBoostClassifier: "meta.MultiBoostAB", DecorateClassifier: "meta.Decorate"}
SETS = ["iris", "wine", "glass", "lymphography", "heart"]
Answers = Callable[[Table, Labels, Table, range], Iterator[np.ndarray]]


def accuracies(data: Dataset, answers: Answers, n_seeds: int) -> np.ndarray:
    """Per cent for each seed, pooled over the folds."""
    table, labels = Table.from_frame(data.X), Labels.of(data.y)
    order, fold_of = np.random.default_rng(0).permutation(len(table)), np.arange(len(table)) % 10
    right = np.zeros(n_seeds)
    for fold in range(10):
        train, test = order[fold_of != fold], order[fold_of == fold]
        predictions = answers(table.take(train), labels.take(train), table.take(test), range(1, n_seeds + 1))
        right += [(predicted == labels.codes[test]).sum() for predicted in predictions]
    return 100 * right / len(table)


def our_answers(ensemble: Any, train: Table, labels: Labels, test: Table, seeds: range) -> Iterator[np.ndarray]:
    for seed in seeds:
        yield ensemble(random_state=seed).fit(train, Labels(labels.codes, np.arange(labels.n_classes))).predict(test)


def weka_answers(
    weka: WekaPeer, peer: str, train: Table, labels: Labels, test: Table, seeds: range
) -> Iterator[np.ndarray]:
    weka.load(train, labels, test)
    for seed in seeds:
        yield weka.fit(peer, f"-S {seed} -W weka.classifiers.trees.J48").probabilities.argmax(axis=1)


def main() -> None:
    rows = {}
    with WekaPeer() as weka:
        for ensemble, peer in PEERS.items():
            for name in SETS:
                data = load_catalog_dataset(name)
                ours = accuracies(data, partial(our_answers, ensemble), 10)
                theirs = accuracies(data, partial(weka_answers, weka, peer), 10)
                rows[peer, name] = [ours.mean(), ours.std(ddof=1), theirs.mean(), theirs.std(ddof=1)]
    print(pd.DataFrame(rows, index=["ours %", "our sd", "Weka %", "Weka's sd"]).T.round(2).to_string())


if __name__ == "__main__":
    main()
