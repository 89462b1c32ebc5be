"""The preprocess stage: a list of steps, each fitted on the training rows of a fold."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from foldwise.data.dataset import Fold
from foldwise.data.estimators import (
    build,
    class_labels,
    class_positions,
    features_for,
    import_from,
    labels_for,
    reason_of,
)
from foldwise.data.folds import FoldSource
from foldwise.data.store import FailedFold, write_folds
from foldwise.models.base import Labels
from foldwise.models.encoding import Imputer, OneHot, Scaler
from foldwise.models.table import Column, Table
from foldwise.study.jobs import seed_from
from foldwise.study.model_entries import import_paths


def _ordinal(train: Table) -> Callable[[Table], Table]:
    columns = tuple(Column(name) for name in train.names)
    return lambda table: Table(table.values, columns)


TRANSFORMS: dict[str, Callable[[Table], Callable[[Table], Table]]] = {
    "impute": Imputer,
    "one-hot": OneHot,
    "ordinal": _ordinal,
    "standardise": Scaler.standard,
    "min-max": Scaler.min_max,
    "max-abs": Scaler.max_abs,
}


def preprocess(
    output: Path,
    data: Path,
    folds: Path,
    seed: int,
    steps: list[dict[str, Any]],
    repeats: int,
    folder: Path,
    stored: Path | None = None,
) -> None:
    source = FoldSource(data, folds, stored)
    classes = class_labels(source.data.classes)
    import_from(folder, list(import_paths(steps)))

    def prepared(fold: Fold | FailedFold) -> Fold | FailedFold:
        if isinstance(fold, FailedFold):
            return fold
        try:
            with warnings.catch_warnings(action="ignore"):
                return apply_steps(fold, steps, classes, seed)
        except (MemoryError, OSError):
            raise  # the machine's fault, so not a result to keep
        except Exception as error:
            return FailedFold(fold.repeat, fold.fold, f"preprocessing failed: {reason_of(error)}")

    write_folds(output, map(prepared, source.first(repeats)), source.data)


def apply_steps(fold: Fold, steps: list[dict[str, Any]], classes: np.ndarray, seed: int) -> Fold:
    """Transformers change both parts of the fold; samplers and row deletion change only the training rows."""
    for position, step in enumerate(steps):
        name = step["estimator"]
        if name in TRANSFORMS:
            transform = TRANSFORMS[name](fold.train)
            fold = replace(fold, train=transform(fold.train), test=transform(fold.test))
        elif name == "drop-incomplete":
            fold = _keep(fold, np.flatnonzero(~np.isnan(fold.train.values).any(axis=1)))
        else:
            estimator = build(step, seed_from(seed, "preprocess", fold.repeat, fold.fold, position))
            X, y = features_for(estimator, fold.train, position == 0), labels_for(estimator, fold.labels, classes)
            if hasattr(estimator, "fit_resample"):
                fold = _resampled(fold, estimator, X, y, classes)
            else:
                train = _as_table(estimator.fit_transform(X, y))
                test = estimator.transform(features_for(estimator, fold.test, position == 0))
                fold = replace(fold, train=train, test=_as_table(test, train.columns))
    if (len(fold.train), len(fold.test)) != (len(fold.labels), len(fold.test_rows)):
        raise ValueError("a transformer changed the number of rows")
    if np.isinf(fold.train.values).any() or np.isinf(fold.test.values).any():
        raise ValueError("a step gave infinite values")
    return fold


def _keep(fold: Fold, rows: np.ndarray) -> Fold:
    if not len(rows):
        raise ValueError("no training row is left")
    return replace(fold, train=fold.train.take(rows), labels=fold.labels[rows], train_rows=fold.train_rows[rows])


def _resampled(fold: Fold, sampler: Any, X: Any, y: Any, classes: np.ndarray) -> Fold:
    X, y = sampler.fit_resample(X, y)
    train = _as_table(X, fold.train.columns)
    labels = y.codes if isinstance(y, Labels) else class_positions(y, classes)
    rows, originals = np.full(len(train), -1), len(fold.train)
    if hasattr(sampler, "sample_indices_"):
        rows = fold.train_rows[sampler.sample_indices_]
    elif np.array_equal(train.values[:originals], fold.train.values, equal_nan=True):
        rows[:originals] = fold.train_rows
    return replace(fold, train=train, labels=labels.astype(np.int64), train_rows=rows)


def _as_table(X: Any, columns: tuple[Column, ...] | None = None) -> Table:
    if isinstance(X, Table):
        return X
    if isinstance(X, pd.DataFrame):
        return Table.from_frame(X, columns)
    values = X.toarray() if sparse.issparse(X) else np.asarray(X)
    return Table(values, columns) if columns else Table.numeric(values)
