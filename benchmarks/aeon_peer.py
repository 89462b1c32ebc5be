"""Times aeon's Rotation Forest. It runs under the Python that has aeon, which needs an older numba than Foldwise.

Each line of input names an .npz file of `train`, `labels` and `test`. The answer is a line of JSON.
"""

import json
import sys
import time

import numpy as np
from aeon.classification.sklearn import RotationForestClassifier


def main() -> None:
    n_estimators, repeat_for = int(sys.argv[1]), float(sys.argv[2])
    for seed, line in enumerate(sys.stdin):
        with np.load(line.strip()) as arrays:
            train, labels, test = arrays["train"], arrays["labels"], arrays["test"]
        seconds: list[float] = []
        while sum(seconds) < repeat_for:
            start = time.process_time()
            model = RotationForestClassifier(n_estimators=n_estimators, random_state=seed).fit(train, labels)
            seconds.append(time.process_time() - start)
        print(json.dumps([min(seconds), model.predict(test).tolist()]), flush=True)


if __name__ == "__main__":
    main()
