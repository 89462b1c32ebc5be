import pytest
from data_jobs import spec_of

from foldwise.study.datasets import DatasetSpec, catalog, expand_entry


@pytest.fixture
def folder(tmp_path):
    for name in ("data/a.csv", "data/b.csv.gz", "data/c [1].csv", "more/a.csv", "iris"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("iris", {"iris": None}),
        ("./iris", {"iris": "./iris"}),
        ("data/b.csv.gz", {"b": "data/b.csv.gz"}),
        ("data/c [1].csv", {"c [1]": "data/c [1].csv"}),
        ("data/[ab].*", {"a": "data/a.csv", "b": "data/b.csv.gz"}),
        ("**/a.csv", {"data/a": "data/a.csv", "more/a": "more/a.csv"}),
        ("~/more/*", {"a": "~/more/a.csv"}),
        ({"name": "mine", "path": "more/*.csv"}, {"mine-a": "more/a.csv"}),
        ("https://example.org/my%20set.csv?x=1", {"my set": None}),
        ({"openml": 31}, {"openml-31": None}),
        ({"keel": "imbalanced/yeast1"}, {"yeast1": None}),
    ],
)
def test_names_and_paths(folder, monkeypatch, entry, expected):
    monkeypatch.setenv("HOME", str(folder))
    specs = [DatasetSpec.model_validate(expanded) for expanded in expand_entry(entry, folder)]
    assert {spec.name: spec.path for spec in specs} == expected


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("Iris", "did you mean 'iris'"),
        ("data/a.cvs", "no file matches.*did you mean 'a.csv'"),
        ("data/*.arff", "no file matches"),
        ({"path": "data"}, "is a folder"),
        (31, "openml: 31"),
        ({"tags": {}}, "give a name"),
        ({"name": "x", "pth": "a.csv"}, "did you mean 'path'"),
        ({"uci": 1, "openml": 1}, "one source"),
        ("ftp://example.org/a.csv", "starts with https"),
        ({"url": []}, "give a name"),
        ({"url": "https://example.org/a", "sha256": "abc"}, "sha256"),
        ({"keel": "../x"}, "keel"),
        ({"wheel": "--pre", "sha256": "a" * 64, "member": "a"}, "wheel"),
        ({"wheel": "a==1", "member": "a"}, "needs its sha256"),
        ({"generator": "lde"}, "did you mean 'led'"),
        ({"generator": "led", "params": {"nose": 0.1}}, "did you mean 'noise'"),
        ({"generator": "led", "params": {"rows": 10**7, "irrelevant": 1000}}, "limited"),
        ({"generator": "led", "base": "iris"}, "no use for a base"),
        ({"generator": "normal"}, "needs a base, or means"),
        ({"generator": "normal", "params": {"rows": 9, "means": [0], "variances": [1, 1]}}, "same columns"),
        ({"generator": "normal", "base": "iris", "params": {"labels": "fixed", "scaling": "standard"}}, "preprocess"),
        ({"name": "iris", "target": "PetalWidth"}, "target says how to read a file"),
        ({"base": "iris", "relabel": {"a": [1, 2], "b": 2}}, "listed twice"),
        ({"base": "iris", "clip": {"a": [2, 1]}}, "lower bound"),
    ],
)
def test_mistakes(folder, entry, message):
    with pytest.raises(ValueError, match=message):
        spec_of(entry, folder)


def test_a_variant_keeps_the_credit_and_the_source_of_its_base(folder):
    listed = spec_of("glass0", folder)
    for entry in ({"name": "glass0"}, {"name": "glass0", "sample": 50}, {"name": "mine", "base": "glass0"}):
        spec = spec_of(entry | {"tags": {"size": "small"}}, folder)
        assert (spec.credit, spec.tags) == (listed.credit, {"source": "glass", "size": "small"})
    assert catalog()["glass0"]["tags"] == {"source": "glass"}


def test_every_catalog_entry_is_complete_and_survives_the_manifest(folder):
    for name in catalog():
        spec = spec_of(name, folder)
        assert spec.shape and spec.credit and spec.description, name
        assert DatasetSpec.model_validate_json(spec.model_dump_json()).model_dump() == spec.model_dump()
