"""Runs a data set's jobs as the workflow would, in a scratch folder."""

from foldwise.data.catalog import run_job
from foldwise.data.store import StoredData
from foldwise.study.datasets import DatasetSpec, expand_entry
from foldwise.study.plan_data import plan_dataset
from foldwise.study.settings import Settings


def spec_of(entry, folder):
    (expanded,) = expand_entry(entry, folder)
    return DatasetSpec.model_validate(expanded)


def plan(entry, folder, earlier=None, keel_folds=None, **settings):
    return plan_dataset(spec_of(entry, folder), earlier or {}, folder, Settings(**settings), keel_folds)


def build(entry, folder, **options):
    return StoredData(run_job(plan(entry, folder, **options), folder)).to_dataset()


def csv_text(rows=20):
    return "a,b,kind\n" + "".join(f"{row % 7}.5,{row * row % 11},{'pq'[row % 2]}\n" for row in range(rows))


def keel_text(rows, classes="p, q"):
    header = f"@relation r\n@attribute a real [0, 9]\n@attribute b real [0, 9]\n@attribute kind {{{classes}}}\n@data\n"
    return header + "".join(f"{row}\n" for row in rows)
