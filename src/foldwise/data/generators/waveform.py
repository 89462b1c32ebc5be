"""Noisy mixtures of two of three triangular waves (Breiman, Friedman, Olshen and Stone, 1984)."""

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset

WAVES = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[7], [15], [11]])), 0)
WAVES_OF_CLASS = np.array([[0, 1], [0, 2], [1, 2]])


def waveform(rows: int, irrelevant: int, seed: int) -> Dataset:
    random = np.random.default_rng(seed)
    classes = random.integers(len(WAVES_OF_CLASS), size=rows)
    first, second = WAVES[WAVES_OF_CLASS[classes].T]
    share = random.random((rows, 1))
    signal = share * first + (1 - share) * second + random.standard_normal(first.shape)
    values = np.hstack([signal, random.standard_normal((rows, irrelevant))])
    X = pd.DataFrame(values, columns=[f"x{number + 1}" for number in range(values.shape[1])])
    y = pd.Series(pd.Categorical.from_codes(classes, ["0", "1", "2"]), name="wave")
    return Dataset(X, y, declares_levels=True, notices=("Generated: two of three waves, mixed, with normal noise.",))
