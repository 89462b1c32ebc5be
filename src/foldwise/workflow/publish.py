"""Copying a study's results from their digest-named folders to `results/studies/NAME/`."""

import shutil
from contextlib import suppress
from pathlib import Path

from foldwise.audit.layout import MANIFEST, inside, published_files, read_manifest, study_folder
from foldwise.errors import FoldwiseError
from foldwise.files import atomic
from foldwise.study.plan import Plan


def publish(plan: Plan) -> str:
    """Bring the folder up to date and return the finding. Files that a user added stay."""
    folder = study_folder(plan.study.name)
    files = published_files(plan.scores.output, plan.report.output) | {MANIFEST: plan.manifest.output}
    with suppress(FoldwiseError):
        for name in read_manifest(folder)["outputs"].keys() - files.keys():
            inside(folder, name).unlink(missing_ok=True)
    for name, source in files.items():
        _copy(source, folder / name)
    return f"{(folder / 'finding.txt').read_text(encoding='utf-8').rstrip()}\nReport: {folder / 'report.html'}"


def _copy(source: Path, target: Path) -> None:
    if target.is_file() and source.read_bytes() == target.read_bytes():
        return
    with atomic(target) as scratch:
        shutil.copyfile(source, scratch)
