"""Rotation Forest against Weka's and aeon's, and the 50 edited subsets against one neighbour search.

Usage: python benchmarks/ensembles.py AEON_PYTHON, the Python of an environment that has aeon.
Every side has ten trees, one core and the same folds. A time is CPU time: the least of a fold's repeated fits,
averaged over the folds. aeon takes only numbers, so its tables are encoded for it before the clock starts.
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
from typing import Any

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

TREES, REPEAT_FOR = 10, 0.05
FOLDS_RUN = {
    **dict.fromkeys(["iris", "wine", "glass", "lymphography", "sonar", "pima", "wdbc", "vehicle"], 10),
    **{"page-blocks": 3, "nursery": 3, "letter": 1, "300x1000": 2, "50000x5": 1},
}
"""Of ten. A name of the form ROWSxCOLUMNS is generated."""
EDITED_SETS = ["10000x2", "10000x5", "10000x20", "10000x100", "letter", "nursery"]
EDITED_ROWS = 10_000


def load(name: str) -> tuple[Table, Labels]:
    """The rows, shuffled."""
    if name[0].isdigit():
        rows, columns = map(int, name.split("x"))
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


def ask_aeon(aeon: subprocess.Popen, train: Table, labels: Labels, test: Table) -> tuple[float, np.ndarray]:
    encode = NumericEncoder(train, scale=None)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fold.npz")
        np.savez(path, train=encode(train).values, labels=labels.codes, test=encode(test).values)
        print(path, file=aeon.stdin, flush=True)
        seconds, predicted = json.loads(aeon.stdout.readline())
    return seconds, np.array(predicted)


def fold_results(name: str, weka: WekaPeer, aeon: subprocess.Popen) -> Iterator[dict[str, float]]:
    table, labels = load(name)
    for fold in range(FOLDS_RUN.get(name, 10)):
        tested = np.arange(len(table)) % 10 == fold
        train, test, known = table.take(~tested), table.take(tested), labels.take(~tested)
        model = RotationForestClassifier(n_estimators=TREES, random_state=fold)
        fit = partial(model.fit, train.to_frame(), known.codes)
        sides = {"ours": (least_seconds(fit, REPEAT_FOR), model.predict(test.to_frame()))}
        weka.load(train, known, test)
        theirs = weka.fit("meta.RotationForest", f"-I {TREES} -S {fold}", repeat_for=REPEAT_FOR)
        sides["Weka"] = theirs.fit_seconds, theirs.probabilities.argmax(axis=1)
        sides["aeon"] = ask_aeon(aeon, train, known, test)
        times = {f"{side} ms": 1000 * seconds for side, (seconds, _) in sides.items()}
        scores = {f"{side} %": 100 * np.mean(answer == labels.codes[tested]) for side, (_, answer) in sides.items()}
        yield {"rows": len(train), "columns": len(train.columns), **times, **scores}


def rotation_forests(names: list[str], aeon_python: Path, jar: Path) -> pd.DataFrame:
    command = [aeon_python, Path(__file__).with_name("aeon_peer.py"), str(TREES), str(REPEAT_FOR)]
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with WekaPeer(jar) as weka, subprocess.Popen(command, env=one_core, **pipes) as aeon:
        table, labels = load("glass")
        RotationForestClassifier().fit(table, labels)
        weka.load(table, labels, table)
        weka.fit("meta.RotationForest", repeat_for=3.0)  # time for the JVM to compile
        results = pd.DataFrame({name: pd.DataFrame(fold_results(name, weka, aeon)).mean() for name in names}).T
    results.insert(5, "times faster", results[["Weka ms", "aeon ms"]].min(axis=1) / results["ours ms"])
    return results.astype({"rows": int, "columns": int})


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
    parser.add_argument("--sets", nargs="+", default=list(FOLDS_RUN), help="for Rotation Forest")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        if arguments.aeon_python:
            results = rotation_forests(arguments.sets, arguments.aeon_python, arguments.weka)
            print(results.round(2).to_string())
            print("\nMean accuracy:", results.filter(like="%").mean().round(2).to_dict(), end="\n\n", flush=True)
        print(pd.DataFrame({name: editing_cost(name) for name in EDITED_SETS}).T.round(2).to_string())


if __name__ == "__main__":
    main()
