"""Rotation Forest's block-diagonal maps, fitted in batches."""

import math
from typing import NamedTuple

import numpy as np

from foldwise.models.base import Labels
from foldwise.models.counting.lean import lean_helper, lean_kernel
from foldwise.models.ensembles.committee import in_order
from foldwise.models.ensembles.components import independent_axes
from foldwise.models.table import Table

BOOTSTRAP_SHARE = 0.75
BATCH_CELLS = 1 << 19


class Rotation(NamedTuple):
    """Maps each group of columns by its own small matrix."""

    groups: np.ndarray
    """Group by place. A smaller last group is filled up with -1."""
    axes: np.ndarray
    """Group by new column by place."""
    unconverged: int

    def __call__(self, table: Table) -> Table:
        rotated = np.empty_like(table.values)
        _rotate(table.values, self.groups, self.axes, rotated)
        return Table(rotated, table.columns)


class RotationFitter(NamedTuple):
    table: Table
    labels: Labels
    group_size: int
    projection: str = "pca"
    resample: bool = True
    """Whether each group learns from a bootstrap of a random set of classes, or from all its member's rows."""

    def rotations(self, subsets: np.ndarray, random: np.random.Generator, n_jobs: int | None) -> list[Rotation]:
        """One rotation for each mask of rows."""
        step = max(1, BATCH_CELLS // self.table.values.size)
        batches = [subsets[start : start + step] for start in range(0, len(subsets), step)]
        jobs = zip(batches, random.spawn(len(batches)), strict=True)
        return [one for batch in in_order(lambda job: self._batch(*job), jobs, n_jobs, "threads") for one in batch]

    def _batch(self, subsets: np.ndarray, random: np.random.Generator) -> list[Rotation]:
        groups = _random_groups(len(subsets), len(self.table.columns), self.group_size, random)
        blocks = groups.reshape(-1, groups.shape[2])
        samples, counts = self._samples(subsets, blocks, random)
        covariances = samples @ samples.mT / counts[:, None, None]
        # A negative variance keeps the filling of a last group apart from constant columns, and sorts it last.
        covariances -= (blocks < 0)[..., None] * np.eye(blocks.shape[1])
        variances, vectors = np.linalg.eigh(covariances)
        axes, converged = vectors.mT[:, ::-1], np.ones(len(blocks), bool)
        if self.projection == "ica":
            axes, converged = independent_axes(samples, counts, variances[:, ::-1], axes, random)
        unconverged = (~converged).reshape(len(subsets), -1).sum(axis=1).tolist()
        return list(map(Rotation, groups, axes.copy().reshape(*groups.shape, -1), unconverged))

    def _samples(
        self, subsets: np.ndarray, blocks: np.ndarray, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each block's centred cells, as block by place by row with zeros at the end, and its number of rows."""
        n_rows, codes = len(self.table), np.array(self.labels.codes)
        width = math.ceil(BOOTSTRAP_SHARE * n_rows) if self.resample else n_rows
        if self.resample:
            classes, draws = _random_classes(len(blocks), self.labels, random), random.random((len(blocks), width))
        else:
            classes, draws = np.ones((len(blocks), self.labels.n_classes), bool), np.empty((len(blocks), 0))
        samples, counts = np.zeros((*blocks.shape, width)), np.empty(len(blocks), np.int64)
        spare = np.empty((2, n_rows), np.int64)
        _draw_samples(self.table.values, codes, subsets, blocks, classes, draws, spare, samples, counts)
        return samples, counts


def _random_groups(n_members: int, n_columns: int, group_size: int, random: np.random.Generator) -> np.ndarray:
    size = min(group_size, n_columns)
    groups = np.full((n_members, math.ceil(n_columns / size) * size), -1)
    groups[:, :n_columns] = random.random((n_members, n_columns)).argsort(axis=1)
    return groups.reshape(n_members, -1, size)


def _random_classes(n_sets: int, labels: Labels, random: np.random.Generator) -> np.ndarray:
    """Masks of classes, each drawn evenly from the sets that have some rows."""
    present = np.bincount(labels.codes, minlength=labels.n_classes) > 0
    chosen = np.empty((0, labels.n_classes), bool)
    while len(chosen) < n_sets:
        drawn = present & (random.random((2 * n_sets, labels.n_classes)) < 0.5)
        chosen = np.concatenate([chosen, drawn[drawn.any(axis=1)]])
    return chosen[:n_sets]


@lean_kernel
def _draw_samples(
    values: np.ndarray,
    codes: np.ndarray,
    subsets: np.ndarray,
    blocks: np.ndarray,
    classes: np.ndarray,
    draws: np.ndarray,
    spare: np.ndarray,
    samples: np.ndarray,
    counts: np.ndarray,
) -> None:
    for block in range(len(blocks)):
        rows = _eligible_rows(subsets[block * len(subsets) // len(blocks)], codes, classes[block], spare[0])
        if draws.shape[1]:
            rows = _bootstrap(rows, draws[block], spare[1])
        counts[block] = len(rows)
        for place in range(blocks.shape[1]):
            if blocks[block, place] >= 0:
                _gather_centred(values, rows, blocks[block, place], samples[block, place])


@lean_helper
def _eligible_rows(kept: np.ndarray, codes: np.ndarray, classes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    count = 0
    for row in range(len(codes)):
        rows[count] = row
        count += kept[row] & classes[codes[row]]
    return rows[:count]


@lean_helper
def _bootstrap(pool: np.ndarray, draws: np.ndarray, rows: np.ndarray) -> np.ndarray:
    count = math.ceil(BOOTSTRAP_SHARE * len(pool))
    for position in range(count):
        rows[position] = pool[int(draws[position] * len(pool))]
    return rows[:count]


@lean_helper
def _gather_centred(values: np.ndarray, rows: np.ndarray, column: int, cells: np.ndarray) -> None:
    total = 0.0
    for position in range(len(rows)):
        cells[position] = values[rows[position], column]
        total += cells[position]
    for position in range(len(rows)):
        cells[position] -= total / len(rows)


@lean_kernel
def _rotate(values: np.ndarray, groups: np.ndarray, axes: np.ndarray, rotated: np.ndarray) -> None:
    size, n_columns = groups.shape[1], values.shape[1]
    for row in range(len(values)):
        for group in range(len(groups)):
            width = min(size, n_columns - group * size)
            for axis in range(width):
                total = 0.0
                for place in range(width):
                    total += axes[group, axis, place] * values[row, np.uint64(groups[group, place])]
                rotated[row, np.uint64(group * size + axis)] = total
