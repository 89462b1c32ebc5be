"""A job is one function call that writes one file or folder, whose path holds a digest of all that decides it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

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

    def resolved(self) -> dict[str, Any]:
        """The keyword arguments of the call, free of jobs."""
        return {"output": self.output, **_with_paths(self.arguments), **self.context}


def make_job(
    rule: str,
    pattern: str,
    call: str,
    arguments: Mapping[str, Any],
    *,
    code: Iterable[str] = (),
    folder: Path | None = None,
    context: Mapping[str, Any] | None = None,
) -> Job:
    """A job that writes `pattern`, a path under `results/` with `{digest}` in it.

    `call` is a function's dotted name, and `code` names what else it imports at run time, perhaps from `folder`.
    `arguments` holds JSON values, specs, jobs (hashed by digest) and `Path`s of local files (hashed by content).
    """
    inputs: list[Job] = []

    def identify(value: Any) -> Any:
        if isinstance(value, Job):
            inputs.append(value)
            return value.digest
        if isinstance(value, Path):
            return [value.suffixes, file_hash(value)]
        return dict(value)

    identity = [call, code_identity(call), [code_identity(name, folder) for name in sorted(set(code))], arguments]
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, default=identify).encode()).hexdigest()[:16]
    output = RESULTS / pattern.replace("{digest}", digest)
    return Job(rule, output, call, arguments, context or {}, tuple(dict.fromkeys(inputs)), digest)


def _with_paths(value: Any) -> Any:
    if isinstance(value, Job):
        return value.output
    if isinstance(value, Mapping):
        return {key: _with_paths(item) for key, item in value.items()}
    return [_with_paths(item) for item in value] if isinstance(value, list | tuple) else value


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


file_hash = cache(content_hash)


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
