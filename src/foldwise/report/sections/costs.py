"""Run times and model sizes, beside the scores that they buy."""

from collections.abc import Sequence

import pandas as pd

from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.results import Measure, Place, Results
from foldwise.report.sections.scores import score_table
from foldwise.report.verdict_views import best_marked
from foldwise.report.wording import capital, counted, heading, scale
from foldwise.study.metrics import METRICS, Metric

FIT = METRICS["fit_s"]
COSTS = [name for name, metric in METRICS.items() if metric.measured]


def mean_costs(results: Results, places: Sequence[Place], models: Sequence[str], measure: Measure) -> pd.DataFrame:
    """A row per model, best score first. Any failed fit makes its row NaN."""
    measures = {"score": measure, **{name: Measure(name) for name in COSTS}}
    costs = pd.DataFrame({name: results.means(places, models, m).mean(skipna=False) for name, m in measures.items()})
    return costs.sort_values("score", ascending=not METRICS[measure.metric].higher_is_better, kind="stable")


def cost_table(costs: pd.DataFrame, metric: Metric) -> Table:
    metrics = {"score": metric, **{name: METRICS[name] for name in COSTS if costs[name].notna().any()}}
    columns = [best_marked(costs[name].tolist(), each) for name, each in metrics.items()]
    if "size" in metrics:
        columns[-1] = [cell._replace(bold=False) for cell in columns[-1]]
    rows = [[Cell(model), *cells] for model, *cells in zip(costs.index, *columns, strict=True)]
    caption = (
        "Means per fit. Size is in each model's own units, such as leaves or weights. A failure leaves a blank row."
    )
    return Table("means", caption, ["Model", *(capital(heading(each)) for each in metrics.values())], rows)


def cost_figure(costs: pd.DataFrame, metric: Metric) -> list[Figure]:
    known = costs.dropna(subset=["score", "fit_s"])
    series = [
        {"name": model, "x": [row["fit_s"]], "y": [row["score"] * scale(metric)]} for model, row in known.iterrows()
    ]
    data = {"series": series, "x_label": "mean fit time (s)", "y_label": f"mean {heading(metric)}"}
    caption = f"{capital(metric.label)} against time. The line joins the models that no faster model beats."
    return [Figure("against-time", caption, "tradeoff", data)] if len(series) > 1 else []


def run_times(results: Results) -> Section:
    measure, condition = Measure(results.metrics[0]), next(iter(results.conditions))
    places, metric = results.places(results.datasets, condition), METRICS[measure.metric]
    ran = {model: [p for p in places if (*p, model, *measure) in results.summary] for model in results.model_tags}
    section = Section("Run times")
    if models := [model for model in ran if ran[model] == places]:
        costs = mean_costs(results, places, models, measure)
        section.notes.append(f"Means over {counted(len(places), 'data set')}, for the models that ran on all of them.")
        section.figures, section.tables = cost_figure(costs, metric), [cost_table(costs, metric)]
    for name in COSTS:
        if models := [model for model in ran if any(results.score(p, model, Measure(name)).folds for p in places)]:
            table = score_table(results, places, models, Measure(name))
            table.name, table.folded = name, True
            table.caption = table.caption.replace(" on the test rows", "")
            section.tables.append(table)
    return section
