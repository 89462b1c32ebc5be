"""A job is one function call that writes one file or folder, whose path holds a digest of all that decides it."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from foldwise.errors import FoldwiseError
from foldwise.files import discard
from foldwise.models.sources import sources_of

RESULTS = Path("results")
CORE_PACKAGES = ("numba", "numpy", "pandas", "pyarrow", "scipy", "sklearn")
# Looking a distribution up by its module reads every installed package's file list.
DISTRIBUTIONS = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn", "yaml": "PyYAML", "PIL": "pillow"}


@dataclass(frozen=True, eq=False)
class Job:
    """Runs as `call(output=path, **arguments, **context)`; a job among the arguments becomes its output's path."""

    rule: str
    output: Path
    call: str
    arguments: Mapping[str, Any]
    context: Mapping[str, Any]
    """Arguments that cannot change the result, such as where to look for a file, and so are not hashed."""
    inputs: tuple["Job", ...]
    digest: str
    watched: tuple["Snapshot", ...]
    """The user's files and the source files, as they were when the digest was taken."""

    def resolved(self, locate: Callable[["Job"], Path] = attrgetter("output")) -> dict[str, Any]:
        """The keyword arguments of the call, free of jobs."""
        return {"output": self.output, **_with_paths(self.arguments, locate), **self.context}


def make_job(
    rule: str,
    pattern: str,
    call: str,
    arguments: Mapping[str, Any],
    *,
    code: Iterable[str] = (),
    folder: Path | None = None,
    assets: Sequence[Path] = (),
    context: Mapping[str, Any] | None = None,
) -> Job:
    """A job that writes `pattern`, a path under `results/` with `{digest}` in it.

    `call` is a function's dotted name, and `code` names what else it imports at run time, perhaps from `folder`.
    `assets` are other files that the code reads.
    `arguments` holds JSON values, specs, jobs (hashed by digest) and `Path`s of local files (hashed by content).
    """
    inputs: list[Job] = []
    names = [(call, None), *((name, folder) for name in sorted(set(code)))]
    watched = [snapshot for name in names for snapshot in _code_snapshots(*name)]

    def identify(value: Any) -> Any:
        if isinstance(value, Job):
            inputs.append(value)
            return value.digest
        if isinstance(value, Path):
            watched.append(snapshot_of(value))
            return [value.suffixes, watched[-1].sha256]
        return dict(value)

    identity = [call, [code_identity(*name) for name in names], assets, arguments]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, default=identify).encode()).hexdigest()[:16]
    output = RESULTS / pattern.replace("{digest}", digest)
    return Job(rule, output, call, arguments, context or {}, tuple(dict.fromkeys(inputs)), digest, tuple(watched))


def upstream(job: Job) -> Iterable[Job]:
    """A job, and every job that it needs."""
    found: dict[Path, Job] = {}
    pending = [job]
    while pending:
        job = pending.pop()
        if job.output not in found:
            found[job.output] = job
            pending.extend(job.inputs)
    return found.values()


def _with_paths(value: Any, locate: Callable[[Job], Path]) -> Any:
    if isinstance(value, Job):
        return locate(value)
    if isinstance(value, Mapping):
        return {key: _with_paths(item, locate) for key, item in value.items()}
    return [_with_paths(item, locate) for item in value] if isinstance(value, list | tuple) else value


def slug(name: str) -> str:
    """A name as one harmless path component. A short hash keeps names apart that had to be changed."""
    safe = re.sub(r"[^A-Za-z0-9_+.-]+", "_", name).strip("._-")[:60]
    return name if safe == name else f"{safe or 'x'}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def seed_from(*names: object) -> int:
    """A 31-bit seed that depends on stable names alone."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:4]) >> 1


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Snapshot(NamedTuple):
    path: Path
    modified_ns: int
    sha256: str

    def is_current(self) -> bool:
        if not self.path.exists():
            return False
        return self.path.stat().st_mtime_ns == self.modified_ns or content_hash(self.path) == self.sha256


def refuse_edits(watched: Iterable[Snapshot], output: Path) -> None:
    """What was made from an edited file must not be kept under the old file's digest."""
    if edited := [snapshot.path for snapshot in watched if not snapshot.is_current()]:
        discard(output)
        raise FoldwiseError(f"{edited[0]} was edited during the run, so {output} is not kept. Run again.")


_snapshots: dict[Path, Snapshot] = {}


def snapshot_of(path: Path) -> Snapshot:
    """Hashes a file once, however many jobs use it."""
    modified_ns = path.stat().st_mtime_ns
    if path not in _snapshots or _snapshots[path].modified_ns != modified_ns:
        _snapshots[path] = Snapshot(path, modified_ns, content_hash(path))
    return _snapshots[path]


@cache
def _code_snapshots(name: str, folder: Path | None) -> list[Snapshot]:
    sources = sources_of(name, folder)
    return [Snapshot(path, path.stat().st_mtime_ns, sources.hashes[module]) for module, path in sources.files.items()]


@cache
def code_identity(name: str, folder: Path | None = None) -> str:
    """A hash of the source that a dotted name imports, and of the versions of the packages that it uses."""
    sources = sources_of(name, folder)
    versions = {package: package_version(package) for package in sorted(sources.packages.union(CORE_PACKAGES))}
    return hashlib.sha256(json.dumps([sources.digest, versions]).encode()).hexdigest()


@cache
def package_version(module: str) -> str:
    """The version of the distribution that provides a top-level module; empty if none does."""
    try:
        return metadata.version(DISTRIBUTIONS.get(module, module))
    except metadata.PackageNotFoundError:
        return " ".join(sorted(metadata.version(name) for name in _providers().get(module, ())))


_providers = cache(metadata.packages_distributions)
