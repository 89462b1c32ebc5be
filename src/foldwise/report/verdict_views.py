"""The tables and figures of one comparison's tests."""

from math import isnan

import pandas as pd

from foldwise.report.document import Cell, Figure, Table
from foldwise.report.verdict_text import Reading
from foldwise.report.wording import (
    NOTHING,
    capital,
    count_cell,
    digits,
    heading,
    listed,
    number,
    p_cell,
    p_digits,
    p_text,
    rope_text,
    scale,
    score_cell,
)
from foldwise.stats import friedman
from foldwise.stats.comparison import Comparison
from foldwise.stats.verdicts import DECIMALS, Effect, Pair, Verdicts
from foldwise.study.metrics import Metric

PAIR_COLUMNS = ["Wins", "Ties", "Losses", "Statistic", "p", "Adjusted p", "Verdict"]
EFFECT_COLUMNS = ["Difference", "Low", "High", "P(better)", "P(equivalent)", "P(worse)"]


def best_marked(values: list[float], metric: Metric) -> list[Cell]:
    """The best in bold, ties too."""
    rounded = [round(value, DECIMALS) for value in values]
    known = [value for value in rounded if not isnan(value)]
    best = (max if metric.higher_is_better else min)(known) if len(values) > 1 and known else None
    return [score_cell(value, metric, bold=value == best) for value in rounded]


def rank_row(label: str, ranks: pd.Series, models: list[str]) -> list[Cell]:
    cells = (number(ranks[model], bold=ranks[model] == ranks.min()) if model in ranks else NOTHING for model in models)
    return [Cell(label), *cells]


def ranking_table(reading: Reading) -> Table:
    tests, metric = reading.tests, reading.metric
    means = best_marked(tests.scores.mean(skipna=False)[tests.order].tolist(), metric)
    rows = [
        [
            Cell(model),
            number(tests.average_ranks[model], bold=model in tests.leaders),
            mean if mean.text else Cell("failed"),
        ]
        for model, mean in zip(tests.order, means, strict=True)
    ]
    rank = "Average rank" if isinstance(tests, Comparison) else "Rank"
    return Table("ranking", f"Ranking {reading.where}; 1 is best.", ["Model", rank, f"Mean {heading(metric)}"], rows)


def pair_cells(pair: Pair) -> list[Cell]:
    counts = map(count_cell, (pair.wins, pair.ties, pair.losses))
    verdict = Cell(pair.verdict, bold=pair.significant)
    test = [number(pair.statistic), p_cell(pair.pvalue), p_cell(pair.adjusted, pair.significant)]
    return [*counts, *(test if pair.tested else [NOTHING] * len(test)), verdict]


def effect_cells(effect: Effect, metric: Metric) -> list[Cell]:
    return [*(score_cell(value, metric, "+") for value in effect[:3]), *map(number, effect[3:])]


def test_caption(tests: Verdicts) -> str:
    statistic = "t" if not isinstance(tests, Comparison) else "z" if tests.on_ranks else "W+ minus W-"
    unit = "data sets" if isinstance(tests, Comparison) else "splits"
    test = f"{capital(tests.test_name)}, two-sided, alpha {tests.alpha:g}"
    return f"{test}. The statistic is {statistic}; wins count {unit}."


def effect_caption(tests: Verdicts, metric: Metric) -> str:
    estimate, test = ("Hodges-Lehmann", "signed-rank") if isinstance(tests, Comparison) else ("mean", "correlated t")
    return (
        f"The {estimate} difference in {heading(metric)} with its unadjusted {100 * (1 - tests.alpha):g}% interval "
        f"(blank if there are too few scores). The probabilities are from the Bayesian {test} test, where equivalent "
        f"means within {rope_text(tests.rope, metric)}."
    )


def _omnibus_table(tests: Comparison) -> Table:
    rows = []
    for name, run in (("Friedman", friedman.friedman), ("Iman-Davenport", friedman.iman_davenport)):
        for ties in ("corrected", "not corrected"):
            test = run(tests.ranks.to_numpy(), tie_corrected=ties == "corrected")
            df = ", ".join(map(str, test.df))
            rows.append([Cell(name), Cell(ties), number(test.statistic, ".3f"), Cell(df), p_cell(test.pvalue)])
    caption = "Do the models differ at all? Tied scores share their mean rank. The first row decides."
    return Table("omnibus", caption, ["Test", "Ties", "Statistic", "Degrees of freedom", "p"], rows)


