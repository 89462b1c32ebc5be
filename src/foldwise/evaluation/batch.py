"""The fit stage: one model on a batch of folds, into one table."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from foldwise import tables
from foldwise.data.estimators import import_from
from foldwise.data.folds import FoldSource
from foldwise.data.store import FailedFold, StoredData
from foldwise.evaluation.fitting import Fitter
from foldwise.evaluation.journal import FitKey, Journal, Rows, Stopwatch
from foldwise.files import atomic
from foldwise.study.attempts import failure_note
from foldwise.study.jobs import Snapshot, refuse_edits
from foldwise.study.model_entries import import_paths


def fit_batch(
    output: Path,
    *,
    data: Path,
    folds: Path,
    seed: int,
    model: dict[str, Any],
    score_training: bool,
    as_frame: bool,
    folder: Path,
    positions: range,
    earlier: list[Path],
    run_id: str,
    stored: Path | None = None,
    tuning: dict[str, Any] | None = None,
    start: list[Path] | None = None,
    lost: Mapping[str, tuple[str, str]] = {},
    watched: tuple[Snapshot, ...] = (),
) -> None:
    """Fit what neither `earlier` tables nor the journal hold. `lost` gives the fits that cost a worker in this run."""
    source, journal, stopwatch = FoldSource(data, folds, stored), Journal(output), Stopwatch(output)
    import_from(folder, list(import_paths([model, tuning])))
    starts = None if start is None else {key: rows[0]["start"] for key, rows in successes(start, source.data).items()}
    fitter = Fitter(source, model, seed, score_training, as_frame, tuning, starts, stopwatch)
    keys = [(*fold, run) for fold in source.keys(positions) for run in range(model["runs"])]
    done = successes(earlier, source.data) | journal.finished
    done |= {key: fitter.failure(key, *lost[_label(key)]) for key in keys if _label(key) in lost}
    with stopwatch, closing(journal):
        for key, rows in _fit_each(fitter, [key for key in keys if key not in done]):
            refuse_edits(watched, output)
            done[key] = rows
            if rows[0]["status"] == "ok":
                journal.add(key, rows)
    table = pd.DataFrame([row for key in keys for row in done[key]])
    _note_failures(output, set(table["status"]), run_id)
    tables.write(output, tables.FITS, table, source.data.stamp)
    journal.discard()


def _fit_each(fitter: Fitter, keys: list[FitKey]) -> Iterator[tuple[FitKey, Rows]]:
    of_fold = defaultdict(list)
    for key in keys:
        of_fold[key[:2]].append(key)
    for fold in fitter.source.read(list(of_fold)):
        for key in of_fold[fold.repeat, fold.fold]:
            with fitter.stopwatch.running(_label(key)):
                rows = (
                    fitter.failure(key, "error", fold.reason) if isinstance(fold, FailedFold) else fitter.fit(fold, key)
                )
            yield key, rows


def _label(key: FitKey) -> str:
    return "-".join(map(str, key))


def successes(paths: list[Path], data: StoredData) -> dict[FitKey, Rows]:
    found: dict[FitKey, Rows] = {}
    for path in paths:
        data.check_origin(path, tables.FITS)
        in_table = defaultdict(list)
        for row in tables.read(path, tables.FITS).to_dict("records"):
            if row["status"] == "ok":
                in_table[row["repeat"], row["fold"], row["run"]].append(row)
        found |= in_table
    return found


def _note_failures(output: Path, statuses: set[str], run_id: str) -> None:
    """Written before the table, so that no table with a time-out can ever pass for final."""
    if statuses == {"ok"}:
        failure_note(output).unlink(missing_ok=True)
        return
    with atomic(failure_note(output)) as scratch:
        scratch.write_text(json.dumps({"run_id": run_id, "interrupted": bool(statuses - {"ok", "error"})}))
