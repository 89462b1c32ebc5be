"""Both product-unit networks against KEEL's EPUNN: ours at the same search budget, the memetic one at a reduced one.

Usage: python benchmarks/keel.py FOLDER [--jar Clas-NNEP.jar]. The folder holds KEEL's partitions as
NAME/NAME-10-1tra.dat and so on. Without the jar, KEEL's times are those recorded in keel-epunn.csv, and the ratios
hold only on a core like that one. Its losses and accuracies are always the recorded ones, which its seeds fix.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
from keel_folds import beside_keel, recorded_fits, timed_again

from foldwise.models import EPUNNClassifier, MemeticPUNNClassifier

CONTENDERS = {
    "EPUNN": partial(EPUNNClassifier, patience=None),
    "Memetic network with a fixed penalty and no evolution": partial(
        MemeticPUNNClassifier, penalty=1.0, population_size=1, max_generations=0
    ),
}


def report(means: pd.DataFrame) -> None:
    table = {
        "KEEL s": means.cpu_s,
        "ours s": means.our_s,
        "times faster": means.times_faster,
        "evaluations / KEEL's": means.our_evaluations / means.evaluations,
        "KEEL loss": means.fittest_train_cross_entropy,
        "our loss": means.our_cross_entropy,
        "KEEL test %": means.test_accuracy,
        "our test %": means.our_accuracy,
    }
    print(pd.DataFrame(table).round(3).to_string())
    loss_ratio = means.our_cross_entropy.mean() / means.fittest_train_cross_entropy.mean()
    print(f"Times faster, geometric mean: {geometric_mean(means.times_faster):.1f}")
    print(f"Training cross-entropy / that of KEEL's fittest network: {loss_ratio:.3f}")
    print(f"Test accuracy: {means.our_accuracy.mean():.1f}%, KEEL {means.test_accuracy.mean():.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("partitions", type=Path)
    parser.add_argument("--jar", type=Path, help="the path of an installed KEEL's Clas-NNEP.jar")
    parser.add_argument("--folds", type=int, default=10, help="use only the first folds")
    arguments = parser.parse_args()
    keel = recorded_fits(arguments.folds)
    if arguments.jar:
        keel = timed_again(keel, arguments.partitions, arguments.jar)
    for name, model in CONTENDERS.items():
        print(f"\n{name}")
        report(beside_keel(arguments.partitions, model, keel))


if __name__ == "__main__":
    main()
