"""Scores against the level of a perturbation or of a numeric tag."""

import numpy as np
import pandas as pd

from foldwise.report.comparisons.base import Judgement, Untestable, judged
from foldwise.report.comparisons.versions import Versions
from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.results import Place
from foldwise.report.verdict_views import best_marked
from foldwise.report.wording import capital, gap, heading, listed, number, p_text, scale, score_cell
from foldwise.stats.adjustment import adjust
from foldwise.stats.curves import exceeds_rate, fit_exponential
from foldwise.study.analysis import Claim
from foldwise.study.perturbations import CLEAN

GOOD_FIT = 0.95
CURVE_POINTS = 50


def sweep_label(over: str) -> str:
    return {"missing": "missing cells"}.get(over, over.replace("_", " "))


class Sweep(Versions):
    """Its test is that of two versions: the last level against the first."""

    def _carry_out(self) -> None:
        self.over = sweep_label(self.spec.over or "")
        levels = self._levels()
        kept = self._complete([place for places in levels.values() for place in places])
        if self.spec.over in self.results.study.perturb.sweeps:
            gaps = {place.dataset for places in levels.values() for place in places if place not in kept}
            kept = [place for place in kept if place.dataset not in gaps]
        narrowed = {level: [place for place in levels[level] if place in kept] for level in sorted(levels)}
        self.levels = {level: places for level, places in narrowed.items() if places}
        if len(self.levels) < 2:
            raise Untestable(f"This run has fewer than two levels of {self.over}.")
        self.curves = pd.DataFrame(
            {
                level: self.results.means(at, self.models, self.measure).mean(skipna=False)
                for level, at in self.levels.items()
            }
        ).T
        x = self.curves.index.to_numpy()
        fits = {model: fit_exponential(x, self.curves[model].to_numpy()) for model in self.models if self.spec.fit}
        self.fits = {model: fit for model, fit in fits.items() if fit}
        self.change = f"at {self.over} {x[-1]:g} than at {x[0]:g}"
        self.couples = self._ends(self.levels[x[0]], self.levels[x[-1]])
        if self.couples:
            self._test(self.couples)

    def _levels(self) -> dict[float, list[Place]]:
        results, over = self.results, self.spec.over or ""
        levels: dict[float, list[Place]] = {}
        if sweep := results.study.perturb.sweeps.get(over):
            swept = [name for name in self.datasets if sweep.datasets is None or name in sweep.datasets]
            for condition in results.conditions.values():
                if condition.kind in (over, CLEAN) and (places := results.places(swept, condition.name)):
                    levels[float(condition.level)] = places
            return levels
        for place in results.places(self.datasets, self.condition):
            if over in results.dataset_tags[place.dataset]:
                levels.setdefault(float(results.dataset_tags[place.dataset][over]), []).append(place)
        return levels

    def _ends(self, first: list[Place], last: list[Place]) -> list[tuple[Place, Place]]:
        """Pair the two ends by data set, or else by source. Unrelated data sets say nothing about the level."""
        by_source = {self.results.source(place.dataset): place for place in first}
        by_name = {place.dataset: place for place in first}
        starts = (by_name.get(place.dataset) or by_source.get(self.results.source(place.dataset)) for place in last)
        return [(start, place) for start, place in zip(starts, last, strict=True) if start]

    @property
    def method(self) -> list[str]:
        fitted = ["Exponential curves were fitted to the mean scores by least squares."] if self.fits else []
        return (super().method if self.couples else []) + fitted

    def _bayes_rates(self) -> dict[Place, float]:
        places = [place for at in self.levels.values() for place in at]
        rates = {place: self.results.datasets[place.dataset]["facts"].get("bayes_accuracy") for place in places}
        return {} if self.measure != ("accuracy", "test") or None in rates.values() else rates

    def _bayes_finding(self, rates: dict[Place, float]) -> str:
        share = self.results.study.protocol.holdout or 1
        rows = {place: round(self.results.datasets[place.dataset]["profile"]["rows"] * share) for place in rates}
        pvalues = {
            f"{model} on {place}": exceeds_rate(score, rate, rows[place])
            for place, rate in rates.items()
            for model in self.models
            if not np.isnan(score := self.results.score(place, model, self.measure).value)
        }
        adjusted = dict(zip(pvalues, adjust(list(pvalues.values())), strict=True))
        smallest = p_text(min(adjusted.values(), default=1))
        test = f"one-sided binomial tests with Holm's correction; smallest adjusted {smallest}"
        if above := [name for name, pvalue in adjusted.items() if pvalue <= self.alpha]:
            return (
                f"Above the Bayes rate by more than sampling error, which suggests leakage: {listed(above)} ({test})."
            )
        return f"No model beats the Bayes rate beyond sampling error ({test})."

    def _lead(self) -> str:
        changes = (self.curves.iloc[-1] - self.curves.iloc[0]).dropna()
        if changes.empty:
            return "Every model has failed fits."
        ends = [f"{gap(changes[m], self.metric)} ({m})" for m in dict.fromkeys([changes.idxmin(), changes.idxmax()])]
        span = f"{self.over} {self.curves.index[0]:g} to {self.curves.index[-1]:g}"
        return f"From {span}, the mean {self.metric.label} changes by {'between ' * (len(ends) > 1)}{listed(ends)}."

    def section(self) -> Section:
        lead = self._lead()
        rates = self._bayes_rates()
        bayes = [float(np.mean([rates[place] for place in at])) for at in self.levels.values()] if rates else []
        section = Section(self.spec.name, lead, [lead], self.warnings, [], [self._figure(bayes)], [self._table(bayes)])
        if self.couples:
            section.findings.append(self._summary())
            section.tables += self._test_tables()
        if rates:
            section.findings.append(self._bayes_finding(rates))
        if self.fits:
            section.tables.append(self._fit_table())
        return section

    def _table(self, bayes: list[float]) -> Table:
        rows = [
            [number(level, "g"), *(cell if cell.text else Cell("failed") for cell in best_marked(scores, self.metric))]
            for level, scores in zip(self.levels, self.curves.to_numpy().tolist(), strict=True)
        ]
        for row, rate in zip(rows, bayes, strict=False):
            row.append(score_cell(rate, self.metric))
        caption = f"Mean {heading(self.metric)} at each level; the best in bold."
        return Table("levels", caption, [capital(self.over), *self.models, *["Bayes rate"] * bool(bayes)], rows)

    def _fit_table(self) -> Table:
        rows = [
            [Cell(model), score_cell(fit.start, self.metric), *(number(value, ".3f") for value in fit[2:])]
            for model, fit in self.fits.items()
        ]
        origin = self.curves.index[0]
        level = f"({self.over} - {origin:g})" if origin else self.over
        caption = f"Least-squares fits of {heading(self.metric)} = a exp(b {level}), and of a straight line."
        return Table("fits", caption, ["Model", "a", "b", "R²", "R² of a line"], rows)

    def _figure(self, bayes: list[float]) -> Figure:
        factor, x = scale(self.metric), list(self.levels)
        series = [{"name": model, "x": x, "y": (self.curves[model] * factor).tolist()} for model in self.models]
        caption = f"Mean {heading(self.metric)} against {self.over}."
        guides = [{"name": "Bayes rate", "x": x, "y": [rate * factor for rate in bayes]}] if bayes else []
        control = self.results.study.control
        if shown := control if control in self.fits else next(iter(self.fits), None):
            dense = np.linspace(x[0], x[-1], CURVE_POINTS)
            curve = (self.fits[shown].at(dense) * factor).tolist()
            guides.append({"name": f"exponential fit to {shown}", "x": dense.tolist(), "y": curve})
        if bayes and self.spec.over in self.results.study.perturb.sweeps:
            caption += " The Bayes rate is that of the unperturbed data."
        panel = {"title": "", "series": series, "guides": guides, "x_label": self.over}
        return Figure("curves", caption, "lines", {"panels": [panel], "y_label": heading(self.metric)})

    def judge(self, claim: Claim) -> Judgement:
        self._require(claim.model)
        if claim.expect != "exponential":
            if not self.couples:
                raise Untestable("The first and the last level have no source of data in common.")
            return super().judge(claim)
        models = [claim.model] if claim.model else self.models
        if not set(models) <= set(self.fits):
            raise Untestable("An exponential fit needs three or more levels, with scores that are positive and vary.")
        fits = {model: self.fits[model] for model in models}
        worsens = all((fit.rate < 0) == self.metric.higher_is_better for fit in fits.values())
        fit_well = all(fit.r_squared >= max(GOOD_FIT, fit.line_r_squared) for fit in fits.values())
        shown = listed(
            f"{model} (rate {fit.rate:.2f}, R² {fit.r_squared:.3f} against {fit.line_r_squared:.3f} for a line)"
            for model, fit in fits.items()
        )
        return judged(worsens and fit_well, f"{shown}.")
