"""A catalog data set for use outside the workflow."""

from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from foldwise.data.dataset import Dataset
from foldwise.data.store import StoredData
from foldwise.errors import DataError
from foldwise.names import imported
from foldwise.study.datasets import DatasetSpec, catalog_entry
from foldwise.study.jobs import Job
from foldwise.study.plan_data import plan_dataset
from foldwise.study.settings import Settings


def load_catalog_dataset(
    name: str, mirror: Path | str | None = None, *, offline: bool = False, keel_folds: int | None = None
) -> Dataset:
    """The table that a study would use, made by the same jobs and kept in the user's cache."""
    try:
        spec = DatasetSpec.model_validate(catalog_entry(name))
    except ValueError as error:
        raise DataError(str(error)) from None
    settings = Settings.model_validate({"mirror": mirror, "offline": offline})
    job = plan_dataset(spec, {}, Path.cwd(), settings, keel_folds)
    return StoredData(run_job(job, user_cache_path("foldwise"))).to_dataset()


def run_job(job: Job, root: Path) -> Path:
    """Make a job's output under `root` unless it is there, and first what it needs."""
    output = root / job.output
    if not output.exists():
        for needed in job.inputs:
            run_job(needed, root)
        imported(job.call)(**{key: _under(root, value) for key, value in job.resolved().items()})
    return output


def _under(root: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_under(root, item) for item in value]
    return root / value if isinstance(value, Path) else value
