"""A study's aggregated scores, read as they are needed."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from foldwise import tables
from foldwise.study.analysis import PUBLISHED_ONLY
from foldwise.study.metrics import METRICS
from foldwise.study.perturbations import CLEAN, Condition
from foldwise.study.schema import Study
from foldwise.study.selection import tag_text
from foldwise.study.spec import Tags

TRIAL = ["dataset", "condition", "model"]


class Place(NamedTuple):
    dataset: str
    condition: str

    def __str__(self) -> str:
        return self.dataset if self.condition == CLEAN else f"{self.dataset} ({self.condition})"


class Measure(NamedTuple):
    metric: str
    part: str = "test"


class Score(NamedTuple):
    mean: float = np.nan
    sd: float = np.nan
    folds: int = 0
    failed: int = 0

    @property
    def value(self) -> float:
        """NaN after any failed fit: the folds that survive may be the easy ones."""
        return np.nan if self.failed else self.mean


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def table(self, schema: tables.Schema) -> pd.DataFrame:
        return tables.read(self.folder / f"{schema.name}.csv", schema)

    @cached_property
    def context(self) -> dict[str, Any]:
        return json.loads((self.folder / "study.json").read_bytes())

    @cached_property
    def study(self) -> Study:
        return Study.model_validate(self.context["study"])

    @cached_property
    def datasets(self) -> dict[str, dict[str, Any]]:
        """The facts of each data set that ran, in the study's order."""
        facts = self.context["datasets"]
        return {spec.name: facts[spec.name] for spec in self.study.datasets if spec.name in facts}

    @cached_property
    def metrics(self) -> list[str]:
        return [name for name in self.study.metrics if name != PUBLISHED_ONLY]

    @cached_property
    def model_tags(self) -> dict[str, Tags]:
        return {model.name: model.tags for model in self.study.models}

    @cached_property
    def dataset_tags(self) -> dict[str, Tags]:
        declared = {spec.name: spec.tags for spec in self.study.datasets}
        return {name: _measured_tags(facts["profile"]) | declared[name] for name, facts in self.datasets.items()}

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """Clean first, if there is such a condition."""
        found = {condition.name: condition for name in self.datasets for condition in self.study.conditions(name)}
        return dict(sorted(found.items(), key=lambda item: item[0] != CLEAN))

    def places(self, datasets: Iterable[str], condition: str) -> list[Place]:
        return [Place(name, condition) for name in datasets if Place(name, condition) in self._places]

    @cached_property
    def _places(self) -> set[Place]:
        return {Place(*key[:2]) for key in self.summary}

    def source(self, dataset: str) -> tuple[str | None, ...]:
        """Equal for data sets that are variants of one table."""
        spec = self._specs.get(dataset)
        if spec and "source" in spec.tags:
            return (tag_text(spec.tags["source"]),)
        if spec and spec.base and spec.base != dataset:
            return self.source(spec.base)
        if spec and spec.path:
            return spec.path, spec.member, spec.sheet
        return (spec.generator if spec and spec.generator else dataset,)

    @cached_property
    def _specs(self) -> dict[str, Any]:
        return {spec.name: spec for spec in self.study.datasets}

    @cached_property
    def summary(self) -> dict[tuple[str, ...], Score]:
        columns = self.table(tables.SUMMARY).to_dict("list")
        keys = zip(*(columns[name] for name in (*TRIAL, "metric", "part")), strict=True)
        return dict(zip(keys, map(Score, *(columns[name] for name in Score._fields)), strict=True))

    def score(self, place: Place, model: str, measure: Measure) -> Score:
        part = "test" if METRICS[measure.metric].measured else measure.part
        return self.summary.get((*place, model, measure.metric, part), Score())

    def means(self, places: Sequence[Place], models: Sequence[str], measure: Measure) -> pd.DataFrame:
        values = [[self.score(place, model, measure).value for model in models] for place in places]
        return pd.DataFrame(values, [place.dataset for place in places], list(models), dtype=float)

    @cached_property
    def timings(self) -> pd.DataFrame:
        return self.table(tables.TIMINGS)

    @cached_property
    def _timing_rows(self) -> dict[Any, np.ndarray]:
        return self.timings.groupby(TRIAL).indices

    @cached_property
    def _scores(self) -> tuple[pd.DataFrame, dict[Any, np.ndarray]]:
        scores = self.table(tables.SCORES)
        return scores[["repeat", "fold", "value"]], scores.groupby([*TRIAL, "metric", "part"]).indices

    def fits(self, place: Place, model: str, measure: Measure) -> pd.DataFrame:
        """`repeat`, `fold` and `value` of each fit. A failed fit is NaN; one whose score is undefined is absent."""
        timed = self.timings.iloc[self._timing_rows.get((*place, model), [])]
        ok = (timed["status"] == "ok").to_numpy()
        if METRICS[measure.metric].measured:
            scored = timed.loc[ok, ["repeat", "fold"]].assign(value=timed[measure.metric]).dropna()
        else:
            scores, rows = self._scores
            scored = scores.iloc[rows.get((*place, model, *measure), [])]
        return scored if ok.all() else pd.concat([scored, timed.loc[~ok, ["repeat", "fold"]].assign(value=np.nan)])

    def splits(self, place: Place, model: str, measure: Measure) -> pd.Series:
        """One score per distinct split: seeded runs, and repeats of prescribed folds, are averaged."""
        fits = self.fits(place, model, measure)
        runs = next(spec.runs for spec in self.study.models if spec.name == model)
        repeat = fits["repeat"] * 0 if self.study.protocol.partitions else fits["repeat"] // runs
        return fits["value"].groupby([repeat, fits["fold"]]).mean(skipna=False)


def _measured_tags(profile: dict[str, Any]) -> Tags:
    return {
        "rows": profile["rows"],
        "features": profile["numeric"] + profile["nominal"],
        "classes": sum(count > 0 for count in profile["class_counts"].values()),
        "imbalance_ratio": profile["imbalance_ratio"],
        "missing_cells": profile["missing_cells"],
    }
