"""The compare stage: every test of a study, with its sentences, tables and the data of its figures."""

from pathlib import Path

from foldwise.files import atomic
from foldwise.report.comparisons.anova import Anova
from foldwise.report.comparisons.base import Judgement, Outcome, Untestable
from foldwise.report.comparisons.ranks import Ranks
from foldwise.report.comparisons.recommend import Recommend
from foldwise.report.comparisons.runs import Runs
from foldwise.report.comparisons.sweep import Sweep, sweep_label
from foldwise.report.comparisons.versions import Versions
from foldwise.report.document import Analysis, JudgedClaim, Section, Status, name_files
from foldwise.report.results import Measure, Results
from foldwise.report.sections.costs import run_times
from foldwise.report.sections.methods import methods_paragraph
from foldwise.report.sections.predictions import roc_curves
from foldwise.report.sections.published import published_figures
from foldwise.report.sections.scores import all_scores
from foldwise.report.wording import capital
from foldwise.study.analysis import Claim, ComparisonSpec
from foldwise.study.metrics import METRICS
from foldwise.study.perturbations import CLEAN

KINDS: dict[str, type[Outcome]] = {
    "ranks": Ranks,
    "versions": Versions,
    "sweep": Sweep,
    "runs": Runs,
    "anova": Anova,
    "recommend": Recommend,
}
# A claim about several comparisons takes the first of these that any of them gives.
PRECEDENCE: tuple[Status, ...] = ("not supported", "not testable", "supported")
MOST_UNFOLDED = 3
DETAILS = ("scores", "omnibus", "effects")
"""The tables that a report of many comparisons folds away, after the first."""
Outcomes = dict[str, Outcome | Untestable]


def analyse(output: Path, scores: Path) -> None:
    results = Results(scores)
    specs = results.study.comparisons or default_comparisons(results)
    outcomes = {spec.name: _carry_out(spec, results) for spec in specs}
    # Of the default rankings, only the headline gets the matrix and the scatter plot.
    sections = [
        _section(spec, outcomes[spec.name], brief=index > 0 and not results.study.comparisons)
        for index, spec in enumerate(specs)
    ]
    if len(sections) > MOST_UNFOLDED:
        for table in (table for section in sections[1:] for table in section.tables if table.name in DETAILS):
            table.folded = True
    methods = [text for outcome in outcomes.values() if isinstance(outcome, Outcome) for text in outcome.method]
    further = [*published_figures(results), *all_scores(results, _shown_whole(outcomes, results)), *roc_curves(results)]
    further.append(run_times(results))
    name_files((section.title, figure) for section in (*sections, *further) for figure in section.figures)
    claims = [_judge(claim, outcomes) for claim in results.study.claims]
    with atomic(output) as scratch:
        scratch.write_bytes(Analysis(sections, further, claims, methods_paragraph(results, methods)).to_json())


def default_comparisons(results: Results) -> list[ComparisonSpec]:
    study, headline = results.study, results.metrics[0]
    first, *later = results.conditions
    specs = []
    for metric, condition in [*((name, first) for name in results.metrics), *((headline, name) for name in later)]:
        name = capital(METRICS[metric].label) + ("" if condition == CLEAN else f" under {condition}")
        specs.append(ComparisonSpec(name=name, metric=metric, condition=condition))
    one_split = study.protocol.holdout and study.protocol.repeats == 1
    seeded = [model.name for model in study.models if model.runs > 1]
    if one_split and len(seeded) > 1:
        control = study.control if study.control in seeded else None
        specs.insert(1, ComparisonSpec(name="Seeded runs", kind="runs", models=[*seeded], control=control))
    for kind, sweep in study.perturb.sweeps.items():
        if len(sweep.levels) > 1:
            name = f"{capital(METRICS[headline].label)} against {sweep_label(kind)}"
            specs.append(ComparisonSpec(name=name, kind="sweep", over=kind))
    return specs


def _carry_out(spec: ComparisonSpec, results: Results) -> Outcome | Untestable:
    try:
        return KINDS[spec.kind](spec, results)
    except Untestable as reason:
        return reason


def _section(spec: ComparisonSpec, outcome: Outcome | Untestable, brief: bool) -> Section:
    if isinstance(outcome, Untestable):
        section = Section(spec.name, str(outcome), [str(outcome)])
    else:
        section = outcome.section(brief) if isinstance(outcome, Ranks) else outcome.section()
    section.notes = [spec.description] if spec.description else []
    return section


def _shown_whole(outcomes: Outcomes, results: Results) -> set[tuple[str, Measure]]:
    return {
        (outcome.condition, outcome.measure)
        for outcome in outcomes.values()
        if isinstance(outcome, Ranks | Runs)
        and len(outcome.models) == len(results.model_tags)
        and len(outcome.places) == len(results.places(results.datasets, outcome.condition))
    }


def _judge_in(claim: Claim, outcome: Outcome | Untestable) -> Judgement:
    if isinstance(outcome, Untestable):
        return Judgement("not testable", str(outcome))
    try:
        return outcome.judge(claim)
    except Untestable as reason:
        return Judgement("not testable", str(reason))


def _judge(claim: Claim, outcomes: Outcomes) -> JudgedClaim:
    judgements = {name: _judge_in(claim, outcomes[name]) for name in claim.comparison}
    status = min((each.status for each in judgements.values()), key=PRECEDENCE.index, default=PRECEDENCE[1])
    evidence = " ".join([*(f"{name}: {each.evidence}" for name, each in judgements.items()), claim.note]).strip()
    return JudgedClaim(claim.text, status, evidence or "No comparison of this study tests it.")
