"""How the workflow grows with the table and with the plan.

Usage: python benchmarks/scale.py [table] [plan] [scheduling]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import yaml
from processes import Usage, usage_of

CORES, JOB_S, FOLDS = 2, 0.5, 50
BUSY_MODEL = f"""
import time
import numpy as np

class Busy:
    def __init__(self, number):
        self.number = number

    def fit(self, X, y):
        self.label, end = y[0], time.perf_counter() + {JOB_S / FOLDS}
        while time.perf_counter() < end:
            pass

    def predict(self, X):
        return np.full(len(X), self.label)
"""


def run(folder: Path, study: dict, *options: str) -> Usage:
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return usage_of(folder, "foldwise", "run", "study.yaml", "--cores", str(CORES), *options)


def table(folder: Path) -> None:
    for rows in (100_000, 1_000_000):
        random = np.random.default_rng(rows)
        X = random.normal(size=(rows, 30)).round(6)
        y = np.where(X @ random.normal(size=30) + random.normal(0, 2, rows) > 0, "yes", "no")
        pyarrow.csv.write_csv(pa.table({**{f"c{n}": X[:, n] for n in range(30)}, "y": y}), folder / "big.csv")
        study = {"datasets": ["big.csv"], "models": ["naive-bayes", "logistic"], "protocol": {"folds": 5}}
        seconds, memory = run(folder, study)
        print(f"{rows:>9,} x 30 CSV, 5 folds of naive-bayes and logistic: {seconds:5.1f} s, {memory:.2f} GB")


def grid(folder: Path, datasets: int, models: int) -> dict:
    (folder / "busy.py").write_text(BUSY_MODEL)
    return {
        "datasets": [{"name": f"led{n}", "generator": "led", "params": {"rows": 100 + n}} for n in range(datasets)],
        "models": [{"estimator": "busy.Busy", "grid": {"number": list(range(models))}}],
        "protocol": {"folds": 10, "repeats": FOLDS // 10},
    }


def plan(folder: Path) -> None:
    for datasets in (10, 100):
        seconds, memory = run(folder, grid(folder, datasets, 30), "--dry-run")
        print(f"Plan of {datasets} data sets x 30 models x 5 repeats: {seconds:.1f} s, {memory:.2f} GB")


def scheduling(folder: Path) -> None:
    """The share of the cores' time, from the first finished fit job to the last, that is not spent inside a fit."""
    run(folder, grid(folder, 8, 30))
    finished = sorted(path.stat().st_mtime for path in folder.glob("results/fits/led*/*.parquet"))
    timings = pd.read_csv(folder / "results/studies/study/timings.csv")
    per_job = timings["fit_s"].sum() / len(finished)
    rate = (len(finished) - 1) / (finished[-1] - finished[0])
    print(
        f"{len(finished)} jobs of {per_job:.2f} s: {rate:.2f} jobs a second, {1 - rate * per_job / CORES:.1%} overhead"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["table", "plan", "scheduling"]:
        with TemporaryDirectory() as temporary:
            {"table": table, "plan": plan, "scheduling": scheduling}[name](Path(temporary))
