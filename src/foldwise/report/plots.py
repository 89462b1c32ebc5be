"""The plot stage: each figure of an analysis as PDF and PNG."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure as Drawing

from foldwise import tables
from foldwise.files import atomic
from foldwise.report.document import Figure, read_analysis
from foldwise.report.figures import canvas, charts
from foldwise.report.figures.diagram import diagram
from foldwise.report.figures.matrix import matrix

DPI = 160
Painters = dict[str, Callable[..., Drawing]]
PAINTERS: Painters = {
    "diagram": diagram,
    "matrix": matrix,
    "scatter": charts.scatter,
    "tradeoff": charts.tradeoff,
    "lines": charts.lines,
    "boxes": charts.boxes,
}


def plot(output: Path, scores: Path, analysis: Path, shard: int = 0, shards: int = 1) -> None:
    """Draw every `shards`-th figure, starting at `shard`."""
    with atomic(output) as scratch:
        save_figures(scratch, read_analysis(analysis).figures[shard::shards], painters(scores))


def painters(scores: Path) -> Painters:
    return PAINTERS | {"roc": partial(_roc, scores)}


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(canvas.style()), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def save_figures(folder: Path, figures: Iterable[Figure], painters: Painters = PAINTERS) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with styled():
        for figure in figures:
            drawing = painters[figure.kind](**figure.data)
            drawing.savefig(folder / f"{figure.name}.png", dpi=DPI)
            drawing.savefig(folder / f"{figure.name}.pdf", metadata={"CreationDate": None})


def _roc(scores: Path, places: list[list[str]], titles: list[str], models: list[str]) -> Drawing:
    points = tables.read(scores / "roc.csv", tables.ROC)
    rows = points.groupby(["dataset", "condition", "model"]).indices
    fpr, tpr = points["fpr"].to_numpy(), points["tpr"].to_numpy()
    panels = []
    for place, title in zip(places, titles, strict=True):
        curves = {model: rows[*place, model] for model in models if (*place, model) in rows}
        series = [{"name": model, "x": fpr[at], "y": tpr[at]} for model, at in curves.items()]
        chance = {"name": "chance", "x": [0, 1], "y": [0, 1]}
        panels.append({"title": title, "x_label": "false positive rate", "series": series, "guides": [chance]})
    return charts.lines(panels, "true positive rate", markers=False)
