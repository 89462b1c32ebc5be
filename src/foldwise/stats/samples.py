"""Independent seeded runs on one split: Mann-Whitney, Kolmogorov-Smirnov and Welch tests."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from foldwise.stats.adjustment import adjust
from foldwise.stats.verdicts import DECIMALS


class SampleTests(NamedTuple):
    superiority: float
    """The chance that a run of the first sample beats one of the second; a tie counts half."""
    mann_whitney: float
    kolmogorov_smirnov: float
    welch: float


def two_samples(first: np.ndarray, second: np.ndarray, higher_is_better: bool = True) -> SampleTests:
    """Two-sided p-values. NaN is a failed run: the worst for the rank tests, while Welch's test then gives 1."""
    sign = 1 if higher_is_better else -1
    first, second = (np.where(np.isnan(runs), -np.inf, sign * runs).round(DECIMALS) for runs in (first, second))
    if len(np.unique(np.concatenate([first, second]))) == 1:
        return SampleTests(0.5, 1.0, 1.0, 1.0)
    ranked = stats.mannwhitneyu(first, second)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # says that it fell back on the asymptote
        distance = stats.ks_2samp(first, second)
    superiority = float(ranked.statistic) / (len(first) * len(second))
    return SampleTests(superiority, float(ranked.pvalue), float(distance.pvalue), _welch(first, second))


def _welch(first: np.ndarray, second: np.ndarray) -> float:
    if min(len(first), len(second)) < 2 or np.isinf(first).any() or np.isinf(second).any():
        return 1.0
    if np.ptp(first) == np.ptp(second) == 0:
        return 0.0
    summaries = [value for runs in (first, second) for value in (runs.mean(), runs.std(ddof=1), len(runs))]
    return float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)


def holm_adjusted(family: Sequence[SampleTests]) -> list[SampleTests]:
    """Each of the three tests is adjusted over the family on its own."""
    superiority, *pvalues = zip(*family, strict=True)
    return [SampleTests(*row) for row in zip(superiority, *map(adjust, pvalues), strict=True)]


def smallest_pvalue(first_runs: int, second_runs: int) -> float:
    """Of an exact rank test on two samples that do not overlap."""
    return float(2 / special.comb(first_runs + second_runs, first_runs))
