"""Altered versions of data sets against their originals, for each model."""

from collections.abc import Sequence
from math import isnan

from foldwise.report import verdict_views as views
from foldwise.report.comparisons.base import Entrant, Judgement, Outcome, Untestable, judged
from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.results import Place
from foldwise.report.sections.methods import paired_method
from foldwise.report.verdict_text import why_powerless
from foldwise.report.wording import agreeing, capital, gap, heading, number, p_text, rope_text, scale, score_cell
from foldwise.stats.adjustment import adjust
from foldwise.stats.comparison import Comparison
from foldwise.study.analysis import Claim
from foldwise.study.perturbations import CLEAN
from foldwise.study.selection import tag_text

ORIGINAL, ALTERED = "original", "altered"


class Versions(Outcome):
    change = "on the altered versions than on the originals"

    def _carry_out(self) -> None:
        results, spec = self.results, self.spec
        couples = [(Place(p.dataset, CLEAN), p) for p in results.places(self.datasets, spec.condition or "")]
        for place in results.places(self.datasets, CLEAN):
            original = results.dataset_tags[place.dataset].get(spec.pair_by or "")
            couples += [] if original is None else [(Place(tag_text(original), CLEAN), place)]
        kept = self._complete(list(dict.fromkeys(place for couple in couples for place in couple)))
        self._test([couple for couple in couples if couple[0] != couple[1] and set(couple) <= set(kept)])

    def _test(self, couples: Sequence[tuple[Place, Place]]) -> None:
        if not couples:
            raise Untestable("This run has no data set in both versions.")
        self.originals, self.altered = zip(*couples, strict=True)
        self._note_variants(self.originals)
        self.tests = {
            model: self._paired(
                {ORIGINAL: Entrant(model, self.originals), ALTERED: Entrant(model, self.altered)}, ALTERED
            )
            for model in self.models
        }
        self.first = self.tests[self.models[0]]
        raw = {model: tests.versus_control[0] for model, tests in self.tests.items()}
        adjusted = adjust([pair.pvalue for pair in raw.values()])
        self.pairs = {
            model: pair._replace(adjusted=p, significant=p <= self.alpha)
            for (model, pair), p in zip(raw.items(), adjusted, strict=True)
        }
        self.effects = {model: tests.effect(ALTERED, ORIGINAL) for model, tests in self.tests.items()}
        self.powerless = "" if any(tests.can_reject for tests in self.tests.values()) else why_powerless(self.first)
        if isinstance(self.first, Comparison) and self.first.smallest_pvalue * len(self.models) > self.alpha:
            self.powerless = why_powerless(self.first, len(self.models))
        self.warnings += [self.powerless] if self.powerless else []
        if failed := [model for model, tests in self.tests.items() if tests.scores.isna().to_numpy().any()]:
            self.warnings.append(f"{agreeing(failed, 'has', 'have')} failed fits, which lose to any score.")

    @property
    def method(self) -> list[str]:
        family = ", with Holm's correction over the models (Holm, 1979)" * (len(self.models) > 1)
        return [f"Each model was compared with itself on two versions of the data{family}.", *paired_method(self.first)]

    def _sentence(self, model: str) -> str:
        pair, difference = self.pairs[model], self.effects[model].difference
        if not pair.tested:
            return f"{model} has failed fits, and is not tested."
        verdict = f"significantly {pair.verdict}" if pair.significant else "not significantly better or worse"
        size = "" if isnan(difference) else f"{gap(difference, self.metric)}, "
        return f"{model} is {verdict} {self.change} ({size}adjusted {p_text(pair.adjusted)})."

    def _findings(self) -> list[str]:
        if self.powerless:
            return [f"No test of whether the models do worse {self.change} could be significant."]
        if len(self.models) <= 5:
            return [self._sentence(model) for model in self.models]
        return [self._summary()]

    def _summary(self) -> str:
        if self.powerless or len(self.models) == 1:
            return self._findings()[0]
        worse, better = (sum(pair.verdict == side for pair in self.pairs.values()) for side in ("worse", "better"))
        return f"Significantly worse {self.change}: {worse} of {len(self.models)} models; better: {better}."

    def _test_tables(self) -> list[Table]:
        tests = [[Cell(model), *views.pair_cells(pair)] for model, pair in self.pairs.items()]
        effects = [[Cell(model), *views.effect_cells(effect, self.metric)] for model, effect in self.effects.items()]
        caption = f"Is a model better or worse {self.change}? {views.test_caption(self.first)}"
        return [
            Table("tests", f"{caption} Holm's correction covers the models.", ["Model", *views.PAIR_COLUMNS], tests),
            Table("effects", views.effect_caption(self.first, self.metric), ["Model", *views.EFFECT_COLUMNS], effects),
        ]

    def section(self) -> Section:
        before, after = (self.results.means(p, self.models, self.measure) for p in (self.originals, self.altered))
        rows = [
            [Cell(model), Cell(str(original)), Cell(str(altered)), *self._scores(old, new)]
            for model in self.models
            for original, altered, old, new in zip(
                self.originals, self.altered, before[model], after[model], strict=True
            )
        ]
        columns = ["Model", "Original", "Altered version", "Original score", "Altered score", "Difference"]
        ranks = [[Cell(m), *(number(t.average_ranks[v]) for v in (ORIGINAL, ALTERED))] for m, t in self.tests.items()]
        tables = [
            Table("scores", f"{capital(heading(self.metric))}; the better version in bold.", columns, rows),
            Table("ranks", "Average rank of the two versions.", ["Model", "Original", "Altered"], ranks, folded=True),
            *self._test_tables(),
        ]
        factor, label = scale(self.metric), heading(self.metric)
        series = [
            {"name": m, "x": (before[m] * factor).tolist(), "y": (after[m] * factor).tolist()} for m in self.models
        ]
        data = {"series": series, "x_label": f"original: {label}", "y_label": f"altered: {label}"}
        figure = Figure("scatter", "Each altered version against its original.", "scatter", data)
        return Section(self.spec.name, self._summary(), self._findings(), self.warnings, [], [figure], tables)

    def _scores(self, old: float, new: float) -> list[Cell]:
        both = [cell if cell.text else Cell("failed") for cell in views.best_marked([old, new], self.metric)]
        return [*both, score_cell(new - old, self.metric, "+")]

    def judge(self, claim: Claim) -> Judgement:
        self._require(claim.model)
        if self.powerless:
            raise Untestable(self.powerless)
        models = [claim.model] if claim.model else self.models
        if not all(self.pairs[model].tested for model in models):
            raise Untestable("A model that it concerns has failed fits.")
        if claim.expect == "equivalent":
            chance = min(self.effects[model].equivalent for model in models)
            within = rope_text(self.rope, self.metric)
            return judged(chance >= 1 - self.alpha, f"The versions are within {within} with probability {chance:.2f}.")
        wanted = {"declines": ["worse"], "difference": ["worse", "better"], "no-difference": ["not significant"]}
        holds = all(self.pairs[model].verdict in wanted[claim.expect] for model in models)
        return judged(holds, self._sentence(claim.model) if claim.model else self._summary())
