"""Times aeon's Rotation Forest. It runs under the Python that has aeon, which needs an older numba than Foldwise.

Each line of input names an .npz file of `train`, `labels`, `test` and `seeds`. The answer is a line of JSON, with
the seconds and the predictions of each seed.
"""

import json
import sys
import time

import numpy as np
from aeon.classification.sklearn import RotationForestClassifier


def main() -> None:
    for line in sys.stdin:
        with np.load(line.strip()) as arrays:
            train, labels, test, seeds = (arrays[name] for name in ("train", "labels", "test", "seeds"))
        fits = []
        for seed in seeds.tolist():
            start = time.process_time()
            model = RotationForestClassifier(n_estimators=int(sys.argv[1]), random_state=seed).fit(train, labels)
            fits.append((time.process_time() - start, model.predict(test).tolist()))
        print(json.dumps(fits), flush=True)


if __name__ == "__main__":
    main()
