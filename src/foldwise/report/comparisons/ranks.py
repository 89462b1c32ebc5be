"""Ranking models over data sets, or over the folds of one."""

from collections.abc import Sequence

from foldwise.report import verdict_views as views
from foldwise.report.comparisons.base import Entrant, Judgement, Outcome, Untestable, judged
from foldwise.report.document import Cell, Section, Table
from foldwise.report.results import Place
from foldwise.report.sections.methods import paired_method
from foldwise.report.sections.scores import score_table
from foldwise.report.verdict_text import NOT_EQUIVALENCE, Reading, why_powerless
from foldwise.report.wording import count_cell, listed, p_cell, p_text, rope_text
from foldwise.stats.comparison import Comparison
from foldwise.stats.verdicts import Pair
from foldwise.study.analysis import Claim
from foldwise.study.selection import select

MOST_SEPARATE_TESTS = 200
"""Data sets times models, up to which a comparison that can find nothing is also made on each data set."""


class Ranks(Outcome):
    def _carry_out(self) -> None:
        control = self.spec.control or self.results.study.control
        self.places = self._complete(self.results.places(self.datasets, self.condition), control)
        self.control = control if control in self.models else None
        self._note_variants(self.places)
        self.reading = self._read(self.places)
        self.subgroups: dict[str, Reading] = {}
        for name, selection in self.spec.subgroups.items():
            chosen = select(selection, self.results.dataset_tags)
            if places := [place for place in self.places if place.dataset in chosen]:
                self.subgroups[name] = self._read(places)
            else:
                self.warnings.append(f"No data set of this run is in the subgroup {name}.")

    def _read(self, places: Sequence[Place]) -> Reading:
        tests = self._paired({model: Entrant(model, places) for model in self.models}, self.control)
        return Reading(tests, self.metric, self._where(places))

    @property
    def method(self) -> list[str]:
        pooled = [
            f"In one comparison ({self.spec.name}), variants of one table were averaged into one score."
        ] * self._pooled
        return paired_method(self.reading.tests) + pooled

    @property
    def _pooled(self) -> bool:
        return isinstance(self.reading.tests, Comparison) and len(self.reading.tests.scores) < len(self.places)

    def section(self, brief: bool = False) -> Section:
        reading, tests = self.reading, self.reading.tests
        ranks = {f"Average rank: {name}": part.tests.average_ranks for name, part in self.subgroups.items()}
        if isinstance(tests, Comparison) and len(self.models) > 1:
            ranks["Average rank" + ", by source" * self._pooled] = tests.average_ranks
        scores = score_table(self.results, self.places, tests.order, self.measure, ranks)
        section = Section(
            self.spec.name,
            reading.summary,
            [*reading.findings, *(f"{name}: {part.summary}" for name, part in self.subgroups.items())],
            [*reading.warnings, *self.warnings],
            figures=views.figures(reading, brief),
            tables=[views.ranking_table(reading), scores, *views.test_tables(reading)],
        )
        if self.subgroups:
            section.tables.append(self._subgroup_table())
        few = 1 < len(self.places) <= MOST_SEPARATE_TESTS / len(self.models)
        if few and not brief and not tests.can_reject and len(self.models) > 1:
            section.tables += self._separate_tests()
        return section

    def _subgroup_table(self) -> Table:
        rows = []
        for name, part in self.subgroups.items():
            tests = part.tests
            omnibus = p_cell(tests.friedman.pvalue) if isinstance(tests, Comparison) else Cell("")
            differing = count_cell(sum(pair.significant for pair in tests.family))
            rows.append(
                [Cell(name), Cell(part.where.partition(" ")[2]), Cell(listed(tests.leaders)), omnibus, differing]
            )
        caption = "Each subgroup is a family of its own. Different leaders do not show that the subgroups differ."
        return Table("subgroups", caption, ["Subgroup", "Data", "Best rank", "Friedman p", "Significant pairs"], rows)

    def _separate_tests(self) -> list[Table]:
        separate = {place: self._read([place]) for place in self.places}
        rows = [
            [Cell(str(place)), Cell(pair.model), Cell(pair.other), *views.pair_cells(pair)]
            for place, reading in separate.items()
            if reading.tests.can_reject
            for pair in reading.tests.against(reading.subject)
        ]
        caption = f"Each data set as a family of its own. {views.test_caption(separate[self.places[0]].tests)}"
        columns = ["Data set", "Model", "Against", *views.PAIR_COLUMNS]
        return [Table("each-data-set", caption, columns, rows, folded=True)] if rows else []

    def judge(self, claim: Claim) -> Judgement:
        self._require(claim.model, *claim.than)
        if claim.subgroup and claim.subgroup not in self.subgroups:
            raise Untestable(f"No data set of this run is in the subgroup {claim.subgroup}.")
        reading = self.subgroups[claim.subgroup] if claim.subgroup else self.reading
        tests = reading.tests
        pairs = tests.against(claim.model) if claim.model else tests.family
        pairs = [pair for pair in pairs if not claim.than or pair.other in claim.than]
        if not pairs:
            raise Untestable("There is no other model to compare with.")
        if claim.expect == "best":
            return _judge_best(reading, pairs)
        overall = isinstance(tests, Comparison) and tests.omnibus_can_reject and not claim.model
        if not tests.can_reject and not overall:
            raise Untestable(why_powerless(tests))
        if not all(pair.tested for pair in pairs):
            raise Untestable("A model that it concerns has failed fits.")
        if claim.expect == "equivalent":
            chances = {pair.other: tests.effect(*pair[:2]).equivalent for pair in pairs}
            shown = listed(f"{other} {chance:.2f}" for other, chance in chances.items())
            evidence = f"The probability that {claim.model} is within {rope_text(self.rope, self.metric)} of: {shown}."
            return judged(min(chances.values()) >= 1 - self.alpha, evidence)
        evidence = f"{reading.omnibus} {_pairs_text(pairs) if not overall else ''}".strip()
        if claim.expect in ("better", "worse"):
            return judged(all(pair.verdict == claim.expect for pair in pairs), evidence)
        differs = tests.omnibus_rejects if overall else any(p.significant for p in pairs)
        return judged(
            differs == (claim.expect == "difference"), evidence if differs else f"{evidence} {NOT_EQUIVALENCE}"
        )


def _pairs_text(pairs: list[Pair]) -> str:
    shown = [f"{pair.model} against {pair.other}: {pair.verdict} (adjusted {p_text(pair.adjusted)})" for pair in pairs]
    return "; ".join(shown[:6]) + (f"; and {len(shown) - 6} more." if len(shown) > 6 else ".")


def _judge_best(reading: Reading, pairs: list[Pair]) -> Judgement:
    ranks, model = reading.tests.average_ranks, pairs[0].model
    beaten = sum(pair.verdict == "better" for pair in pairs)
    evidence = (
        f"{reading.lead} {model} ranks {ranks[model]:.2f}, and is significantly better than {beaten} of "
        f"the {len(pairs)} others."
    )
    return judged(all(ranks[model] < ranks[pair.other] for pair in pairs), evidence)
