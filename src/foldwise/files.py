"""Writing files so that a crash leaves no half of one."""

import errno
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DISK_FULL = "The disk is full. Finished results are intact: free some space (see `foldwise prune`) and run again."


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A scratch path for a file or folder, renamed to `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        yield scratch
        if scratch.is_dir():
            discard(path)
        scratch.replace(path)
    finally:
        discard(scratch)


def discard(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def explained(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    return f"{error.filename or 'A file'}: {error.strerror or error}"
