"""What results may say of where they came from: versions, but no secret, user name or absolute path."""

import platform
import re
import shlex
from pathlib import Path
from typing import Any

from foldwise.models.sources import sources_of
from foldwise.study.jobs import CORE_PACKAGES, DISTRIBUTIONS, package_version
from foldwise.study.settings import RESOURCES

SECRET_KEY = re.compile(r"(^|_)(secret|password|passwd|token|api_?key|access_key|credentials?|auth)(_key)?$", re.I)
NAME_KEYS = ("name", "control", "start", "models", "datasets")
OUTSIDE_PATH = re.compile(r"(/|~|\.\./|[A-Za-z]:\\).*[/\\]([^/\\]+)[/\\]?")
URL = re.compile(r"(\w+://)([^/\s]*@)?([^?#\s]*)\S*")


def scrubbed(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: scrubbed(item, key if SECRET_KEY.search(key) else name) for name, item in value.items()}
    if isinstance(value, list):
        return [scrubbed(item, key) for item in value]
    if not isinstance(value, str) or key in NAME_KEYS:
        return value
    if SECRET_KEY.search(key):
        return "(hidden)"
    if url := URL.fullmatch(value):
        return url[1] + url[3]
    path = OUTSIDE_PATH.fullmatch(value)
    return f".../{path[2]}" if path else value


def shown_path(file: Path) -> str:
    """A shipped study's name, a study file's path below the working folder, or else just its file name."""
    file, here = file.resolve(), Path.cwd()
    if file.is_relative_to(RESOURCES):
        return file.stem
    return file.relative_to(here).as_posix() if file.is_relative_to(here) else file.name


def environment(file: Path, code: list[str], folder: Path) -> dict[str, Any]:
    used = {package for name in code for package in sources_of(name, folder).packages}
    modules = sorted({"foldwise", *CORE_PACKAGES, "matplotlib", "pandera", "snakemake", "statsmodels", *used})
    versions = {DISTRIBUTIONS.get(name, name): package_version(name) for name in modules}
    return {
        "versions": {"python": platform.python_version()} | {name: found for name, found in versions.items() if found},
        "platform": f"{platform.system()} {platform.machine()}",
        "command": f"foldwise run {shlex.quote(shown_path(file))}",
    }
