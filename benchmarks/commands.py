"""The wall time and peak memory of each `foldwise` command, on the tables of growth.py.

Usage: python benchmarks/commands.py [tables] [scores] [start-up]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from growth import SERIES, data, print_heading, print_row
from processes import usage_of

ON_A_TABLE = {
    "check": "check table.csv",
    "run": "run table.csv --cores 2",
    "run again": "run table.csv --cores 2",
    "verify": "verify table",
    "bundle": "bundle table --output table.zip",
    "rebuild": "rebuild table.zip",
    "prune": "prune",
}


def tables(folder: Path) -> None:
    print_heading("Rows x columns x classes", *ON_A_TABLE)
    for shape in (shape for shapes in SERIES for shape in shapes):
        X, y, _ = data(shape)
        (place := folder / str(shape)).mkdir()
        X.assign(y=y).round(5).to_csv(place / "table.csv", index=False)
        print_row(shape, *(usage_of(place, "foldwise", *command.split()) for command in ON_A_TABLE.values()))


def scores(folder: Path) -> None:
    print_heading("Data sets x models", "rank", "rank --output")
    for shape in (20, 5), (100, 30), (1000, 30):
        table = pd.DataFrame(np.random.default_rng(0).normal(0.8, 0.03, shape) + np.linspace(0, 0.03, shape[1]))
        table.add_prefix("model-").add_prefix("set-", axis="index").round(4).to_csv(folder / "scores.csv")
        usages = (usage_of(folder, "foldwise", "rank", "scores.csv", *more) for more in ([], ["--output", "out"]))
        print_row("{:,} x {}".format(*shape), *usages)


def start_up(folder: Path) -> None:
    for command in "--help", "list", "init", "check study.yaml":
        print(f"foldwise {command}: {usage_of(folder, 'foldwise', *command.split())}")


if __name__ == "__main__":
    parts = {"tables": tables, "scores": scores, "start-up": start_up}
    for name in sys.argv[1:] or parts:
        with TemporaryDirectory() as temporary:
            parts[name](Path(temporary))
        print()