def test_tables(reading: Reading) -> list[Table]:
    tests, subject = reading.tests, reading.subject
    if len(tests.order) < 2 or len(tests.scores) < 2:
        return []
    family = f"Adjusted over all {len(tests.pairs)} pairs." if len(tests.order) > 2 else ""
    own_family = f"Adjusted over these {tests.family_size} comparisons." if family and tests.control else family
    tables = [
        Table(
            "tests",
            f"{subject} against each other model. {test_caption(tests)} {own_family}".strip(),
            ["Against", *PAIR_COLUMNS],
            [[Cell(pair.other), *pair_cells(pair)] for pair, _ in reading.rivals],
        ),
        Table(
            "effects",
            f"{subject} minus each other model. {effect_caption(tests, reading.metric)}",
            ["Against", *EFFECT_COLUMNS],
            [[Cell(pair.other), *effect_cells(effect, reading.metric)] for pair, effect in reading.rivals],
        ),
    ]
    if family:
        rows = [[Cell(pair.model), Cell(pair.other), *pair_cells(pair)] for pair in tests.pairs]
        caption = f"All pairs. {test_caption(tests)} {family}"
        tables.append(Table("pairs", caption, ["Model", "Against", *PAIR_COLUMNS], rows, folded=True))
    return [_omnibus_table(tests), *tables] if isinstance(tests, Comparison) and tests.has_omnibus else tables


def diagram(reading: Reading) -> Figure:
    tests, order = reading.tests, reading.tests.order
    title = f"{capital(tests.test_name)}, alpha {tests.alpha:g}"
    if isinstance(tests, Comparison):
        axis, values, critical = "average rank", tests.average_ranks, tests.critical_difference
        title += f"\nFriedman {p_text(tests.friedman.pvalue)}" if tests.has_omnibus else ""
    else:
        axis, values, critical = heading(reading.metric), tests.scores.mean(skipna=False) * scale(reading.metric), None
    are_ranks, rows = isinstance(tests, Comparison), ranking_table(reading).rows
    data = {
        "labels": [f"{model} ({row[1 if are_ranks else 2].text})" for model, row in zip(order, rows, strict=True)],
        "values": values[order].tolist(),
        "bars": [[order.index(clique[0]), order.index(clique[-1])] for clique in tests.cliques],
        "title": title,
        "axis": axis,
        "are_ranks": are_ranks,
        "bold": [model == tests.control for model in order],
        "critical_difference": critical,
    }
    return Figure(
        "diagram", f"{capital(reading.metric.label)} {reading.where}. {_bars_caption(tests)}", "diagram", data
    )


def _bars_caption(tests: Verdicts) -> str:
    if tests.diagram_is_of_control:
        return f"The bar covers the models that do not differ significantly from {tests.control}."
    text = "A bar joins models of which no two differ significantly, with all pairs as one family."
    if tests.unjoined:
        couples = listed((f"{pair.model} with {pair.other}" for pair in tests.unjoined), most=12)
        text += f" Not significant either, though no bar can show it: {couples}."
    joined = {frozenset(pair[:2]) for pair in tests.pairs if not pair.significant}
    if only := [pair.other for pair in tests.versus_control if pair.significant and frozenset(pair[:2]) in joined]:
        text += f" In the smaller family of tests against it, {tests.control} also differs from {listed(only)}."
    return text


def matrix(reading: Reading) -> Figure:
    tests, metric, order = reading.tests, reading.metric, reading.tests.order
    scores = {model: tests.scores[model].to_numpy() for model in order}
    cells = []
    for pair in [*tests.pairs, *map(Pair.reversed, tests.pairs)]:
        difference = float((scores[pair.model] - scores[pair.other]).mean())
        cells.append(
            {
                "row": order.index(pair.model),
                "column": order.index(pair.other),
                "share": (pair.wins - pair.losses) / len(tests.scores),
                "lines": [
                    "failed" if isnan(difference) else digits(difference, metric, "+"),
                    f"{pair.wins}/{pair.ties}/{pair.losses}",
                    p_digits(pair.adjusted) if pair.tested else "",
                ],
                "verdict": pair.verdict,
            }
        )
    caption = (
        f"Each row's model against each column's: blue where it wins more often, orange where it loses more often. "
        f"The table of all pairs has the tests ({tests.test_name}, alpha {tests.alpha:g})."
    )
    return Figure("matrix", caption, "matrix", {"models": order, "cells": cells, "unit": heading(metric)})


def duel(reading: Reading) -> Figure:
    pair = reading.rivals[0][0]
    points = reading.tests.scores[[pair.other, pair.model]].dropna() * scale(reading.metric)
    unit = "data set" if isinstance(reading.tests, Comparison) else "split"
    side = "above" if reading.metric.higher_is_better else "below"
    caption = (
        f"{pair.model} against its best-ranked rival, one point per {unit}; it wins {side} the line. "
        f"Wins, ties and losses: {pair.wins}, {pair.ties} and {pair.losses}."
    )
    data = {
        "series": [{"name": "", "x": points[pair.other].tolist(), "y": points[pair.model].tolist()}],
        "x_label": f"{pair.other}: {heading(reading.metric)}",
        "y_label": f"{pair.model}: {heading(reading.metric)}",
    }
    return Figure("scatter", caption, "scatter", data)


def figures(reading: Reading, brief: bool = False) -> list[Figure]:
    rows, models = reading.tests.scores.shape
    if rows < 2 or models < 2:
        return []
    painters = [diagram] if brief else [diagram, duel] if models == 2 else [diagram, matrix, duel]
    return [painter(reading) for painter in painters]
