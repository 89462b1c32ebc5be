"""Rotation Forest against Weka's and aeon's, and the 50 edited subsets against one neighbour search.

Usage: python benchmarks/ensembles.py AEON_PYTHON, the Python of an environment that has aeon.
Every side has ten trees, one core and the same folds, and fits each fold with several seeds. A time is CPU time: the
least of a fold's fits, averaged over the folds. An accuracy is the mean over the seeds, and its standard error is that
of the seeds alone, on these folds. aeon takes only numbers, so its tables are encoded for it before the clock starts.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits
from weka_peer import DEFAULT_JAR, WekaPeer

from foldwise.data.catalog import load_catalog_dataset
from foldwise.models import ReducedRewardPunishmentEditor, RotationForestClassifier
from foldwise.models.base import Labels
from foldwise.models.encoding import NumericEncoder
from foldwise.models.table import Table

TREES = 10
FOLDS_AND_SEEDS = {
    **dict.fromkeys(["iris", "wine", "glass", "lymphography"], (10, 10)),
    **dict.fromkeys(["sonar", "pima", "wdbc", "vehicle"], (10, 4)),
    **dict.fromkeys(["page-blocks", "nursery"], (1, 3)),
    **{"letter": (1, 1), "300x1000": (1, 2), "50000x5": (1, 1)},
}
"""The folds are out of ten. A name of the form ROWSxCOLUMNS is generated, and is tested on further rows."""
FURTHER_ROWS = 1000
EDITED_SETS = ["10000x2", "10000x5", "10000x20", "10000x100", "letter", "nursery"]
EDITED_ROWS = 10_000


class Fold(NamedTuple):
    train: Table
    labels: Labels
    test: Table
    seeds: range


Fit = tuple[float, Any]
"""Seconds, and the predicted classes."""
Side = Callable[[Fold], list[Fit]]


def load(name: str, further_rows: int = 0) -> tuple[Table, Labels]:
    """The rows, shuffled."""
    if name[0].isdigit():
        rows, columns = map(int, name.split("x"))
        rows += further_rows
        X, y = make_classification(rows, columns, n_informative=min(columns, 10), n_redundant=0, random_state=0)
        return Table.numeric(X), Labels.of(y)
    data = load_catalog_dataset(name)
    order = np.random.default_rng(0).permutation(len(data.y))
    return Table.from_frame(data.X).take(order), Labels.of(data.y).take(order)


def least_seconds(work: Callable[[], Any], repeat_for: float) -> float:
    seconds: list[float] = []
    while sum(seconds) < repeat_for:
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def our_fits(fold: Fold) -> list[Fit]:
    train, test, fits = fold.train.to_frame(), fold.test.to_frame(), []
    for seed in fold.seeds:
        start = time.process_time()
        model = RotationForestClassifier(n_estimators=TREES, random_state=seed).fit(train, fold.labels.codes)
        fits.append((time.process_time() - start, model.predict(test)))
    return fits


def weka_fits(weka: WekaPeer, fold: Fold) -> list[Fit]:
    weka.load(fold.train, fold.labels, fold.test)
    fits = [weka.fit("meta.RotationForest", f"-I {TREES} -S {seed}") for seed in fold.seeds]
    return [(fit.fit_seconds, fit.probabilities.argmax(axis=1)) for fit in fits]


def aeon_fits(aeon: subprocess.Popen, fold: Fold) -> list[Fit]:
    assert aeon.stdout
    encode = NumericEncoder(fold.train, scale=None)
    train, test = encode(fold.train).values, encode(fold.test).values
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fold.npz")
        np.savez(path, train=train, labels=fold.labels.codes, test=test, seeds=fold.seeds)
        print(path, file=aeon.stdin, flush=True)
        return json.loads(aeon.stdout.readline())


def folds_of(name: str) -> Iterator[tuple[Fold, np.ndarray]]:
    """Each fold, with seeds of its own, and the classes of its test rows."""
    (table, labels), (n_folds, n_seeds) = load(name, FURTHER_ROWS), FOLDS_AND_SEEDS.get(name, (10, 4))
    rows = np.arange(len(table))
    for fold in range(1 if name[0].isdigit() else n_folds):
        tested = rows < FURTHER_ROWS if name[0].isdigit() else rows % 10 == fold
        seeds = range(fold * n_seeds, (fold + 1) * n_seeds)
        yield Fold(table.take(~tested), labels.take(~tested), table.take(tested), seeds), labels.codes[tested]


def compare(name: str, sides: dict[str, Side]) -> dict[str, float]:
    records = [
        (side, number, run, 1000 * seconds, 100 * np.mean(predicted == truth))
        for number, (fold, truth) in enumerate(folds_of(name))
        for side, fits in sides.items()
        for run, (seconds, predicted) in enumerate(fits(fold))
    ]
    results = pd.DataFrame(records, columns=["side", "fold", "run", "ms", "%"])
    times = results.pivot_table("ms", "fold", "side", "min", sort=False).mean()
    scores = results.pivot_table("%", "run", "side", sort=False)
    return {
        **times.add_suffix(" ms"),
        "times faster": times.drop("ours").min() / times["ours"],
        "seeds": len(scores),
        **scores.mean().add_suffix(" %"),
        **scores.sem().add_suffix(" ±"),
    }


def rotation_forests(names: list[str], aeon_python: Path, jar: Path) -> pd.DataFrame:
    command: list[str | Path] = [aeon_python, Path(__file__).with_name("aeon_peer.py"), str(TREES)]
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with WekaPeer(jar) as weka, subprocess.Popen(command, env=one_core, **pipes) as aeon:
        table, labels = load("glass")
        RotationForestClassifier().fit(table, labels)
        weka.load(table, labels, table)
        weka.fit("meta.RotationForest", repeat_for=3.0)  # time for the JVM to compile
        sides: dict[str, Side] = {"ours": our_fits, "Weka": partial(weka_fits, weka), "aeon": partial(aeon_fits, aeon)}
        return pd.DataFrame({name: compare(name, sides) for name in names}).T.astype({"seeds": int})


def mean_accuracies(results: pd.DataFrame) -> pd.DataFrame:
    """Over the sets that have a standard error, which takes two seeds."""
    results = results[results["seeds"] > 1]
    means = results.filter(like="%").mean().rename(lambda column: column.removesuffix(" %"))
    errors = np.sqrt(np.square(results.filter(like="±")).sum().to_numpy()) / len(results)
    lead = {"our lead": means["ours"] - means, "its ±": np.hypot(errors[0], errors)}
    return pd.DataFrame({f"% on {len(results)} sets": means, "±": errors}).join(pd.DataFrame(lead).drop("ours"))


def editing_cost(name: str) -> dict[str, float]:
    table, labels = load(name)
    rows = np.arange(EDITED_ROWS)
    points, codes = NumericEncoder(table, "min_max")(table).values[rows], labels.codes[rows]
    edit = ReducedRewardPunishmentEditor(random_state=0).subsets
    edit(points[:2000], codes[:2000])
    ours = least_seconds(lambda: edit(points, codes), 0.5)
    search = least_seconds(lambda: NearestNeighbors(n_neighbors=9).fit(points).kneighbors(), 0.5)
    costs = {"50 subsets ms": 1000 * ours, "scikit-learn search ms": 1000 * search, "searches": ours / search}
    for count in (EDITED_ROWS // 2, EDITED_ROWS):
        tracemalloc.start()
        edit(points[:count], codes[:count])
        costs[f"MB at {count} rows"] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aeon_python", type=Path, nargs="?", help="without it, only editing is timed")
    parser.add_argument("--weka", type=Path, default=DEFAULT_JAR)
    parser.add_argument("--sets", nargs="+", default=list(FOLDS_AND_SEEDS), help="for Rotation Forest")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        if arguments.aeon_python:
            results = rotation_forests(arguments.sets, arguments.aeon_python, arguments.weka)
            for table in (results, mean_accuracies(results)):
                print(table.round(2).to_string(na_rep=""), end="\n\n", flush=True)
        print(pd.DataFrame({name: editing_cost(name) for name in EDITED_SETS}).T.round(2).to_string())


if __name__ == "__main__":
    main()
