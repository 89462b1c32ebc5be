"""Finding, before any work, the models that cannot even be built."""

from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator, ClusterMixin, RegressorMixin

from foldwise.data.estimators import build, import_from, reason_of
from foldwise.study.model_entries import import_paths, with_params
from foldwise.study.models import BUILT_IN_STEPS


def model_mistakes(models: list[dict[str, Any]], folder: Path) -> list[tuple[str, str]]:
    import_from(folder, list(import_paths(models)))
    mistakes = []
    for model in models:
        tuned = [with_params(model, {name: value}) for name, values in model["tune"].items() for value in values]
        entries = [("", entry, ["fit", "predict"]) for entry in tuned or [model]]
        entries += [
            (".preprocess", step, []) for step in model["preprocess"] if step["estimator"] not in BUILT_IN_STEPS
        ]
        for key, entry, methods in entries:
            if fault := _fault(entry, methods):
                mistakes.append((f"models.{model['name']}{key}", fault))
    return list(dict.fromkeys(mistakes))


def _fault(entry: dict[str, Any], methods: list[str]) -> str:
    try:
        estimator = build(entry, seed=0)
        if isinstance(estimator, BaseEstimator) and getattr(estimator, "_parameter_constraints", None):
            estimator._validate_params()
        if isinstance(estimator, RegressorMixin | ClusterMixin) and methods:
            return f"{entry['estimator']} is not a classifier"
    except (Exception, SystemExit) as error:
        return reason_of(error)
    if not methods and not hasattr(estimator, "transform") and not hasattr(estimator, "fit_resample"):
        return f"{entry['estimator']} has neither transform nor fit_resample"
    return next((f"{entry['estimator']} has no method {name}" for name in methods if not hasattr(estimator, name)), "")
