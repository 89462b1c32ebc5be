"""Every metric, for all the folds of a fit at once. NaN marks a fold on which a metric is undefined."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

SMALLEST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class Ranking:
    """Rows by fold and then by falling score. `ties` is where each run of equal scores starts, `folds` its fold."""

    order: np.ndarray
    ties: np.ndarray
    folds: np.ndarray

    def per_tie(self, weights: np.ndarray) -> np.ndarray:
        return np.add.reduceat(weights[self.order].astype(np.float64), self.ties)

    def running(self, per_tie: np.ndarray) -> np.ndarray:
        """The sum over this and all higher scores of the same fold."""
        total = np.cumsum(per_tie)
        return total - (total - per_tie)[np.searchsorted(self.folds, self.folds)]


@dataclass(frozen=True)
class Predictions:
    """The rows of several folds, laid end to end. `fold` counts from 0, and classes are positions."""

    fold: np.ndarray
    actual: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray
    outputs: np.ndarray
    """What the squared error is taken of: a network's raw outputs, otherwise the probabilities."""
    positive: int | None

    @cached_property
    def n_folds(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def n_classes(self) -> int:
        return self.probabilities.shape[1]

    def _counts(self, classes: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        cells = np.bincount(self.fold * self.n_classes + classes, weights, self.n_folds * self.n_classes)
        return cells.reshape(self.n_folds, self.n_classes).astype(np.float64)

    @cached_property
    def support(self) -> np.ndarray:
        return self._counts(self.actual)

    @cached_property
    def called(self) -> np.ndarray:
        return self._counts(self.predicted)

    @cached_property
    def hits(self) -> np.ndarray:
        return self._counts(self.actual, self.actual == self.predicted)

    @cached_property
    def rows(self) -> np.ndarray:
        return self.support.sum(axis=1)

    @cached_property
    def n_present(self) -> np.ndarray:
        return (self.support > 0).sum(axis=1)

    @property
    def recall(self) -> np.ndarray:
        return self.hits / self.support

    @property
    def scored_classes(self) -> list[int]:
        return np.unique(self.actual).tolist() if self.positive is None else [self.positive]

    def macro(self, per_class: np.ndarray) -> np.ndarray:
        """The mean over the classes in each fold; undefined if there is only one."""
        return self.if_mixed(per_class.sum(axis=1, where=self.support > 0) / self.n_present)

    def focus(self, per_class: np.ndarray) -> np.ndarray:
        """The positive class's value, or with more than two classes the macro mean."""
        return self.macro(per_class) if self.positive is None else per_class[:, self.positive]

    def if_mixed(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.n_present > 1, values, np.nan)

    def mean(self, per_row: np.ndarray) -> np.ndarray:
        return np.bincount(self.fold, per_row) / self.rows

    def squared_error(self, values: np.ndarray) -> np.ndarray:
        errors = values.copy()
        errors[np.arange(len(errors)), self.actual] -= 1
        return self.mean(np.square(errors).sum(axis=1))

    def ranking(self, column: int) -> Ranking:
        order = np.lexsort((-self.probabilities[:, column], self.fold))
        scores, folds = self.probabilities[order, column], self.fold[order]
        ties = np.flatnonzero(np.r_[True, (np.diff(scores) != 0) | (np.diff(folds) != 0)])
        return Ranking(order, ties, folds[ties])


def _auc(p: Predictions) -> np.ndarray:
    """Hand and Till's mean over pairs of classes, as one pass per class in which every class weighs the same."""
    weights, per_class = 1 / p.support[p.fold, p.actual], np.zeros_like(p.support)
    for column in p.scored_classes:
        ranking = p.ranking(column)
        own, others = ranking.per_tie(weights * (p.actual == column)), ranking.per_tie(weights * (p.actual != column))
        per_class[:, column] = np.bincount(ranking.folds, others * (ranking.running(own) - own / 2)) / (p.n_present - 1)
    return p.if_mixed(p.focus(per_class))


def _average_precision(p: Predictions) -> np.ndarray:
    per_class = np.zeros_like(p.support)
    for column in p.scored_classes:
        ranking = p.ranking(column)
        own = ranking.per_tie(p.actual == column)
        precision = ranking.running(own) / ranking.running(ranking.per_tie(np.ones(len(p.actual))))
        per_class[:, column] = np.bincount(ranking.folds, own * precision) / p.support[:, column]
    return p.if_mixed(p.focus(per_class))


def _auc_legacy(p: Predictions) -> np.ndarray:
    mean_recall = p.recall.sum(axis=1, where=p.support > 0) / p.n_present
    return mean_recall * p.n_present * (p.n_present - 1) / (p.n_classes * (p.n_classes - 1))


def _beyond_chance(p: Predictions) -> np.ndarray:
    return p.hits.sum(axis=1) * p.rows - (p.support * p.called).sum(axis=1)


def _kappa(p: Predictions) -> np.ndarray:
    return p.if_mixed(_beyond_chance(p) / (p.rows**2 - (p.support * p.called).sum(axis=1)))


def _mcc(p: Predictions) -> np.ndarray:
    spread = np.sqrt((p.rows**2 - (p.called**2).sum(axis=1)) * (p.rows**2 - (p.support**2).sum(axis=1)))
    return p.if_mixed(np.where(spread > 0, _beyond_chance(p) / spread, 0.0))


def _specificity(p: Predictions) -> np.ndarray:
    return p.focus(1 - (p.called - p.hits) / (p.rows[:, None] - p.support))


def _log_loss(p: Predictions) -> np.ndarray:
    return p.mean(-np.log(p.probabilities[np.arange(len(p.actual)), p.actual].clip(SMALLEST_PROBABILITY)))


FORMULAS: dict[str, Callable[[Predictions], np.ndarray]] = {
    "accuracy": lambda p: p.hits.sum(axis=1) / p.rows,
    "balanced_accuracy": lambda p: p.macro(p.recall),
    "auc": _auc,
    "auc_legacy": _auc_legacy,
    "average_precision": _average_precision,
    "macro_f1": lambda p: p.macro(2 * p.hits / (p.support + p.called)),
    "kappa": _kappa,
    "mcc": _mcc,
    "g_mean": lambda p: np.exp(p.macro(np.log(p.recall))),
    "sensitivity": lambda p: p.focus(p.recall),
    "specificity": _specificity,
    "log_loss": _log_loss,
    "brier": lambda p: p.squared_error(p.probabilities) / (1 if p.positive is None else 2),
    "mse": lambda p: p.squared_error(p.outputs) / p.n_classes,
}


def score(metric: str, predictions: Predictions) -> np.ndarray:
    """One value per fold, rounded so that the order of a sum never shows."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return FORMULAS[metric](predictions).round(10) + 0.0


def mean_roc(p: Predictions, grid: np.ndarray) -> np.ndarray | None:
    """The true positive rate at each false positive rate, averaged over the folds that hold both classes."""
    if p.positive is None or not (p.n_present > 1).any():
        return None
    ranking = p.ranking(p.positive)
    true, false = (ranking.running(ranking.per_tie(rows)) for rows in (p.actual == p.positive, p.actual != p.positive))
    curves = []
    for fold in np.flatnonzero(p.n_present > 1):
        own = slice(*np.searchsorted(ranking.folds, [fold, fold + 1]))
        curves.append(
            np.interp(grid, np.append(0, false[own] / false[own][-1]), np.append(0, true[own] / true[own][-1]))
        )
    return np.mean(curves, axis=0).clip(0, 1)
