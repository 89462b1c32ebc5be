"""Turning a table with nominal columns and missing cells into plain numbers, with statistics of the training rows."""

import numpy as np

from foldwise.models.table import Column, Table


def _known_means(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Of each column, or 0 if it is empty. A masked sum takes several times as long as a plain one."""
    if known.all():
        return values.sum(axis=0) / max(len(values), 1)
    return values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)


class Imputer:
    """Fills a missing cell with the training mean, or the commonest level. An empty column gets 0."""

    def __init__(self, train: Table) -> None:
        known = ~np.isnan(train.values)
        self.fill = _known_means(train.values, known)
        for position in np.flatnonzero(train.n_levels):
            codes = train.values[known[:, position], position].astype(np.intp)
            self.fill[position] = np.bincount(codes, minlength=1).argmax()

    def __call__(self, table: Table) -> Table:
        missing = np.isnan(table.values)
        return Table(np.where(missing, self.fill, table.values), table.columns) if missing.any() else table


class OneHot:
    """One indicator per level, or a single one for the first of two levels. A missing cell sets none."""

    def __init__(self, train: Table) -> None:
        columns, source, level = [], [], []
        for position, (name, levels) in enumerate(train.columns):
            shown = [None] if levels is None else levels[:1] if len(levels) == 2 else levels
            for code, value in enumerate(shown):
                columns.append(Column(name if levels is None else f"{name}={value}"))
                source.append(position)
                level.append(-1 if levels is None else code)
        self.columns, self.source, self.level = tuple(columns), np.array(source), np.array(level)

    def __call__(self, table: Table) -> Table:
        if not table.n_levels.any():
            return table
        values = table.values[:, self.source]
        return Table(np.where(self.level < 0, values, values == self.level), self.columns)


class Scaler:
    """Maps each numeric column to (x - offset) / spread. A constant column is not divided."""

    def __init__(self, train: Table, offset: np.ndarray, spread: np.ndarray) -> None:
        numeric = train.n_levels == 0
        self.offset = np.where(numeric, np.nan_to_num(offset), 0.0)
        self.spread = np.where(numeric & (spread > 1e-12 * np.abs(self.offset)), spread, 1.0)

    @classmethod
    def standard(cls, train: Table) -> "Scaler":
        """To zero mean and unit deviation."""
        known = ~np.isnan(train.values)
        mean = _known_means(train.values, known)
        return cls(train, mean, np.sqrt(_known_means(np.square(train.values - mean), known)))

    @classmethod
    def min_max(cls, train: Table) -> "Scaler":
        """To [0, 1] on the training rows."""
        low = np.fmin.reduce(train.values, axis=0)
        return cls(train, low, np.fmax.reduce(train.values, axis=0) - low)

    @classmethod
    def max_abs(cls, train: Table) -> "Scaler":
        """To [-1, 1] on the training rows, without a shift."""
        return cls(train, np.zeros(len(train.columns)), np.fmax.reduce(np.abs(train.values), axis=0))

    def __call__(self, table: Table) -> Table:
        values = table.values - self.offset
        values /= self.spread
        return Table(values, table.columns)


class NumericEncoder:
    """Imputes, then one-hot encodes, then scales ("standard", "min_max", "max_abs" or None)."""

    def __init__(self, train: Table, scale: str | None = "standard") -> None:
        self.impute, self.one_hot = Imputer(train), OneHot(train)
        self.scale: Scaler | None = getattr(Scaler, scale)(self.one_hot(self.impute(train))) if scale else None

    def __call__(self, table: Table) -> Table:
        encoded = self.one_hot(self.impute(table))
        return self.scale(encoded) if self.scale else encoded
