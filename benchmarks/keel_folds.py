"""KEEL's own ten folds of seven data sets, and what its EPUNN does on them."""

import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.metrics import log_loss

from foldwise import read_dataset

KEEL_SETTINGS = """algorithm = Clas-NNEP
inputData = "{train}" "{train}" "{test}"
outputData = "result.tra" "result.tst" "result.txt"

seed = {seed}
Hidden_nodes = 4
Transfer = Product_Unit
Generations = 200
"""


def recorded_fits(folds: int = 10) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("keel-epunn.csv")).query(f"fold <= {folds}")


def timed_again(keel: pd.DataFrame, partitions: Path, jar: Path) -> pd.DataFrame:
    """The fits with the CPU seconds that KEEL's whole Java process takes here."""
    seconds = []
    for fit in keel.to_dict("records"):
        train, test = _files_of(partitions.resolve(), fit)
        with TemporaryDirectory() as folder:
            Path(folder, "settings.txt").write_text(KEEL_SETTINGS.format(train=train, test=test, seed=fit["fold"]))
            start = _seconds_of_children()
            command = ["java", "-jar", str(jar.resolve()), "settings.txt"]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
            seconds.append(_seconds_of_children() - start)
    return keel.assign(cpu_s=seconds)


def beside_keel(partitions: Path, model_for: Callable[..., Any], keel: pd.DataFrame) -> pd.DataFrame:
    """KEEL's means for each data set, and ours. Rows with a missing cell are left out, as KEEL leaves them out."""
    fits = []
    for fit in keel.to_dict("records"):
        (X, y), (X_test, y_test) = map(_complete_rows, _files_of(partitions, fit))
        model = model_for(random_state=fit["fold"])
        if not fits:
            model.fit(X, y)  # compiles or loads the kernels
        start = time.process_time()
        model.fit(X, y)
        ours = {
            "our_s": time.process_time() - start,
            "our_evaluations": model.evaluations_,
            "our_cross_entropy": log_loss(y, model.predict_proba(X)),
            "our_accuracy": 100 * model.score(X_test, y_test),
        }
        fits.append(fit | ours)
    means = pd.DataFrame(fits).drop(columns="fold").groupby("dataset").mean()
    return means.assign(times_faster=means.cpu_s / means.our_s)


def _files_of(partitions: Path, fit: dict[str, Any]) -> list[Path]:
    return [partitions / fit["dataset"] / f"{fit['dataset']}-10-{fit['fold']}{part}.dat" for part in ("tra", "tst")]


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _complete_rows(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    data = read_dataset(path)
    complete = data.X.notna().all(axis="columns")
    return data.X[complete], data.y[complete]
