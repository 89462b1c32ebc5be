"""The fixed paths under `results/`, and the lock on them. Light imports only."""

import json
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from foldwise.errors import FoldwiseError
from foldwise.study.jobs import RESULTS, slug

MANIFEST = "manifest.json"
STUDIES = RESULTS / "studies"


def study_folder(name: str) -> Path:
    return STUDIES / slug(name)


def published_files(scores: Path, report: Path) -> dict[str, Path]:
    """What goes into a study's folder, by its path there."""
    files = {name: scores / name for name in ("scores.csv", "timings.csv", "summary.csv")}
    made = (path for path in sorted(report.rglob("*")) if path.is_file() and not path.name.startswith("."))
    return files | {path.relative_to(report).as_posix(): path for path in made}


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise FoldwiseError(f"{path} does not exist. Run the study first, in this folder.")
    try:
        manifest = json.loads(path.read_bytes())
        missing = {"format", "study", "data", "folds", "fits", "outputs", "uses"}.difference(manifest)
    except (ValueError, TypeError) as error:
        raise FoldwiseError(f"{path} is damaged: {error}") from None
    if missing:
        raise FoldwiseError(f"{path} is damaged: it lacks {', '.join(sorted(missing))}.")
    return manifest


def inside(root: Path, name: str) -> Path:
    """A path named by a manifest, which may have come from someone else."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise FoldwiseError(f"The manifest names {name}, which lies outside its folder.")
    return root / name


def lock_results() -> BaseFileLock:
    """The operating system drops this lock when its holder dies, so a crash leaves nothing to unlock."""
    RESULTS.mkdir(exist_ok=True)
    lock = FileLock(RESULTS / ".lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise FoldwiseError(
            "Another run is using this results folder. Wait for it, or work in another folder."
        ) from None
    return lock
