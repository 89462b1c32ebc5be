"""`manifest.json`: where each number of a study came from."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from foldwise.audit.layout import published_files
from foldwise.files import atomic
from foldwise.study.jobs import content_hash
from foldwise.study.settings import PIPELINE
from foldwise.tables import FORMAT_VERSION


def write_manifest(
    output: Path,
    study: dict[str, Any],
    data: dict[str, Path],
    folds: dict[str, Path],
    fits: list[dict[str, Any]],
    left_out: dict[str, str],
    published: object,
    environment: dict[str, Any],
    scores: Path,
    report: Path,
    file: str,
    seeds: dict[str, int],
    digests: dict[str, str],
    sources: dict[str, dict[str, str]],
) -> None:
    def record(path: Path) -> dict[str, str]:
        return {"path": path.as_posix(), "digest": digests[path.as_posix()], "sha256": content_hash(path)}

    manifest = {
        "format": FORMAT_VERSION,
        "file": file,
        "study": study,
        "environment": environment,
        "commit": _commit(),
        "sources": sources,
        "seeds": seeds,
        "left_out": left_out,
        "published": json.loads((scores / "study.json").read_text())["published"],
        "data": {name: record(path) for name, path in data.items()},
        "folds": {name: record(path) for name, path in folds.items()},
        "fits": [{**cell, "tables": [record(path) for path in cell["tables"]]} for cell in fits],
        "outputs": {name: content_hash(path) for name, path in published_files(scores, report).items()},
        "uses": sorted([*digests, output.as_posix()]),
    }
    with atomic(output) as scratch:
        scratch.write_text(json.dumps(manifest, indent=1) + "\n")


def _commit() -> str | None:
    """The commit of a clone. The hashes in `sources` pin the code either way."""
    with suppress(OSError, subprocess.CalledProcessError):
        if (PIPELINE / ".git").exists():
            command = ["git", "-C", str(PIPELINE), "describe", "--always", "--dirty", "--abbrev=40"]
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    return None


def stored_tables(manifest: dict[str, Any]) -> Iterator[dict[str, str]]:
    yield from manifest["data"].values()
    yield from manifest["folds"].values()
    yield from (table for cell in manifest["fits"] for table in cell["tables"])
