"""The source files that a module depends on. Both the kernel cache and the plan's digests are keyed by them."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
INSTALL_FOLDERS = {"site-packages", "dist-packages"}


@dataclass(frozen=True)
class Sources:
    """The content hash and file of each module of Foldwise or of the user, and the packages that those import."""

    hashes: dict[str, str]
    files: dict[str, Path]
    packages: frozenset[str]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self.hashes.items())).encode()).hexdigest()


@cache
def sources_of(name: str, folder: Path | None = None) -> Sources:
    """Follow the imports of a dotted name, without running any. `folder` is searched before `sys.path`."""
    hashes: dict[str, str] = {}
    files: dict[str, Path] = {}
    packages: set[str] = set()
    pending, seen = [name], set()
    while pending:
        dotted = pending.pop()
        top = dotted.partition(".")[0]
        if dotted in seen or top in sys.stdlib_module_names:
            continue
        seen.add(dotted)
        modules = _modules_along(dotted, folder)
        if top == "foldwise":
            pending.extend(_lazy_exports().get(dotted, ()))
        elif not modules or _is_installed(modules[0][1], folder):
            packages.add(top)
            continue
        for module, path in modules:
            if module not in hashes:
                hashes[module], imported = _read(module, path)
                files[module] = path
                pending.extend(imported)
    return Sources(hashes, files, frozenset(packages))


def _is_installed(path: Path, folder: Path | None) -> bool:
    return bool(INSTALL_FOLDERS.intersection(path.parts)) and not (folder and path.is_relative_to(folder))


@cache
def _modules_along(dotted: str, folder: Path | None) -> list[tuple[str, Path]]:
    """The files that importing `dotted` would run: its packages, then the module itself."""
    parts = dotted.split(".")
    search = [str(PACKAGE.parent)] if parts[0] == "foldwise" else [str(folder)] * bool(folder) + sys.path
    found = []
    for depth, part in enumerate(parts, start=1):
        spec = PathFinder.find_spec(part, search)
        if spec is None:
            break
        if spec.origin:
            found.append((".".join(parts[:depth]), Path(spec.origin)))
        search = (
            [str(Path(place, part)) for place in search] if not spec.origin else spec.submodule_search_locations or []
        )
    return found


@cache
def _read(module: str, path: Path) -> tuple[str, list[str]]:
    content = path.read_bytes()
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    imported = list(_imports(ast.parse(content, path), package)) if path.suffix == ".py" else []
    return hashlib.sha256(content).hexdigest(), imported


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        anchor = package.rsplit(".", node.level - 1)[0] if node.level else ""
        yield from (".".join(filter(None, [anchor, node.module, alias.name])) for alias in node.names)
    else:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child, package)


@cache
def _lazy_exports() -> dict[str, list[str]]:
    """Where each name of `foldwise.models` is defined. The bare package stands for all of them."""
    defined = list(_imports(ast.parse((PACKAGE / "models/__init__.pyi").read_bytes()), "foldwise.models"))
    return {"foldwise.models": defined} | {f"foldwise.models.{name.rpartition('.')[2]}": [name] for name in defined}
