"""ROC curves, confusion matrices and readable models."""

from foldwise import tables
from foldwise.report.document import Cell, Figure, Section, Table
from foldwise.report.results import Measure, Place, Results
from foldwise.report.wording import count_cell, counted
from foldwise.study.metrics import METRICS

MOST_ROC_PANELS = 9
MOST_CURVES = 10
MOST_CONFUSION_CELLS = 6_000
MOST_LINES = 60


def _by_merit(results: Results, places: list[Place]) -> list[str]:
    """The control, and then the others by their mean on the headline metric."""
    measure = Measure(results.metrics[0])
    means = results.means(places, list(results.model_tags), measure).mean().dropna()
    order = means.sort_values(ascending=not METRICS[measure.metric].higher_is_better, kind="stable").index
    return sorted(order, key=lambda model: model != results.study.control)


def roc_curves(results: Results) -> list[Section]:
    binary = [name for name, tags in results.dataset_tags.items() if tags["classes"] == 2]
    places = results.places(binary, next(iter(results.conditions)))
    shown = places[:MOST_ROC_PANELS]
    if not (models := _by_merit(results, shown)):
        return []
    caption = "ROC curves, averaged over the folds; the positive class is in brackets."
    if len(shown) < len(places):
        caption += f" These are the first {len(shown)} of the {len(places)} two-class data sets."
    if len(models) > MOST_CURVES:
        caption += f" Shown are {MOST_CURVES} models: any control, and those with the best mean score."
    titles = [f"{place} ({results.datasets[place.dataset]['positive']})" for place in shown]
    data = {"places": shown, "titles": titles, "models": models[:MOST_CURVES]}
    return [Section("ROC curves", figures=[Figure("", caption, "roc", data)])]


def confusion_matrices(results: Results) -> dict[str, list[Table]]:
    """By data set. Each gets its first model; the others follow, data set by data set, while the page has room."""
    condition = next(iter(results.conditions))
    counts: dict[tuple[str, str], dict[tuple[str, str], int]] = {}
    confusion = results.table(tables.CONFUSION)
    columns = ["dataset", "model", "actual", "predicted", "count"]
    for dataset, model, actual, predicted, count in confusion.loc[
        confusion["condition"] == condition, columns
    ].to_numpy():
        counts.setdefault((dataset, model), {})[actual, predicted] = count
    matrices, room = {}, MOST_CONFUSION_CELLS
    for place in results.places(results.datasets, condition):
        classes = [name for name, rows in results.datasets[place.dataset]["profile"]["class_counts"].items() if rows]
        models = [model for model in _by_merit(results, [place]) if (place.dataset, model) in counts]
        if len(models) * len(classes) ** 2 > room:
            models = models[:1] if len(classes) ** 2 < MOST_CONFUSION_CELLS / 4 else []
        room -= len(models) * len(classes) ** 2
        if models:
            matrices[str(place)] = [_matrix(model, classes, counts[place.dataset, model]) for model in models]
    return matrices


def _matrix(model: str, classes: list[str], counts: dict[tuple[str, str], int]) -> Table:
    rows = [
        [Cell(actual), *(count_cell(counts.get((actual, guess), 0), bold=actual == guess) for guess in classes)]
        for actual in classes
    ]
    return Table("", model, ["", *classes], rows)


def readable_models(results: Results) -> list[Section]:
    listings = {}
    for model, description in results.context["descriptions"].items():
        lines = description["text"].splitlines()
        rest = [f"... and {counted(len(lines) - MOST_LINES, 'more line')}"] if len(lines) > MOST_LINES else []
        listings[f"{model} on {description['dataset']}"] = "\n".join(lines[:MOST_LINES] + rest)
    note = "Each model that a person can read, as fitted on one training fold."
    return [Section("Sample models", notes=[note], listings=listings)] if listings else []
