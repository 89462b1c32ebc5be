import csv

import pytest
from pydantic import ValidationError

from foldwise.study.analysis import ComparisonSpec, analysis_mistakes
from foldwise.study.load import find_study, load_study
from foldwise.study.schema import Study
from foldwise.study.selection import select


def mistakes(comparison, claim=None):
    study = Study(
        name="s",
        datasets=[{"name": "iris", "tags": {"noise": 0.1, "complete": "wien"}}, {"name": "wine"}],
        models=[{"name": name, "estimator": "a.B", "tags": {"family": "tree"}} for name in ("forest", "stump")],
        perturb={"missing": [0, 0.1]},
        comparisons=[{"name": "main", **comparison}],
        claims=[{"text": "t", "comparison": "main", **(claim or {})}],
    )
    return analysis_mistakes(study)


@pytest.mark.parametrize(
    ("comparison", "claim", "key", "message"),
    [
        ({"models": ["forrest"]}, None, "comparisons.0.models", "did you mean 'forest'"),
        ({"models": {"famly": "tree"}}, None, "comparisons.0.models", "did you mean 'family'"),
        ({"models": {"family": "trees"}}, None, "comparisons.0.models", "did you mean 'tree'"),
        ({"subgroups": {"big": {"row": {"above": 5}}}}, None, "comparisons.0.subgroups.big", "did you mean 'rows'"),
        ({"condition": "missing=0.10"}, None, "comparisons.0.condition", "did you mean 'missing=0.1'"),
        ({"metric": "kappa"}, None, "comparisons.0.metric", "add 'kappa'"),
        ({"metric": "auc_legacy"}, None, "comparisons.0.metric", "only beside published"),
        ({"part": "train"}, None, "comparisons.0.part", "score_training"),
        ({"models": "forest", "control": "stump"}, None, "comparisons.0.control", "unknown model"),
        ({"kind": "versions", "pair_by": "complete"}, None, "comparisons.0.pair_by", "did you mean 'wine'"),
        ({"kind": "anova", "factors": ["nois"]}, None, "comparisons.0.factors", "did you mean 'noise'"),
        ({}, {"comparison": "mian"}, "claims.0.comparison", "did you mean 'main'"),
        ({}, {"expect": "declines"}, "claims.0.expect", "of kind ranks"),
        ({}, {"model": "forest", "than": "stmp"}, "claims.0.than", "did you mean 'stump'"),
    ],
)
def test_a_mistake_names_its_key(comparison, claim, key, message):
    ((found, text),) = mistakes(comparison, claim)
    assert found == key
    assert message in text


def test_a_key_of_another_kind_is_refused():
    with pytest.raises(ValidationError, match="over needs kind: sweep"):
        ComparisonSpec(name="c", over="noise")


@pytest.mark.parametrize(
    ("selection", "chosen"),
    [
        ("b", "b"),
        ({"k": 1}, "a"),
        ({"k": {"at_least": 1, "below": 9}}, "a"),
        (["c", {"k": [9, 1]}], "cab"),
        ({"k": "9"}, "b"),
    ],
)
def test_selections(selection, chosen):
    assert select(ComparisonSpec(name="c", models=selection).models, {"a": {"k": 1.0}, "b": {"k": 9.0}, "c": {}}) == [
        *chosen
    ]


@pytest.mark.parametrize(("name", "figures"), [("epunn-classical", 105), ("epunn-noise", 55), ("epunn-missing", 20)])
def test_every_published_figure_belongs_to_a_run_of_its_study(name, figures):
    path = find_study(name)
    study = load_study(path)
    runs = {(d.name, c.name, m.name) for d in study.datasets for c in study.conditions(d.name) for m in study.models}
    rows = csv.DictReader((path.parent / study.published.figures).read_text().splitlines())
    assert len({(row["dataset"], row["condition"], row["model"]) for row in rows} & runs) == figures
