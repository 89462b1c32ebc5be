"""Which factors of the design move the score, alone and together."""

from itertools import combinations

import numpy as np
import pandas as pd

from foldwise.errors import DataError
from foldwise.report.comparisons.base import Judgement, Outcome, Untestable, judged
from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.wording import (
    NOTHING,
    amount,
    count_cell,
    heading,
    listed,
    number,
    p_cell,
    p_text,
    scale,
    score_cell,
)
from foldwise.stats.anova import Term, factorial_anova
from foldwise.study.analysis import Claim
from foldwise.study.selection import tag_text

SHARED_SPLIT = (
    "Models that share a data set's splits, and perhaps a starting point, are not independent replicates, so these "
    "p-values overstate the evidence. Prefer the effect sizes, and repeat the study with other seeds."
)


def _name(term: Term) -> str:
    return " x ".join(term.factors)


class Anova(Outcome):
    def _carry_out(self) -> None:
        results, self.factors = self.results, list(dict.fromkeys(self.spec.factors))
        conditions = results.conditions if "condition" in self.factors else [self.condition]
        rows, scores = [], []
        for place in (place for condition in conditions for place in results.places(self.datasets, condition)):
            for model in self.models:
                tags = (
                    results.dataset_tags[place.dataset] | results.model_tags[model] | place._asdict() | {"model": model}
                )
                if self._has(place, model) and all(factor in tags for factor in self.factors):
                    rows.append([tag_text(tags[factor]) for factor in self.factors])
                    scores.append(results.score(place, model, self.measure).value)
        if not rows or np.isnan(scores).any():
            reason = "Fits failed, and leaving them out would favour their levels" if rows else "There are no scores"
            raise Untestable(f"{reason}, so there is no analysis of variance.")
        self.levels, self.scores = pd.DataFrame(rows, columns=self.factors), pd.Series(scores)
        try:
            self.anova = factorial_anova(self.levels, self.scores.to_numpy() * scale(self.metric))
        except DataError as error:
            raise Untestable(f"There is no analysis of variance: {error}.") from None

    @property
    def method(self) -> list[str]:
        return [
            "The effects of the factors were tested by a fixed-effects analysis of variance on one mean score per data "
            f"set and model, with type III sums of squares and sum-to-zero coding, at alpha {self.alpha:g}."
        ]

    def _cell_means(self, *factors: str) -> pd.Series:
        """Every cell of the design counts equally, as it does in the type III tests."""
        cells = self.scores.groupby([self.levels[factor] for factor in self.factors], sort=False).mean()
        return cells.groupby(level=list(factors) if len(factors) > 1 else factors[0], sort=False).mean()

    def _best(self, factor: str) -> tuple[str, float]:
        means = self._cell_means(factor)
        level = means.idxmax() if self.metric.higher_is_better else means.idxmin()
        return str(level), float(means[level])

    def _described(self, term: Term) -> str:
        return f"{_name(term)} ({p_text(term.pvalue)}, partial eta squared {term.partial_eta_squared:.3f})"

    def _sentence(self, terms: list[Term]) -> str:
        groups = {
            "Significant": [self._described(term) for term in terms if term.pvalue <= self.alpha],
            "Not significant": [self._described(term) for term in terms if term.pvalue > self.alpha],
        }
        return " ".join(f"{label}: {listed(found)}." for label, found in groups.items() if found)

    def section(self) -> Section:
        terms = self.anova.terms
        matter = [_name(term) for term in terms if term.pvalue <= self.alpha]
        summary = f"Significant effects on {self.metric.label} at alpha {self.alpha:g}: {listed(matter) or 'none'}."
        best = {factor: self._best(factor) for factor in self.factors}
        leaders = listed(f"{name} = {level} ({amount(mean, self.metric)})" for name, (level, mean) in best.items())
        warnings = [SHARED_SPLIT]
        if self.anova.saturated:
            warnings.append(
                "Each cell holds one score, so the highest interaction serves as the error and is not tested."
            )
        findings = [summary, f"The best levels on average: {leaders}."]
        return Section(self.spec.name, summary, findings, warnings, [], self._figures(), self._tables())

    def _tables(self) -> list[Table]:
        anova = self.anova
        rows = [
            [
                *(Cell(_name(term)), count_cell(term.df), number(term.sum_sq, ".5g"), number(term.statistic)),
                *(p_cell(term.pvalue, term.pvalue <= self.alpha), number(term.partial_eta_squared, ".3f")),
            ]
            for term in anova.terms
        ]
        rows.append(
            [Cell("Error"), count_cell(anova.residual_df), number(anova.residual_sum_sq, ".5g"), *[NOTHING] * 3]
        )
        caption = (
            f"Analysis of variance of {heading(self.metric)}: {len(self.scores)} scores, type III sums of squares."
        )
        columns = ["Effect", "Degrees of freedom", "Sum of squares", "F", "p", "Partial eta squared"]
        means = [
            [Cell(factor), Cell(str(level)), score_cell(mean, self.metric)]
            for factor in self.factors
            for level, mean in self._cell_means(factor).items()
        ]
        return [
            Table("anova", caption, columns, rows, footer=1),
            Table("means", "Marginal means, with every cell counted equally.", ["Factor", "Level", "Mean"], means),
        ]

    def _figures(self) -> list[Figure]:
        shown, label = self.scores * scale(self.metric), heading(self.metric)
        boxes = [
            {"title": name, "samples": {level: part.tolist() for level, part in shown.groupby(levels, sort=False)}}
            for name, levels in self.levels.items()
        ]
        caption = "The scores at each level: median, quartiles, and whiskers to the extremes."
        figures = [Figure("boxes", caption, "boxes", {"panels": boxes, "label": label})]
        by_size = sorted(self.factors, key=lambda factor: -self.levels[factor].nunique())
        panels = []
        for across, lines in combinations(by_size, 2):
            means, ticks = self._cell_means(lines, across) * scale(self.metric), self.levels[across].unique().tolist()
            series = [
                {"name": f"{lines} = {level}", "x": list(range(len(ticks))), "y": means[level][ticks].tolist()}
                for level in self.levels[lines].unique()
            ]
            panels.append({"title": "", "series": series, "x_label": across, "ticks": ticks})
        if panels:
            caption = "Interactions: lines that are not parallel show that one factor's effect depends on the other."
            figures.append(Figure("interactions", caption, "lines", {"panels": panels, "y_label": label}))
        return figures

    def judge(self, claim: Claim) -> Judgement:
        tested = {frozenset(term.factors): term for term in self.anova.terms}
        wanted = [frozenset(term.split(":")) for term in claim.terms] or list(tested)
        if not set(wanted) <= set(tested):
            raise Untestable("With one score per cell, the highest interaction cannot be tested.")
        terms = [tested[term] for term in wanted]
        significant, evidence = [term.pvalue <= self.alpha for term in terms], self._sentence(terms)
        if claim.expect == "best":
            factor = terms[0].factors[0]
            if claim.level not in set(self.levels[factor]):
                raise Untestable(f"This run has no level {claim.level} of {factor}.")
            level, mean = self._best(factor)
            evidence += f" The best level is {level} ({amount(mean, self.metric)})."
            return judged(all(significant) and level == claim.level, evidence)
        return judged(all(significant) if claim.expect == "difference" else not any(significant), evidence)
