"""What every paired comparison of models gives: a verdict on each pair, and the groups that a diagram joins."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from foldwise.stats.adjustment import adjust

DECIMALS = 10
"""Scores and differences are rounded to this many places, so that rounding error breaks no tie."""


class Pair(NamedTuple):
    """A test of `model` against `other`. `statistic` is positive if `model` did better, and NaN if untested."""

    model: str
    other: str
    wins: int
    ties: int
    losses: int
    statistic: float
    pvalue: float
    adjusted: float
    significant: bool

    @property
    def tested(self) -> bool:
        return not np.isnan(self.statistic)

    @property
    def alike(self) -> bool:
        """Tested, and not found to differ."""
        return self.tested and not self.significant

    @property
    def verdict(self) -> str:
        if not self.tested:
            return "not tested"
        return ("better" if self.statistic > 0 else "worse") if self.significant else "not significant"

    def reversed(self) -> "Pair":
        return self._replace(
            model=self.other, other=self.model, wins=self.losses, losses=self.wins, statistic=-self.statistic
        )


class Effect(NamedTuple):
    """One model's score minus another's, its interval, and the chances that the first is better, as good or worse."""

    difference: float
    low: float
    high: float
    better: float
    equivalent: float
    worse: float


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Verdicts(ABC):
    """`scores` has a column per model and a row per paired observation. NaN is a failure, and loses to any score."""

    scores: pd.DataFrame
    control: str | None
    higher_is_better: bool
    alpha: float
    rope: float

    @property
    @abstractmethod
    def average_ranks(self) -> pd.Series:
        """1 is best."""

    @property
    @abstractmethod
    def test_name(self) -> str: ...

    @property
    @abstractmethod
    def can_reject(self) -> bool:
        """False if no scores whatever could make a pair differ significantly in this design."""

    @abstractmethod
    def effect(self, model: str, other: str) -> Effect: ...

    @abstractmethod
    def _test(self, model: str, other: str) -> tuple[float, float]:
        """The statistic and the raw p-value."""

    @property
    def omnibus_rejects(self) -> bool:
        return True

    @property
    def diagram_is_of_control(self) -> bool:
        return False

    def _adjust(self, pvalues: list[float]) -> list[float]:
        return adjust(pvalues)

    @cached_property
    def _gains(self) -> dict[str, np.ndarray]:
        oriented = (self.scores if self.higher_is_better else -self.scores).round(DECIMALS).fillna(-np.inf)
        return dict(zip(self.scores.columns, oriented.to_numpy().T, strict=True))

    @cached_property
    def ranks(self) -> pd.DataFrame:
        ranks = stats.rankdata(-np.column_stack(list(self._gains.values())), axis=1)
        return pd.DataFrame(ranks, self.scores.index, self.scores.columns)

    def advantage(self, model: str, other: str) -> np.ndarray:
        """Positive where `model` did better; infinite where just one of the two failed."""
        first, second = self._gains[model], self._gains[other]
        return np.subtract(first, second, out=np.zeros(len(first)), where=first != second).round(DECIMALS)

    @cached_property
    def order(self) -> list[str]:
        """Best first. Equal ranks go by name, so that the order of the columns decides nothing."""
        ranks = self.average_ranks.to_dict()
        return sorted(ranks, key=lambda model: (ranks[model], str(model)))

    @property
    def leaders(self) -> list[str]:
        return [model for model in self.order if self.average_ranks[model] == self.average_ranks.min()]

    def _family(self, couples: list[tuple[str, str]]) -> list[Pair]:
        tests = [self._test(*couple) for couple in couples]
        family = []
        for couple, test, adjusted in zip(couples, tests, self._adjust([p for _, p in tests]), strict=True):
            signs = np.sign(self.advantage(*couple))
            wins, ties, losses = (int((signs == sign).sum()) for sign in (1, 0, -1))
            significant = self.omnibus_rejects and adjusted <= self.alpha
            family.append(Pair(*couple, wins, ties, losses, *test, adjusted, significant))
        return family

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every pair, adjusted as one family."""
        return self._family(list(combinations(self.order, 2)))

    @cached_property
    def versus_control(self) -> list[Pair]:
        """The control against each other model, adjusted as one family."""
        if self.control is None:
            return []
        return self._family([(self.control, other) for other in self.order if other != self.control])

    @property
    def family(self) -> list[Pair]:
        """The tests that answer the study's question."""
        return self.pairs if self.control is None else self.versus_control

    @property
    def family_size(self) -> int:
        k = self.scores.shape[1]
        return k * (k - 1) // 2 if self.control is None else k - 1

    def against(self, model: str) -> list[Pair]:
        """`model` against each other. Only the control, being named in advance, gets the smaller family."""
        if model == self.control:
            return self.versus_control
        return [pair if pair.model == model else pair.reversed() for pair in self.pairs if model in pair[:2]]

    @cached_property
    def cliques(self) -> list[list[str]]:
        """The bars of the diagram: the longest runs of neighbours in `order` with no significant difference."""
        if self.diagram_is_of_control:
            apart = {pair.other for pair in self.versus_control if pair.significant}
            joined = [model for model in self.order if model not in apart]
            return [joined] if len(joined) > 1 else []
        differing = {pair[:2] for pair in self.pairs if not pair.alike}
        runs, end = [], 0
        for start in range(len(self.order)):
            reached = end = max(end, start + 1)
            while end < len(self.order) and not any((m, self.order[end]) in differing for m in self.order[start:end]):
                end += 1
            if end > reached:
                runs.append(self.order[start:end])
        return runs

    @property
    def unjoined(self) -> list[Pair]:
        """Pairs that do not differ significantly although no bar joins them."""
        joined = {couple for clique in self.cliques for couple in combinations(clique, 2)}
        pairs = [] if self.diagram_is_of_control else self.pairs
        return [pair for pair in pairs if pair.alike and pair[:2] not in joined]
