"""Fitting one model on one fold, into rows of the fit table."""

import json
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from foldwise.data.dataset import Fold
from foldwise.data.estimators import build, class_labels, features_for, labels_for, reason_of
from foldwise.data.folds import FoldSource
from foldwise.evaluation.journal import FitKey, Rows, Stopwatch
from foldwise.evaluation.prediction import answer, model_size
from foldwise.names import imported
from foldwise.study.jobs import seed_from
from foldwise.study.model_entries import with_params
from foldwise.study.models import TUNER

MAX_DESCRIPTION = 20_000


@dataclass(frozen=True)
class Fitter:
    source: FoldSource
    model: dict[str, Any]
    seed: int
    score_training: bool
    as_frame: bool
    tuning: dict[str, Any] | None
    starts: dict[FitKey, str] | None
    stopwatch: Stopwatch

    @cached_property
    def classes(self) -> np.ndarray:
        return class_labels(self.source.data.classes)

    def fit(self, fold: Fold, key: FitKey) -> Rows:
        """A row per scored part, or a single row that says why there is none."""
        try:
            with warnings.catch_warnings(record=True) as raised:
                warnings.simplefilter("always", UserWarning)
                rows = self._fit(fold, key)
        except (MemoryError, OSError) as error:
            return self.failure(key, "crashed", reason_of(error))
        except (Exception, SystemExit) as error:
            return self.failure(key, "error", reason_of(error))
        rows[0]["reason"] = reason_of(raised[0].message) if raised else ""  # type: ignore[arg-type]
        return rows

    def failure(self, key: FitKey, status: str, reason: str) -> Rows:
        return [self._row(key, status=status, reason=reason)]

    def _row(self, key: FitKey, **known: Any) -> dict[str, Any]:
        return {
            **dict(zip(("repeat", "fold", "run"), key, strict=True)),
            "part": "test",
            "status": "ok",
            "seed": seed_from(self.seed, "fit", *key),
            "n_classes": len(self.classes),
            "has_probabilities": True,
            **dict.fromkeys(("fit_s", "predict_s", "size"), np.nan),
            **dict.fromkeys(("reason", "chosen", "description", "start"), ""),
            **dict.fromkeys(("rows", "predicted"), np.empty(0, np.int32)),
            **dict.fromkeys(("probabilities", "outputs"), np.empty(0)),
            **known,
        }

    def _fit(self, fold: Fold, key: FitKey) -> Rows:
        seed, clock = seed_from(self.seed, "fit", *key), self.stopwatch.now
        estimator, chosen = build(self.model, seed), {}
        options = self._start(key)
        with self.stopwatch.timed():
            began = clock()
            if self.tuning:
                chosen, fold = imported(TUNER)(self.model, fold, self.source, seed, **self.tuning)
                estimator = build(with_params(self.model, chosen), seed)
            X, y = features_for(estimator, fold.train, self.as_frame), labels_for(estimator, fold.labels, self.classes)
            estimator.fit(X, y, **options)
            fitted = clock()
            test = self._scored(estimator, key, "test", fold.test, fold.test_rows)
            test |= {"fit_s": fitted - began, "predict_s": clock() - fitted, "size": model_size(estimator)}
            test |= {
                "chosen": json.dumps(chosen) if chosen else "",
                "has_probabilities": hasattr(estimator, "predict_proba"),
            }
            if key == (0, 0, 0) and hasattr(estimator, "describe"):
                test["description"] = str(estimator.describe())[:MAX_DESCRIPTION]
            if hasattr(estimator, "export_start"):
                test["start"] = json.dumps(estimator.export_start())
            return [test, *self._training_parts(estimator, key, fold)]

    def _start(self, key: FitKey) -> dict[str, Any]:
        if self.starts is None:
            return {}
        start = self.starts.get(key, self.starts.get((*key[:2], 0)))
        if not start:
            raise ValueError("its starting model failed on this fold, or has no export_start()")
        return {"start": json.loads(start)}

    def _training_parts(self, estimator: Any, key: FitKey, fold: Fold) -> Rows:
        if not self.score_training:
            return []
        rows = []
        for part, positions in {"train": np.arange(len(fold.train)), **getattr(estimator, "parts_", {})}.items():
            real = positions[fold.train_rows[positions] >= 0]
            if len(real):
                rows.append(self._scored(estimator, key, part, fold.train.take(real), fold.train_rows[real]))
        return rows

    def _scored(self, estimator: Any, key: FitKey, part: str, table: Any, rows: np.ndarray) -> dict[str, Any]:
        predicted, probabilities, outputs = answer(
            estimator, features_for(estimator, table, self.as_frame), self.classes
        )
        arrays = {"probabilities": probabilities.ravel(), "outputs": outputs.ravel()}
        return self._row(key, part=part, rows=rows.astype(np.int32), predicted=predicted.astype(np.int32), **arrays)
