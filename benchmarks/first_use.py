"""What the first use of each classifier costs in a new process: with no kernel compiled, and with its kernels on disk.

Usage: python benchmarks/first_use.py [MODEL ...]
"""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from growth import classifiers, print_heading, print_row

FIRST_USE = """
import sys, time
from sklearn.datasets import load_iris
X, y = load_iris(return_X_y=True, as_frame=True)
start = time.process_time()
from foldwise import models
getattr(models, sys.argv[1])().fit(X, y).predict(X)
print(time.process_time() - start)
"""


def seconds(classifier: type, cache: str) -> float:
    """Importing Foldwise and numba counts; importing pandas and scikit-learn does not."""
    command = [sys.executable, "-c", FIRST_USE, classifier.__name__]
    return float(subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}))


if __name__ == "__main__":
    print_heading("Model", "Compiling", "From disk")
    for name in sys.argv[1:] or classifiers():
        with TemporaryDirectory() as cache:
            print_row(name, *(f"{seconds(classifiers()[name], cache):.1f}" for _ in range(2)))
