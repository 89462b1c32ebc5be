"""Seeded runs of models, or of groups of models, on each data set."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from foldwise.report.comparisons.base import Judgement, Outcome, Untestable, judged
from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.results import Place
from foldwise.report.sections.scores import score_table
from foldwise.report.wording import count_cell, counted, heading, number, p_cell, scale, score_cell
from foldwise.stats.samples import SampleTests, holm_adjusted, smallest_pvalue, two_samples
from foldwise.study.analysis import Claim
from foldwise.study.selection import tag_text

SHARED_SPLIT = (
    "Runs that share a split, and perhaps a starting point, differ only in their seeds. The p-values describe that "
    "split, and overstate the evidence about new data."
)
MOST_PANELS = 16
MOST_SENTENCES = 6


class Tally(NamedTuple):
    """On how many data sets one sample is significantly better or worse than another."""

    model: str
    other: str
    better: int
    worse: int


class Runs(Outcome):
    def _carry_out(self) -> None:
        tags, by = self.results.model_tags, self.spec.group_by
        self.models = [model for model in self.models if not by or by in tags[model]]
        self.places = self._complete(self.results.places(self.datasets, self.condition))
        self.groups: dict[str, list[str]] = {}
        for model in self.models:
            self.groups.setdefault(tag_text(tags[model][by]) if by else model, []).append(model)
        self.samples = {
            (place, name): np.concatenate([self._runs(place, model) for model in members])
            for place in self.places
            for name, members in self.groups.items()
        }
        control = self.spec.control if self.spec.control in self.groups else None
        others = [name for name in self.groups if name != control]
        self.couples = [(control, other) for other in others] if control else list(combinations(others, 2))
        if not self.couples:
            raise Untestable("There are fewer than two models or groups to compare.")
        samples = {
            (place, a, b): (self.samples[place, a], self.samples[place, b])
            for place in self.places
            for a, b in self.couples
        }
        self.raw = {key: two_samples(*both, self.metric.higher_is_better) for key, both in samples.items()}
        self.adjusted = dict(zip(self.raw, holm_adjusted(list(self.raw.values())), strict=True))
        self.powerless = ""
        if min(smallest_pvalue(len(a), len(b)) for a, b in samples.values()) * len(samples) > self.alpha:
            self.powerless = f"With so few runs and {counted(len(samples), 'test')}, no outcome could be significant."

    def _runs(self, place: Place, model: str) -> np.ndarray:
        fits = self.results.fits(place, model, self.measure)
        return fits["value"].groupby(fits["repeat"]).mean(skipna=False).to_numpy()

    @property
    def method(self) -> list[str]:
        return [
            "Seeded runs were compared on each data set by two-sided, tie-corrected Mann-Whitney tests (Mann and "
            "Whitney, 1947), with Kolmogorov-Smirnov and Welch tests (Welch, 1947) beside them, each adjusted over "
            f"all pairs and data sets (Holm, 1979), at alpha {self.alpha:g}."
        ]

    def _verdict(self, test: SampleTests) -> str:
        if test.mann_whitney > self.alpha:
            return "not significant"
        return "better" if test.superiority > 0.5 else "worse"

    def _tallies(self) -> list[Tally]:
        verdicts = {
            (a, b): [self._verdict(self.adjusted[place, a, b]) for place in self.places] for a, b in self.couples
        }
        return [Tally(*couple, found.count("better"), found.count("worse")) for couple, found in verdicts.items()]

    def _sentence(self, tally: Tally) -> str:
        if len(self.places) == 1:
            verdict = "better than" if tally.better else "worse than" if tally.worse else ""
            relation = f"significantly {verdict}" if verdict else "not significantly different from"
            return f"{tally.model} is {relation} {tally.other} on {self.places[0]}."
        return (
            f"{tally.model} is significantly better than {tally.other} on {tally.better} of {len(self.places)} data "
            f"sets, and worse on {tally.worse}."
        )

    def _summary(self) -> str:
        found = sum(tally.better + tally.worse for tally in self._tallies())
        return (
            f"Significant differences in {self.metric.label}: {found} of {counted(len(self.raw), 'Mann-Whitney test')} "
            f"(Holm's correction, alpha {self.alpha:g})."
        )

    def section(self) -> Section:
        tallies, warnings = self._tallies(), [text for text in (self.powerless, SHARED_SPLIT, *self.warnings) if text]
        if any(np.isnan(sample).any() for sample in self.samples.values()):
            warnings.append("A failed run counts as the worst in the rank tests, and rules out Welch's test.")
        sentences = [self._sentence(tally) for tally in tallies] if len(tallies) <= MOST_SENTENCES else []
        rows = [[Cell(tally.model), Cell(tally.other), *map(count_cell, tally[2:])] for tally in tallies]
        caption = f"On how many of the {counted(len(self.places), 'data set')} is the difference significant?"
        tables = [
            score_table(self.results, self.places, self.models, self.measure),
            *[Table("tally", caption, ["Model", "Against", "Better", "Worse"], rows)] * (len(self.places) > 1),
            self._test_table(),
        ]
        summary = sentences[0] if len(sentences) == 1 else self._summary()
        return Section(self.spec.name, summary, [self._summary(), *sentences], warnings, [], [self._boxes()], tables)

    def _test_table(self) -> Table:
        rows = [
            [
                *map(Cell, (str(place), a, b)),
                score_cell(self.samples[place, a].mean() - self.samples[place, b].mean(), self.metric, "+"),
                number(test.superiority),
                p_cell(self.raw[place, a, b].mann_whitney),
                *(p_cell(pvalue, pvalue <= self.alpha) for pvalue in test[1:]),
                Cell(self._verdict(test)),
            ]
            for (place, a, b), test in self.adjusted.items()
        ]
        columns = ["Data set", "Model", "Against", "Difference", "P(run wins)", "Raw MW p", "MW p", "KS p", "Welch p"]
        caption = (
            f"The difference in mean {heading(self.metric)}, and two-sided Mann-Whitney (MW), Kolmogorov-Smirnov (KS) "
            f"and Welch tests, each with Holm's correction over the {len(rows)} rows. Mann-Whitney gives the verdict."
        )
        return Table("tests", caption, [*columns, "Verdict"], rows)

    def _boxes(self) -> Figure:
        panels = [
            {
                "title": str(place),
                "samples": {g: (self.samples[place, g] * scale(self.metric)).tolist() for g in self.groups},
            }
            for place in self.places[:MOST_PANELS]
        ]
        shown = f" on the first {MOST_PANELS} data sets" if len(self.places) > MOST_PANELS else ""
        caption = f"The runs{shown}: median, quartiles, and whiskers to the extremes."
        return Figure("boxes", caption, "boxes", {"panels": panels, "label": heading(self.metric)})

    def judge(self, claim: Claim) -> Judgement:
        if self.powerless:
            raise Untestable(self.powerless)
        tallies = self._tallies()
        if claim.model:
            both_ways = tallies + [Tally(t.other, t.model, t.worse, t.better) for t in tallies]
            tallies = [t for t in both_ways if t.model == claim.model and (not claim.than or t.other in claim.than)]
        if not tallies or set(claim.than) - {tally.other for tally in tallies}:
            raise Untestable("This comparison does not test those models against each other.")
        brief = len(tallies) <= MOST_SENTENCES and claim.model
        evidence = " ".join(map(self._sentence, tallies)) if brief else self._summary()
        if claim.expect in ("better", "worse"):
            counts = [(t.better, t.worse) if claim.expect == "better" else (t.worse, t.better) for t in tallies]
            return judged(all(2 * wanted > len(self.places) and not opposite for wanted, opposite in counts), evidence)
        return judged(any(t.better + t.worse for t in tallies) == (claim.expect == "difference"), evidence)
