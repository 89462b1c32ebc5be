"""A paper's figures beside ours."""

from math import isnan

import pandas as pd

from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.results import Measure, Place, Results
from foldwise.report.wording import NOTHING, capital, count_cell, counted, gap, heading, scale, score_cell
from foldwise.study.metrics import METRICS, Metric


def published_figures(results: Results) -> list[Section]:
    published = results.study.published
    if published is None:
        return []
    section = Section("Published figures", notes=[published.citation] * bool(published.citation))
    section.notes += published.notes
    rows = []
    for row in results.context["published"]:
        place, known = Place(row["dataset"], row["condition"]), row["metric"] in METRICS
        if known and not isnan(ours := results.score(place, row["model"], Measure(row["metric"])).value):
            rows.append((row["metric"], str(place), row["model"], ours, float(row["value"])))
    if unmatched := len(results.context["published"]) - len(rows):
        section.warnings.append(f"This run has no score to set beside {counted(unmatched, 'published figure')}.")
    matched = pd.DataFrame(rows, columns=["metric", "place", "model", "ours", "theirs"])
    for name, figures in matched.groupby("metric", sort=False):
        metric, differences = METRICS[name], figures["ours"] - figures["theirs"]
        section.findings.append(
            f"{capital(metric.label)}: ours minus the published is {gap(differences.mean(), metric)} on average over "
            f"{counted(len(figures), 'figure')}, from {gap(differences.min(), metric)} "
            f"to {gap(differences.max(), metric)}."
        )
        section.tables += [_by_model(name, figures, metric), _side_by_side(name, figures, metric)]
        if not metric.measured:
            section.figures.append(_scatter(name, figures, metric))
    return [section]


def _by_model(name: str, figures: pd.DataFrame, metric: Metric) -> Table:
    rows = []
    for model, own in figures.groupby("model", sort=False):
        differences = own["ours"] - own["theirs"]
        means = [score_cell(own[side].mean(), metric) for side in ("ours", "theirs")]
        gaps = [
            score_cell(value, metric, "+") for value in (differences.mean(), differences[differences.abs().idxmax()])
        ]
        rows.append([Cell(str(model)), count_cell(len(own)), *means, *gaps])
    columns = ["Model", "Figures", "Ours", "Published", "Difference", "Largest difference"]
    return Table(f"{name} means", f"Mean {heading(metric)}, where there is both a score and a figure.", columns, rows)


def _side_by_side(name: str, figures: pd.DataFrame, metric: Metric) -> Table:
    cells = {
        (place, model): [score_cell(ours, metric), score_cell(theirs, metric)]
        for _, place, model, ours, theirs in figures.itertuples(index=False)
    }
    models = figures["model"].unique().tolist()
    rows = [
        [Cell(place), *(cell for model in models for cell in cells.get((place, model), [NOTHING] * 2))]
        for place in figures["place"].unique()
    ]
    columns = ["Data set", *(label for model in models for label in (model, f"{model}, published"))]
    return Table(name, f"{capital(heading(metric))}: ours, and the published figure.", columns, rows)


def _scatter(name: str, figures: pd.DataFrame, metric: Metric) -> Figure:
    series = [
        {"name": model, "x": (own["theirs"] * scale(metric)).tolist(), "y": (own["ours"] * scale(metric)).tolist()}
        for model, own in figures.groupby("model", sort=False)
    ]
    data = {"series": series, "x_label": f"published {heading(metric)}", "y_label": f"our {heading(metric)}"}
    return Figure(name, "One point per data set and model; on the line, the two agree.", "scatter", data)
