"""Building estimators from a study's entries, and handing them data in the form that they expect."""

import inspect
import random
import re
import sys
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.models.base import Labels
from foldwise.models.sources import PACKAGE, sources_of
from foldwise.models.table import Table
from foldwise.names import imported
from foldwise.study.spec import suggestion

WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}")
_study_folder: list[Path] = []


def import_from(folder: Path, names: list[str]) -> None:
    """Let this process import the modules beside a study file, and forget those of the study before it."""
    if _study_folder != [folder]:
        for previous in _study_folder:
            _forget(previous)
        _study_folder[:] = [folder]
        sys.path.insert(0, str(folder))
    for module, path in (item for name in names for item in sources_of(name, folder).files.items()):
        # Python trusts bytecode whose source has the same size and second, so it can miss a quick edit.
        if module not in sys.modules and path.suffix == ".py" and not path.is_relative_to(PACKAGE):
            with suppress(OSError):
                Path(cache_from_source(str(path))).unlink()


def _forget(folder: Path) -> None:
    sys.path.remove(str(folder))
    for name in [name for name, module in list(sys.modules.items()) if _lies_directly_in(folder, name, module)]:
        del sys.modules[name]


def _lies_directly_in(folder: Path, name: str, module: Any) -> bool:
    top = folder / name.partition(".")[0]
    places = [
        str(getattr(module, "__dict__", {}).get("__file__")),
        *getattr(module, "__dict__", {}).get("__path__", ()),
    ]
    return top.name != "foldwise" and any(place == f"{top}.py" or Path(place).is_relative_to(top) for place in places)


def build(entry: dict[str, Any], seed: int) -> Any:
    """The estimator of an entry. Whatever randomness the entry leaves open follows `seed`."""
    random.seed(seed)
    np.random.seed(seed)
    estimator = _construct(entry)
    if hasattr(estimator, "get_params"):
        unset = [
            name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None
        ]
        if unset:
            estimator.set_params(**{name: seed + offset for offset, name in enumerate(sorted(unset))})
    return estimator


def _construct(entry: dict[str, Any]) -> Any:
    factory = imported(entry["estimator"])
    params = {name: _value(value) for name, value in entry.get("params", {}).items()}
    for name, allowed in getattr(factory, "_parameter_constraints", {}).items():
        if isinstance(params.get(name), list) and any(kind is tuple for kind in allowed):
            params[name] = tuple(params[name])  # YAML has no tuples
    own = {name: value for name, value in params.items() if "__" not in name}
    try:
        estimator = factory(**own)
    except TypeError:
        _check_names(factory, own)
        raise
    nested = {name: value for name, value in params.items() if "__" in name}
    return estimator.set_params(**nested) if nested else estimator


def _check_names(factory: Any, params: dict[str, Any]) -> None:
    accepted = inspect.signature(factory).parameters
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in accepted.values()):
        for name in params:
            if name not in accepted:
                raise TypeError(f"{factory.__name__} has no parameter {name!r}; {suggestion(name, accepted)}")


def _value(value: Any) -> Any:
    if isinstance(value, list):
        items = [_value(item) for item in value]
        is_named_step = len(value) > 1 and isinstance(value[0], str) and isinstance(value[1], dict)
        return tuple(items) if is_named_step else items
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("estimator"), str):
        return _construct(value)
    if set(value) == {"import"}:
        return imported(value["import"])
    # Keys such as those of `class_weight` are labels, and are typed as `class_labels` types them.
    return {int(key) if WHOLE_NUMBER.fullmatch(key) else key: _value(item) for key, item in value.items()}


def class_labels(classes: list[str]) -> np.ndarray:
    """The labels as a user's own script would have them: integers if all are whole numbers, otherwise text."""
    return np.array([int(name) for name in classes] if all(map(WHOLE_NUMBER.fullmatch, classes)) else classes)


def class_positions(labels: Any, classes: np.ndarray) -> np.ndarray:
    labels, order = np.asarray(labels).ravel(), np.argsort(classes)
    with suppress(TypeError, ValueError):
        comparable = labels.astype(str) if classes.dtype.kind == "U" else labels.astype(float)
        positions = order[np.searchsorted(classes[order], comparable).clip(max=len(classes) - 1)]
        if (classes[positions] == comparable).all():
            return positions
    stray = next((label for label in labels.tolist() if label not in classes.tolist()), None)
    raise ValueError(f"it returned {stray!r}, which is not one of the classes")


def is_native(estimator: Any) -> bool:
    return type(estimator).__module__.startswith("foldwise.models.")


def features_for(estimator: Any, table: Table, as_frame: bool) -> Table | pd.DataFrame | np.ndarray:
    """Other estimators get a copy, since they may write to it."""
    if is_native(estimator):
        return table
    return table.to_frame() if as_frame or table.n_levels.any() else table.values.copy()


def labels_for(estimator: Any, codes: np.ndarray, classes: np.ndarray) -> Labels | np.ndarray:
    return Labels(codes, classes) if is_native(estimator) else classes[codes]


def reason_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"[:500]
