"""Finding the generated files that no study's current results use."""

import re
from pathlib import Path

from foldwise.audit.layout import MANIFEST, STUDIES, read_manifest
from foldwise.study.attempts import failure_note
from foldwise.study.jobs import RESULTS

GENERATED = ("downloads/*", "downloads/*/*", "data/*", "folds/*", "prepared/*", "fits/*/*", "analyses/*/*")
DIGEST_OR_SCRATCH = re.compile(r"[0-9a-f]{16}|^\.partial-")


def unused() -> list[Path]:
    """Any file that Foldwise did not name stays."""
    used = {Path(name) for path in STUDIES.glob(f"*/{MANIFEST}") for name in read_manifest(path.parent)["uses"]}
    used |= {failure_note(path) for path in used} | {folder for path in used for folder in path.parents}
    found = (path for pattern in GENERATED for path in RESULTS.glob(pattern) if DIGEST_OR_SCRATCH.search(path.name))
    return sorted(path for path in found if path not in used)


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
