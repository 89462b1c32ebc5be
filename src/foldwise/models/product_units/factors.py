"""The bases that the memetic network raises to powers: a centred form of each column, and a bell curve over it."""

import numpy as np

from foldwise.models.encoding import NumericEncoder
from foldwise.models.product_units.formula import shifted
from foldwise.models.table import Table

MARGINS = (1.0, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4)
"""Where a column's zero may lie, in ranges below its least value. A nearer zero pulls a long right tail in more."""
MILD_SKEW = 1.0
BELL_SHARPNESS = 0.35


class Factors:
    """Gives ln(u) for every column that varies, with mean 0 and deviation 1, then ln(v) for those of over two values.

    u is a power of the shifted column, and v = exp(-BELL_SHARPNESS * ln(u)^2). Powers of u alone only rise or fall;
    with v, a product can peak anywhere.
    """

    def __init__(self, train: Table) -> None:
        self.encoder = NumericEncoder(train, scale=None)
        values = self.encoder(train).values
        low, high = _inner_range(values)
        self.kept = np.flatnonzero(high - low > 1e-12 * np.abs(low))
        self.low, self.high = low[self.kept], high[self.kept]
        unit = self._unit(values)
        self.graded = np.count_nonzero((unit > 0) & (unit < 1), axis=0) > 0
        self.margin = _margins(unit, np.flatnonzero(self.graded))
        logs = np.log(unit + self.margin)
        # Two values lie 2 apart however rare one is: standardising would let a few rows outweigh the penalty.
        self.centre, self.spread = logs.mean(axis=0), np.where(self.graded, logs.std(axis=0), np.log(2) / 2)

    def __call__(self, table: Table) -> np.ndarray:
        logs = (np.log(self._unit(self.encoder(table).values) + self.margin) - self.centre) / self.spread
        return np.hstack([logs, -BELL_SHARPNESS * logs[:, self.graded] ** 2])

    def peak_at(self, logs: np.ndarray, sharpness: np.ndarray) -> np.ndarray:
        """The exponents of a product that peaks at a row, and falls off as fast as given along each column."""
        return np.concatenate([sharpness * logs, sharpness[self.graded] / (2 * BELL_SHARPNESS)])

    @property
    def symbols(self) -> list[str]:
        return [f"u{i + 1}" for i in self.kept] + [f"v{i + 1}" for i in self.kept[self.graded]]

    @property
    def definitions(self) -> list[str]:
        """What each of `symbols` stands for."""
        powers, bells = [], []
        for i, position in enumerate(self.kept):
            name, width = self.encoder.one_hot.columns[position].name, self.high[i] - self.low[i]
            base = f"{shifted(name, self.low[i] - self.margin[i] * width)} / {width * np.exp(self.centre[i]):.6g}"
            limits = f"with [{name}] kept within {self.low[i]:.12g} to {self.high[i]:.12g}"
            powers.append(f"({base})^{1 / self.spread[i]:.6g}, {limits}")
            bells += [f"exp(-{BELL_SHARPNESS} * ln(u{position + 1})^2)"] * int(self.graded[i])
        return powers + bells

    def with_dependencies(self, used: np.ndarray) -> np.ndarray:
        """A mask over `symbols` that also holds the u of every v in it."""
        needed = used.copy()
        needed[np.flatnonzero(self.graded)] |= used[len(self.kept) :]
        return needed

    def _unit(self, values: np.ndarray) -> np.ndarray:
        return (values[:, self.kept].clip(self.low, self.high) - self.low) / (self.high - self.low)


def _inner_range(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's range, without outliers so far off that they would squeeze all other rows together."""
    ordered, tail = np.sort(values, axis=0), len(values) // 100
    low, high = ordered[tail], ordered[-1 - tail]
    reach = np.where(high > low, high - low, np.inf)
    return np.maximum(ordered[0], low - reach), np.minimum(ordered[-1], high + reach)


def _margins(unit: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """For these columns, the widest margin that leaves the logarithms only a mild skew."""
    margins = np.ones(unit.shape[1])
    for margin in MARGINS:
        margins[columns] = margin
        logs = np.log(unit[:, columns] + margin)
        logs -= logs.mean(axis=0)
        squares = logs * logs
        columns = columns[(squares * logs).mean(axis=0) > MILD_SKEW * squares.mean(axis=0) ** 1.5]
        if not len(columns):
            break
    return margins
