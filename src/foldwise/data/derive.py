"""Changes that make one task out of another."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.dataset import Dataset
from foldwise.errors import DataError
from foldwise.study.changes import Bounds, Changes
from foldwise.study.spec import suggestion


def derive(dataset: Dataset, entry: Mapping[str, Any]) -> Dataset:
    """Apply the keys of `Changes`; `relabel` may be a list of pairs."""
    changes = Changes(**{**entry, "relabel": dict(entry.get("relabel", ())) or None})
    sampling, blanking = np.random.default_rng(changes.seed).spawn(2)
    if changes.relabel:
        dataset = _relabel(dataset, changes.relabel)
    if changes.columns:
        chosen = known(changes.columns, dataset.X.columns, "column")
        dataset = _noted(dataset, f"Kept {len(chosen)} of {dataset.X.shape[1]} features.", X=dataset.X[chosen])
    if changes.complete_rows:
        dataset = complete_rows(dataset)
    if changes.sample:
        dataset = _sample(dataset, changes.sample, sampling)
    if changes.clip:
        dataset = _clip(dataset, changes.clip)
    if changes.blank:
        blanked = dataset.X.mask(blanking.random(dataset.X.shape) < changes.blank)
        dataset = _noted(dataset, f"Each cell was blanked with probability {changes.blank:g}.", X=blanked)
    return dataset


def known(names: Iterable[str], valid: Collection[str], kind: str) -> list[str]:
    for name in names:
        if name not in valid:
            raise DataError(f"There is no {kind} {name!r}; {suggestion(name, valid)}")
    return list(dict.fromkeys(names))


def _noted(dataset: Dataset, notice: str, **fields: Any) -> Dataset:
    """A generator's facts describe its own task, so they do not outlive a change."""
    return replace(dataset, notices=(*dataset.notices, notice), **{"facts": {}, **fields})


def _take(dataset: Dataset, rows: np.ndarray) -> Dataset:
    return replace(
        dataset,
        X=dataset.X.iloc[rows].reset_index(drop=True),
        y=dataset.y.iloc[rows].reset_index(drop=True),
        groups=None if dataset.groups is None else dataset.groups.iloc[rows].reset_index(drop=True),
        partitions=None if dataset.partitions is None else dataset.partitions[rows],
    )


def complete_rows(dataset: Dataset) -> Dataset:
    rows = np.flatnonzero(dataset.X.notna().all(axis="columns"))
    if len(rows) == len(dataset.y):
        return dataset
    return _noted(_take(dataset, rows), f"Kept the {len(rows):,} complete rows of {len(dataset.y):,}.")


def _sample(dataset: Dataset, size: int, random: np.random.Generator) -> Dataset:
    total = len(dataset.y)
    if size > total:
        raise DataError(f"A sample of {size:,} rows cannot be drawn from {total:,}.")
    sampled = _take(dataset, np.sort(random.permutation(total)[:size]))
    return _noted(sampled, f"Drew a random sample of {size:,} of {total:,} rows.", facts=dataset.facts)


def _relabel(dataset: Dataset, relabel: Mapping[str, list[str]]) -> Dataset:
    classes = dataset.y.cat.categories
    position_of = {name: position for position, old in enumerate(relabel.values()) for name in old}
    known([name for name in position_of if name != "*"], classes, "class")
    codes = np.array([position_of.get(name, position_of.get("*", -1)) for name in classes])[dataset.y.cat.codes]
    y = pd.Series(pd.Categorical.from_codes(codes, list(relabel)), name=dataset.y.name)
    merges = "; ".join(f"{new} = {', '.join(old)}" for new, old in relabel.items())
    notice = f"Relabelled the classes ({merges}), which left out {np.sum(codes < 0):,} rows."
    return _take(_noted(dataset, notice, y=y, positive=None), np.flatnonzero(codes >= 0))


def _clip(dataset: Dataset, clip: float | Bounds) -> Dataset:
    numeric = dataset.X.select_dtypes("number")
    if isinstance(clip, dict):
        numeric = numeric[known(clip, numeric.columns, "numeric column")]
        low, high = np.array(list(clip.values()), dtype=float).T
        notice = f"Clipped {', '.join(clip)} to the given bounds."
    else:
        low, high = numeric.quantile([clip, 1 - clip]).to_numpy()
        notice = f"Clipped each numeric feature to its {clip:g} and {1 - clip:g} quantiles over all rows."
    values = numeric.to_numpy()
    X = dataset.X.copy()
    X[numeric.columns] = np.where(values < low, low, np.where(values > high, high, values))
    return _noted(dataset, notice, X=X)
