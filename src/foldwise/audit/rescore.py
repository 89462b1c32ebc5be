"""From a manifest and the stored predictions back to the scores."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from foldwise.audit.layout import inside
from foldwise.errors import FoldwiseError
from foldwise.evaluation.aggregate import aggregate
from foldwise.study.jobs import content_hash
from foldwise.tables import FORMAT_VERSION


def altered(root: Path, hashes: Iterable[tuple[str, str]]) -> list[str]:
    """A message for each file that is missing or has another hash."""
    faults = []
    for name, sha256 in hashes:
        path = inside(root, name)
        if not path.is_file():
            faults.append(f"{path} is missing")
        elif content_hash(path) != sha256:
            faults.append(f"{path} has changed since the manifest was written")
    return faults


def rescore(manifest: dict[str, Any], root: Path, output: Path) -> None:
    if manifest["format"] > FORMAT_VERSION:
        raise FoldwiseError(f"These results have format {manifest['format']}; upgrade Foldwise to open them.")
    aggregate(
        output,
        data={name: inside(root, table["path"]) for name, table in manifest["data"].items()},
        folds={name: inside(root, table["path"]) for name, table in manifest["folds"].items()},
        fits=[
            {**cell, "tables": [inside(root, table["path"]) for table in cell["tables"]]} for cell in manifest["fits"]
        ],
        **{key: manifest[key] for key in ("study", "left_out", "published", "environment")},
    )
