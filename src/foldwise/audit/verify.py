"""`foldwise verify`: hashes, then scores, then a sample of fits."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from foldwise import tables
from foldwise.audit.layout import read_manifest, study_folder
from foldwise.audit.manifest import stored_tables
from foldwise.audit.rescore import altered, rescore
from foldwise.names import imported
from foldwise.study.attempts import Attempts
from foldwise.study.jobs import Job, content_hash
from foldwise.study.load import find_study, load_study
from foldwise.study.plan import Cell, Plan
from foldwise.study.settings import Settings

TOLERANCE = 1e-9


def verify(study: str, refits: int | None, say: Callable[[str], None]) -> list[str]:
    """Every difference found, each naming its file. `refits` is the number of folds to fit again; None is all."""
    is_file = Path(study).is_file()
    folder = study_folder(Path(study).stem if is_file else study)
    manifest = read_manifest(folder)
    recorded = [(table["path"], table["sha256"]) for table in stored_tables(manifest)]
    faults = altered(Path(), recorded) + altered(folder, manifest["outputs"].items())
    if faults:
        return faults
    say(f"{len(recorded) + len(manifest['outputs'])} files match their hashes.")
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        rescore(manifest, Path(), scratch / "scores")
        for name in ("scores.csv", "summary.csv", "timings.csv"):
            if content_hash(scratch / "scores" / name) != content_hash(folder / name):
                faults.append(f"{folder / name} does not follow from the stored predictions")
        if not faults:
            say("The scores follow from the stored predictions.")
        if refits != 0:
            file = find_study(study if is_file else manifest["file"])
            plan = Plan(load_study(file), file, Settings(), Attempts("verify", retry_errors=False))
            faults += _changed_inputs(manifest, plan)
            faults += _Refitter(manifest, plan, scratch).check(refits, say)
    return list(dict.fromkeys(faults))


def _changed_inputs(manifest: dict[str, Any], plan: Plan) -> Iterator[str]:
    then = manifest["sources"]["inputs"]
    for name, sha256 in plan.sources()["inputs"].items():
        if then.get(name, sha256) != sha256:
            yield f"{name} has changed since the study was run"


class _Refitter:
    """Runs today's code on the stored data, from the split onwards."""

    def __init__(self, manifest: dict[str, Any], plan: Plan, scratch: Path) -> None:
        self.manifest, self.plan, self.scratch = manifest, plan, scratch
        self.made = {
            plan.data[name]: Path(table["path"]) for name, table in manifest["data"].items() if name in plan.data
        }

    def check(self, refits: int | None, say: Callable[[str], None]) -> list[str]:
        cells = {Cell(*map(cell.get, Cell._fields)): cell["tables"] for cell in self.manifest["fits"]}
        if gone := [cell for cell in cells if cell not in self.plan.fits]:
            return [f"{self.plan.file} no longer has {gone[0].model} on {gone[0].dataset} ({gone[0].condition})"]
        chosen = _spread(list(cells), len(self.plan.fits[next(iter(cells))][0].context["positions"]), refits)
        with threadpool_limits(1):
            faults = [fault for cell, positions in chosen for fault in self._refit(cell, positions, cells[cell])]
        if not faults:
            say(f"{sum(len(positions) for _, positions in chosen)} folds were fitted again, with the same predictions.")
        return faults

    def _refit(self, cell: Cell, positions: range, recorded: list[dict[str, str]]) -> Iterator[str]:
        folds = Path(self.manifest["folds"][cell.dataset]["path"])
        again = self._run(self.plan.folds[cell.dataset], positions)
        if not np.array_equal(*(tables.read(path, tables.FOLDS)["fold"].tolist() for path in (folds, again))):
            yield f"{folds} is not the split that the study's seed gives"
            return
        fresh = _by_key(self._run(self.plan.fits[cell][0], positions))
        for path in (Path(table["path"]) for table in recorded):
            for key, row in _by_key(path).items():
                if key in fresh and row.status not in ("timeout", "crashed") and not _agree(row, fresh[key]):
                    yield f"{path}: repeat {row.repeat}, fold {row.fold} predicts otherwise when fitted again"

    def _run(self, job: Job, positions: range) -> Path:
        is_fit = "positions" in job.context
        if job in self.made:
            return self.made[job]
        output = self.scratch / f"{positions.start if is_fit else ''}-{job.output.name}"
        arguments = job.resolved(lambda needed: self._run(needed, positions)) | {"output": output}
        if is_fit:
            arguments |= {"positions": positions, "earlier": []}
        if not output.exists():
            imported(job.call)(**arguments)
        return output


def _spread(cells: list[Cell], n_folds: int, count: int | None) -> list[tuple[Cell, range]]:
    """Folds drawn anew each time, so that no one can know which are checked, and from as many models as possible."""
    if count is None or count >= len(cells) * n_folds:
        return [(cell, range(n_folds)) for cell in cells]
    draw = random.SystemRandom()
    drawn: dict[str, list[tuple[Cell, range]]] = {}
    for cell in draw.sample(cells, len(cells)):
        drawn.setdefault(cell.model, []).extend((cell, range(fold, fold + 1)) for fold in range(n_folds))
    turns = [
        (turn, fit) for fits in drawn.values() for turn, fit in enumerate(draw.sample(fits, min(count, len(fits))))
    ]
    return [fit for _, fit in sorted(turns, key=lambda entry: entry[0])[:count]]


def _by_key(path: Path) -> dict[tuple[Any, ...], Any]:
    return {(row.repeat, row.fold, row.run, row.part): row for row in tables.read(path, tables.FITS).itertuples()}


def _agree(stored: Any, fresh: Any) -> bool:
    if stored.status != fresh.status or not all(
        np.array_equal(getattr(stored, n), getattr(fresh, n)) for n in ("rows", "predicted")
    ):
        return False
    return np.allclose(stored.probabilities, fresh.probabilities, rtol=0, atol=TOLERANCE)
