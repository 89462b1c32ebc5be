"""EPUNN against KEEL's recorded fits, at the same search budget.

Usage: python benchmarks/epunn.py FOLDER, which holds KEEL's partitions as NAME/NAME-10-1tra.dat and so on.
KEEL's times in keel-epunn.csv are for one AMD EPYC core, so the ratios hold on such a core only.
"""

import argparse
from pathlib import Path

import pandas as pd
from keel_folds import beside_keel, geometric_mean

from foldwise.models import EPUNNClassifier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("partitions", type=Path)
    parser.add_argument("--folds", type=int, default=10, help="use only the first folds")
    arguments = parser.parse_args()
    means = beside_keel(
        arguments.partitions, lambda seed: EPUNNClassifier(patience=None, random_state=seed), arguments.folds
    )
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
    print(f"\nTimes faster, geometric mean: {geometric_mean(means.times_faster):.1f}")
    print(f"Training cross-entropy / that of KEEL's fittest network: {loss_ratio:.3f}")
    print(f"Test accuracy: {means.our_accuracy.mean():.1f}%, KEEL {means.test_accuracy.mean():.1f}%")


if __name__ == "__main__":
    main()
