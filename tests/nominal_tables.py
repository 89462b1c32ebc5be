"""Small random tables of nominal columns."""

import numpy as np

from foldwise.models.table import Column, Table


def nominal(codes, n_levels=3):
    columns = tuple(Column(f"c{position}", tuple(range(n_levels))) for position in range(np.shape(codes)[1]))
    return Table(np.array(codes, float), columns)


def noisy_classes(n_classes, rows=300, columns=6, seed=0, missing=0.0):
    """Each class has a pattern of three-level cells, about half of which are drawn again at random."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.append(np.arange(n_classes), random.integers(n_classes, size=rows - n_classes)))
    patterns, noise = random.integers(3, size=(n_classes, columns)), random.integers(3, size=(rows, columns))
    codes = np.where(random.random(noise.shape) < 0.55, noise, patterns[y])
    return nominal(np.where(random.random(noise.shape) < missing, np.nan, codes)), y
