"""KEEL's own ten folds of seven data sets, and what its EPUNN did on them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

from foldwise import read_dataset

REFERENCE = Path(__file__).with_name("keel-epunn.csv")


def beside_keel(partitions: Path, model_for: Callable[[int], Any], folds: int = 10) -> pd.DataFrame:
    """KEEL's means for each data set, and ours. Rows with a missing cell are left out, as KEEL leaves them out."""
    fits = []
    for keel in pd.read_csv(REFERENCE).query(f"fold <= {folds}").to_dict("records"):
        stem = partitions / keel["dataset"] / f"{keel['dataset']}-10-{keel['fold']}"
        (X, y), (X_test, y_test) = (_complete_rows(Path(f"{stem}{part}.dat")) for part in ("tra", "tst"))
        model = model_for(keel["fold"])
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
        fits.append(keel | ours)
    means = pd.DataFrame(fits).drop(columns="fold").groupby("dataset").mean()
    return means.assign(times_faster=means.cpu_s / means.our_s)


def geometric_mean(values: pd.Series) -> float:
    return float(np.exp(np.log(values).mean()))


def _complete_rows(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    data = read_dataset(path)
    complete = data.X.notna().all(axis="columns")
    return data.X[complete], data.y[complete]
