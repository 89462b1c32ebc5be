"""Naming a batch of fits, given what earlier runs left on disk.

A fit table is `MODEL-DIGEST-FIRST-LAST[-retryN][-quick].parquet`. The digest covers what decides a single fold, so
tables that share it can lend each other finished folds: more repeats, other batch sizes and retries refit nothing.
A table with failed fits has a note beside it. Planning only reads; a retry gets the next name, and so do the results
built on it.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from foldwise.study.jobs import Job

FIT_TABLE = re.compile(r"(?P<stem>.+-[0-9a-f]{16})-(?P<first>\d+)-(?P<last>\d+)(-retry\d+)?(-quick)?\.parquet")
UNTIMED = "untimed"


def running_note(table: Path) -> Path:
    """While a fit runs, this file holds its label, and whether the time limit applies."""
    return table.with_name(f".partial-{table.stem}.running")


def failure_note(table: Path) -> Path:
    return table.with_suffix(".failed.json")


def _batch_and_attempt(table: Path) -> tuple[str, int]:
    retry = re.search(r"-retry(\d+)(?=(-quick)?$)", table.stem)
    return (table.stem[: retry.start()] + table.stem[retry.end() :], int(retry[1])) if retry else (table.stem, 0)


@dataclass
class Attempts:
    run_id: str
    retry_errors: bool
    _listings: dict[Path, dict[str, list[tuple[range, Path]]]] = field(default_factory=dict)

    def batch(self, fit: Job, folds: range, quick: bool) -> Job:
        """The job for these folds of `fit`, whose output is the stem that they all share."""
        stored = self._listing(fit.output.parent)[fit.output.name]
        earlier = [path for span, path in stored if span.start < folds.stop and folds.start < span.stop]
        for attempt in count():
            suffix = f"-{folds[0] + 1}-{folds[-1] + 1}" + (f"-retry{attempt}" if attempt else "")
            output = fit.output.with_name(f"{fit.output.name}{suffix}{'-quick' * quick}.parquet")
            if not self._is_superseded(output, earlier):
                break
        earlier = [path for path in earlier if path != output]
        context = {**fit.context, "positions": folds, "earlier": earlier, "run_id": self.run_id}
        rule = "quick_fit" if quick else "fit"
        return replace(fit, rule=rule, output=output, context=context, digest=fit.digest + suffix + "-quick" * quick)

    def _is_superseded(self, table: Path, earlier: list[Path]) -> bool:
        batch, attempt = _batch_and_attempt(table)
        if any(other == batch and later > attempt for other, later in map(_batch_and_attempt, earlier)):
            return True
        if table not in earlier or not failure_note(table).exists():
            return False
        note = json.loads(failure_note(table).read_text())
        # A cluster job plans again in the middle of a run, and must arrive at the same names.
        return note["run_id"] != self.run_id and (note["interrupted"] or self.retry_errors)

    def _listing(self, folder: Path) -> dict[str, list[tuple[range, Path]]]:
        if folder not in self._listings:
            self._listings[folder] = defaultdict(list)
            for path in sorted(folder.glob("*.parquet")):
                if match := FIT_TABLE.fullmatch(path.name):
                    self._listings[folder][match["stem"]].append(
                        (range(int(match["first"]) - 1, int(match["last"])), path)
                    )
        return self._listings[folder]
