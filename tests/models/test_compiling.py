import os
import subprocess
import sys

FITS = """
import hashlib
from sklearn.datasets import load_iris, load_wine
from foldwise import models

searches = [
    models.MemeticPUNNClassifier(),
    models.EPUNNClassifier(max_generations=30),
    models.RetrainedMLPClassifier(hidden_sizes=(5, 5)),
    models.GeneticMLPClassifier(hidden_sizes=(5, 5), n_generations=50),
]
for X, y in (load_iris(return_X_y=True), load_wine(return_X_y=True)):
    for model in searches:
        for seed in range(4):
            probabilities = model.set_params(random_state=seed).fit(X, y).predict_proba(X)
            print(type(model).__name__, hashlib.sha256(probabilities.tobytes()).hexdigest())
"""


def test_kernels_just_compiled_and_kernels_from_the_cache_agree_to_the_last_bit(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    compiled, cached = (subprocess.check_output([sys.executable, "-c", FITS], env=environment, text=True) for _ in "12")
    assert list(tmp_path.rglob("*.nbc"))
    assert len(compiled.splitlines()) == 32
    assert compiled.splitlines() == cached.splitlines()
