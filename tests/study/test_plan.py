import json
import shutil
import subprocess
import sys

import pytest
from project import logged

from foldwise.errors import StudyError
from foldwise.models.sources import PACKAGE, sources_of
from foldwise.study import jobs
from foldwise.study.jobs import slug, upstream
from foldwise.study.provenance import scrubbed
from foldwise.study.settings import RESOURCES


def fit_paths(plan):
    return {cell: [job.output for job in batches] for cell, batches in plan.fits.items()}


def test_order_metrics_and_analysis_decide_no_fit(project):
    project.edit(datasets=[{"path": "one.csv"}, {"path": "two.csv"}])
    before = project.plan()
    reversed_lists = {key: project.study[key][::-1] for key in ("datasets", "models")}
    project.edit(**reversed_lists, metrics=["kappa"], alpha=0.01, title="Another")
    assert fit_paths(project.plan()) == fit_paths(before)
    assert project.plan().report.output != before.report.output


@pytest.mark.parametrize(
    "change",
    [
        {"protocol": {"folds": 3, "seed": 1}},
        {"protocol": {"folds": 3, "score_training": True}},
        {"protocol": {"holdout": 0.3}},
        {"datasets": [{"path": "one.csv", "drop": ["b"]}]},
        {"models": [logged("first") | {"preprocess": ["impute", "one-hot"]}]},
        {"models": [logged("first", runs=2)]},
        {"models": [logged("first", tune={"depth": [1]})]},
    ],
)
def test_whatever_decides_a_fit_is_in_its_digest(project, change):
    def digest():
        return next(iter(project.plan().fits.values()))[0].digest[:16]

    before = digest()
    project.edit(**change)
    assert digest() != before


def test_a_library_upgrade_changes_every_fit(project, monkeypatch):
    before = fit_paths(project.plan())
    monkeypatch.setattr(jobs, "code_identity", jobs.code_identity.__wrapped__)
    monkeypatch.setattr(jobs, "package_version", lambda module: "99")
    assert all(paths != before[cell] for cell, paths in fit_paths(project.plan()).items())


def test_editing_a_shipped_model_changes_its_fits_alone(project):
    shutil.copytree(PACKAGE, project.folder / "clone/src/foldwise", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(RESOURCES, project.folder / "clone/resources")
    project.edit(models=["c45", "epunn", "logistic", "rotation-forest"])
    code = (
        "import sys; sys.path[:0] = ['clone/src', sys.argv[1]]; import json, project;"
        "plan = project.Project('.', **json.loads(sys.argv[2])).plan();"
        "print(json.dumps({cell.model: jobs[0].digest for cell, jobs in plan.fits.items()}))"
    )

    def digests():
        command = [sys.executable, "-c", code, str(PACKAGE.parents[1] / "tests"), json.dumps(project.study)]
        return json.loads(subprocess.check_output(command))

    before = digests()
    with (project.folder / "clone/src/foldwise/models/trees/c45.py").open("a") as source:
        source.write("# edited\n")
    assert {model for model, digest in digests().items() if digest != before[model]} == {"c45", "rotation-forest"}


def test_imports_are_followed_through_packages_and_functions(tmp_path):
    (tmp_path / "pack/inner").mkdir(parents=True)
    (tmp_path / "pack/__init__.py").write_text("")
    (tmp_path / "pack/model.py").write_text("import numpy, os\ndef fit():\n    from .inner import deep\n")
    (tmp_path / "pack/inner/deep.py").write_text("from .. import sibling\n")
    (tmp_path / "pack/sibling.py").write_text("")
    (tmp_path / "pack/unused.py").write_text("")
    found = sources_of("pack.model.Model", tmp_path)
    assert set(found.hashes) == {"pack", "pack.model", "pack.inner.deep", "pack.sibling"}
    assert found.packages == {"numpy"}


def test_models_share_a_recipe_and_none_copies_nothing(project):
    project.edit(models=["logistic", "svm", "c45"])
    assert [job.rule for job in upstream(project.plan().report)].count("preprocess") == 1


@pytest.mark.parametrize(("cost", "sizes"), [(1, [10]), (500, [5, 5]), (1800, [3, 2, 3, 2]), (1e5, [1] * 10)])
def test_a_slow_model_is_spread_over_several_jobs(project, cost, sizes):
    project.edit(models=[logged("first", cost=cost)], protocol={"folds": 10})
    (jobs,) = project.plan().fits.values()
    batches = [job.context["positions"] for job in jobs]
    assert [len(batch) for batch in batches] == sizes
    assert [fold for batch in batches for fold in batch] == list(range(10))


def test_slow_fits_go_to_the_cluster_and_quick_ones_stay(project):
    project.edit(models=[logged("slow", cost=1e5), logged("quick")])
    assert [batches[0].rule for batches in project.plan().fits.values()] == ["fit", "quick_fit"]


def test_an_oversized_plan_is_refused(project):
    project.edit(protocol={"repeats": 10**7})
    with pytest.raises(StudyError, match="the limit is"):
        project.plan()


def test_names_become_harmless_and_distinct_paths():
    names = ["../up", "a/b", "a b", "a_b", "{x}", "-rf", "..", "日本語", "語", "x" * 300, "$(ls)"]
    assert len({slug(name) for name in names}) == len(names)
    assert all(
        len(slug(name)) < 80 and slug(name)[0].isalnum() and not set(slug(name)) & set("/ {}$") for name in names
    )


def test_secrets_and_machine_paths_are_scrubbed():
    typed = {
        "url": ["https://me:pw@host/a.csv?key=1"],
        "path": "/home/me/a.csv",
        "params": {"api_key": "k", "max_tokens": 5},
    }
    shown = {"url": ["https://host/a.csv"], "path": ".../a.csv", "params": {"api_key": "(hidden)", "max_tokens": 5}}
    assert scrubbed(typed) == shown
    assert scrubbed({"name": "/a/b", "tune": {"token": ["x"]}}) == {"name": "/a/b", "tune": {"token": ["(hidden)"]}}


def test_an_untuned_fit_does_not_depend_on_the_code_of_metrics_or_reports():
    modules = sources_of("foldwise.evaluation.batch.fit_batch").hashes
    assert "foldwise.evaluation.fitting" in modules
    assert not [name for name in modules if "metrics" in name or "report" in name or "stats" in name]
