"""Tables of scores by data set and model."""

from collections.abc import Mapping, Sequence
from math import isnan

import pandas as pd

from foldwise.report.document import Cell, Section, Table
from foldwise.report.results import Measure, Place, Results, Score
from foldwise.report.verdict_views import best_marked, rank_row
from foldwise.report.wording import capital, digits, heading
from foldwise.study.metrics import METRICS, Metric
from foldwise.study.perturbations import CLEAN

PARTLY = "†"


def _cell(mean: Cell, score: Score, fits: int, metric: Metric) -> Cell:
    if score.failed:
        return Cell(f"failed ({score.failed})")
    if not score.folds:
        return Cell("n/a")
    spread = "" if isnan(score.sd) else f" ± {digits(score.sd, metric)}"
    return mean._replace(text=mean.text + spread + (PARTLY if score.folds < fits else ""))


def score_table(
    results: Results,
    places: Sequence[Place],
    models: Sequence[str],
    measure: Measure,
    ranks: Mapping[str, pd.Series] | None = None,
) -> Table:
    metric, rows = METRICS[measure.metric], []
    for place in places:
        scores = [results.score(place, model, measure) for model in models]
        means = best_marked([score.value for score in scores], metric)
        fits = [results.score(place, model, Measure("fit_s")).folds for model in models]
        rows.append([Cell(place.dataset), *(_cell(*each, metric) for each in zip(means, scores, fits, strict=True))])
    footer = [rank_row(label, values, list(models)) for label, values in (ranks or {}).items()]
    if len(places) > 1:
        overall = results.means(places, models, measure).mean(skipna=False).tolist()
        footer.insert(0, [Cell("Mean"), *best_marked(overall, metric)])
    under = "" if places[0].condition == CLEAN else f" under {places[0].condition}"
    caption = (
        f"{capital(heading(metric))} on the {measure.part} rows{under}: mean ± standard deviation over the fits, "
        f"with the {'highest' if metric.higher_is_better else 'lowest'} in bold."
    )
    texts = [cell.text for row in rows for cell in row[1:]]
    if any(text.endswith(PARTLY) for text in texts):
        caption += f" {PARTLY} Folds on which the metric is undefined, such as those that lack a class, are left out."
    if any(text.startswith("failed") for text in texts):
        caption += " A failure shows the number of fits that failed."
    return Table("scores", caption, ["Data set", *models], rows + footer, footer=len(footer))


def all_scores(results: Results, shown: set[tuple[str, Measure]]) -> list[Section]:
    """A table for each condition, metric and part that no comparison has shown whole."""
    parts = dict.fromkeys(["test", *(key[-1] for key in results.summary)])
    tables = []
    for condition in results.conditions:
        places = results.places(results.datasets, condition)
        for measure in (Measure(metric, part) for part in parts for metric in results.metrics):
            models = [m for m in results.model_tags if any((*p, m, *measure) in results.summary for p in places)]
            if models and (condition, measure) not in shown:
                table = score_table(results, places, models, measure)
                table.name, table.folded = f"{measure.metric} {measure.part} {condition}", True
                tables.append(table)
    return [Section("All scores", tables=tables)] if tables else []
