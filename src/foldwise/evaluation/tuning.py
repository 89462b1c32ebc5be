"""Choosing parameters by cross-validation inside one training fold."""

from typing import Any

import numpy as np

from foldwise.data.dataset import Fold
from foldwise.data.estimators import build, class_labels, features_for, labels_for
from foldwise.data.folds import FoldSource, assign
from foldwise.data.preprocess import apply_steps
from foldwise.evaluation.metrics import Predictions, score
from foldwise.evaluation.prediction import answer
from foldwise.study.metrics import METRICS
from foldwise.study.model_entries import combinations, with_params


def tune(
    model: dict[str, Any],
    fold: Fold,
    source: FoldSource,
    seed: int,
    steps: list[dict[str, Any]],
    metric: str,
    folds: int,
) -> tuple[dict[str, Any], Fold]:
    """The point with the best mean inner score, the earlier on a tie; and the whole fold, preprocessed."""
    classes = class_labels(source.data.classes)
    groups = None if source.data.groups is None else source.data.groups[fold.train_rows]
    assignment = assign(fold.labels, groups, folds, None, np.random.default_rng(seed))
    points = list(combinations(dict(sorted(model["tune"].items()))))
    scores = np.empty((len(points), folds))
    for inner in range(folds):
        part = apply_steps(source.part_of(fold, assignment == inner), steps, classes, seed)
        actual = fold.labels[assignment == inner]
        for position, point in enumerate(points):
            estimator = build(with_params(model, point), seed)
            estimator.fit(features_for(estimator, part.train, not steps), labels_for(estimator, part.labels, classes))
            predicted, probabilities, outputs = answer(
                estimator, features_for(estimator, part.test, not steps), classes
            )
            outputs = outputs if outputs.size else probabilities
            predictions = Predictions(
                np.zeros_like(actual), actual, predicted, probabilities, outputs, source.data.positive
            )
            scores[position, inner] = score(metric, predictions)[0]
    defined = ~np.isnan(scores).any(axis=0)
    if not defined.any():
        raise ValueError(f"{metric} is undefined on every inner fold, so nothing can be tuned")
    means = scores[:, defined].mean(axis=1).round(10)
    best = means.argmax() if METRICS[metric].higher_is_better else means.argmin()
    return points[best], apply_steps(fold, steps, classes, seed)
