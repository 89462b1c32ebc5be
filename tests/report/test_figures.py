from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from foldwise import compare
from foldwise.report import verdict_views as views
from foldwise.report.plots import DPI, PAINTERS, styled
from foldwise.report.verdict_text import Reading
from foldwise.study.metrics import METRICS

LONG = "hierarchy-of-naive-Bayes-WITH-multiple-paths-{}"


def reading(count, name, seed=0, **options):
    generator = np.random.default_rng(seed)
    scores = generator.normal(0.8, 0.02, (25, count)) + generator.uniform(0, 0.1, count)
    tests = compare(pd.DataFrame(scores, columns=[name.format(index) for index in range(count)]), **options)
    return Reading(tests, METRICS["accuracy"], "here")


def assert_legible(kind, data, monkeypatch):
    drawn, draw = [], Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn.append((text.get_text(), text.get_window_extent(renderer).padded(-1)))

    with styled(), monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure = PAINTERS[kind](**data)
        figure.set_dpi(DPI)
        FigureCanvasAgg(figure).draw()
    assert len(drawn) > 3
    assert [
        text for text, box in drawn if not (figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max))
    ] == []
    assert [(a, b) for (a, first), (b, second) in combinations(drawn, 2) if first.overlaps(second)] == []


@pytest.mark.parametrize(
    ("count", "name"), [(2, "m{}"), (2, LONG), (5, "m{}"), (5, LONG), (12, "model {}"), (30, LONG)]
)
def test_no_text_overlaps_or_is_cut_off_in_a_comparison(count, name, monkeypatch):
    for figure in views.figures(reading(count, name, post_hoc="bonferroni-dunn", control=name.format(0))):
        assert_legible(figure.kind, figure.data, monkeypatch)


@pytest.mark.parametrize("count", [2, 30])
def test_no_text_overlaps_or_is_cut_off_in_a_chart(count, monkeypatch):
    names = [LONG.format(index) for index in range(count)]
    series = [{"name": name, "x": [index + 1, 40], "y": [0.7 + index / 4e3, 0.71]} for index, name in enumerate(names)]
    labelled = {"series": series, "x_label": names[0], "y_label": names[1]}
    panel = {"title": names[0], "series": series, "x_label": "level"}
    assert_legible("scatter", labelled, monkeypatch)
    assert_legible("tradeoff", labelled, monkeypatch)
    assert_legible("lines", {"panels": [panel, panel | {"ticks": names[:4]}], "y_label": "AUC"}, monkeypatch)
    boxes = [{"title": names[0], "samples": {name: [91.25, 91.5, None] for name in names}}]
    assert_legible("boxes", {"panels": boxes, "label": "AUC"}, monkeypatch)


@pytest.mark.parametrize(("count", "post_hoc"), [(6, "wilcoxon-holm"), (6, "nemenyi"), (30, "wilcoxon-holm")])
@pytest.mark.parametrize("seed", range(3))
def test_the_drawn_bars_agree_with_the_p_values(count, post_hoc, seed):
    read = reading(count, "m{}", seed, post_hoc=post_hoc)
    tests, spec = read.tests, views.diagram(read)
    with styled():
        axes = PAINTERS["diagram"](**spec.data).axes[0]
    bars = next(lines for lines in axes.collections if lines.get_gid() == "bars").get_segments()
    if axes.lines:  # a row per model, and upright bars
        along, places = 1, axes.lines[0].get_ydata()
    else:
        elbows = next(lines for lines in axes.collections if len(lines.get_segments()[0]) == 3)
        along, places = 0, [elbow[0, 0] for elbow in elbows.get_segments()]
    place = dict(zip(tests.order, places, strict=True))
    assert any(pair.adjusted <= 0.05 for pair in tests.pairs)
    for pair in tests.pairs:
        joined = any(all(bar[0, along] <= place[model] <= bar[1, along] for model in pair[:2]) for bar in bars)
        assert (joined or pair in tests.unjoined) == (pair.adjusted > 0.05)
    assert ("no bar can show" in spec.caption) == bool(tests.unjoined)
