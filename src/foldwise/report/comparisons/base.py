"""What all kinds of comparison share: choosing the scores, and pairing them for a test."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from foldwise.report.document import Section, Status
from foldwise.report.results import Measure, Place, Results
from foldwise.report.wording import agreeing, counted, listed
from foldwise.stats.comparison import Comparison
from foldwise.stats.resampled import FoldComparison
from foldwise.stats.verdicts import Verdicts
from foldwise.study.analysis import Claim, ComparisonSpec
from foldwise.study.metrics import METRICS
from foldwise.study.perturbations import CLEAN
from foldwise.study.selection import select

PROBABILISTIC = ("auc", "average_precision", "log_loss", "brier")


class Untestable(Exception):
    """This run lacks what a comparison or a claim needs. The message is a sentence for the report."""


class Judgement(NamedTuple):
    status: Status
    evidence: str


def judged(holds: bool, evidence: str) -> Judgement:
    return Judgement("supported" if holds else "not supported", evidence)


class Entrant(NamedTuple):
    """A column of paired scores: one model at each of several places."""

    model: str
    places: Sequence[Place]


class Outcome(ABC):
    """A comparison of a study, carried out."""

    def __init__(self, spec: ComparisonSpec, results: Results) -> None:
        study = results.study
        self.spec, self.results = spec, results
        self.measure = Measure(spec.metric or results.metrics[0], spec.part)
        metric = METRICS[self.measure.metric]
        self.metric = metric if spec.part == "test" else metric._replace(label=f"{metric.label} ({spec.part} rows)")
        self.alpha = spec.alpha or study.alpha
        self.rope = study.rope if spec.rope is None else spec.rope
        self.condition = spec.condition or next(iter(results.conditions))
        self.datasets = select(spec.datasets, results.dataset_tags)
        self.models = select(spec.models, results.model_tags)
        self.warnings: list[str] = []
        self._carry_out()

    @abstractmethod
    def _carry_out(self) -> None: ...

    @abstractmethod
    def section(self) -> Section: ...

    @abstractmethod
    def judge(self, claim: Claim) -> Judgement: ...

    @property
    @abstractmethod
    def method(self) -> list[str]:
        """Sentences for the methods paragraph."""

    def _has(self, place: Place, model: str) -> bool:
        score = self.results.score(place, model, self.measure)
        return score.folds + score.failed > 0

    def _complete(self, places: Sequence[Place], needed: str | None = None) -> list[Place]:
        """Narrow `models` and the places until every model has been tried at every place."""
        scored = [p for p in places if any(self.results.score(p, model, self.measure).folds for model in self.models)]
        models = [model for model in self.models if any(self._has(place, model) for place in scored)]
        everywhere = [model for model in models if all(self._has(place, model) for place in scored)]
        if self.spec.models is None and len(everywhere) > 1 and (needed in everywhere or needed not in models):
            models = everywhere
        kept = [place for place in scored if all(self._has(place, model) for model in models)]
        if not kept:
            raise Untestable(f"No data set of this run has a score for {self.metric.label} from all of these models.")
        if dropped := [model for model in self.models if model not in models]:
            self.warnings.append(f"Left out, having no {self.metric.label} on some data sets: {listed(dropped)}.")
        if missed := [place for place in places if place not in kept]:
            self.warnings.append(f"Left out, as some models have no {self.metric.label} there: {listed(missed)}.")
        hard = [model for model in models if model in self.results.context["without_probabilities"]]
        if hard and self.measure.metric in PROBABILISTIC:
            self.warnings.append(
                f"{agreeing(hard, 'gives', 'give')} no probabilities, so {self.metric.label} uses uncalibrated "
                "decision values instead, or failing those the predicted labels."
            )
        self.models = models
        return kept

    def _require(self, *models: str | None) -> None:
        if absent := [model for model in models if model is not None and model not in self.models]:
            raise Untestable(f"{agreeing(absent, 'has', 'have')} no scores in this comparison.")

    def _variants(self, places: Sequence[Place]) -> list[list[int]]:
        """The positions of the places, gathered by source."""
        groups: dict[object, list[int]] = {}
        for position, place in enumerate(places):
            groups.setdefault(self.results.source(place.dataset), []).append(position)
        return list(groups.values())

    def _note_variants(self, places: Sequence[Place]) -> None:
        sources = len(self._variants(places))
        if sources < len(places):
            consequence = (
                "The variants of each source are averaged into one row before testing."
                if self.spec.pool_variants
                else "They are counted as independent here, so the p-values are too small."
            )
            self.warnings.append(
                f"The {len(places)} data sets come from only {counted(sources, 'source')}. {consequence}"
            )

    def _where(self, places: Sequence[Place]) -> str:
        if len(places) == 1:
            return f"on {places[0]}"
        sources = len(self._variants(places))
        pooled = f" from {counted(sources, 'source')}" if self.spec.pool_variants and sources < len(places) else ""
        conditions = {place.condition for place in places}
        under = f" under {places[0].condition}" if len(conditions) == 1 and CLEAN not in conditions else ""
        return f"over {len(places)} data sets{pooled}{under}"

    def _paired(self, entrants: Mapping[str, Entrant], control: str | None) -> Verdicts:
        """The design picks the test: folds on one data set, and otherwise one score per independent data set."""
        design: dict[str, Any] = {"control": control, "alpha": self.alpha, "rope": self.rope}
        design["higher_is_better"] = self.metric.higher_is_better
        places = next(iter(entrants.values())).places
        if len(places) == 1:
            ratio = self.results.datasets[places[0].dataset]["test_to_train"]
            return FoldComparison(scores=self._splits(entrants), test_to_train=ratio, **design)
        scores = pd.DataFrame(
            {
                name: [self.results.score(place, entrant.model, self.measure).value for place in entrant.places]
                for name, entrant in entrants.items()
            }
        )
        if self.spec.pool_variants:
            source_of = {position: group[0] for group in self._variants(places) for position in group}
            scores = scores.groupby(source_of).mean(skipna=False)
        return Comparison(scores=scores, post_hoc=self.spec.post_hoc or "wilcoxon-holm", **design)

    def _splits(self, entrants: Mapping[str, Entrant]) -> pd.DataFrame:
        columns = {name: self.results.splits(e.places[0], e.model, self.measure) for name, e in entrants.items()}
        sound = [name for name, scores in columns.items() if not scores.hasnans]
        return pd.DataFrame(columns).dropna(subset=sound)
