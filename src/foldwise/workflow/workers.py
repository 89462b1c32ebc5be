"""Warm worker processes. A fresh process would spend seconds on imports for a fit of milliseconds."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

from pebble import ProcessExpired, ProcessPool

from foldwise.errors import FoldwiseError
from foldwise.study.attempts import UNTIMED, running_note
from foldwise.workflow import worker

POLL_S = 0.1


class WorkerDied(FoldwiseError):
    pass


class Interrupted(FoldwiseError):
    pass


class Workers:
    """Each job borrows an idle process, or starts one. Snakemake decides how many jobs run at once."""

    def __init__(self) -> None:
        self.stopping = Event()
        self._idle: list[ProcessPool] = []

    def call(self, name: str, arguments: dict[str, Any], overdue: Callable[[], bool] = lambda: False) -> Any:
        """Raises `TimeoutError` once `overdue` says so."""
        pool = self._borrow()
        future = pool.schedule(worker.call, (name, arguments))
        while not wait([future], POLL_S).done:
            if self.stopping.is_set() or overdue():
                _stop(pool)
                raise Interrupted("Interrupted.") if self.stopping.is_set() else TimeoutError
        self._idle.append(pool)
        try:
            return future.result()
        except ProcessExpired as error:
            code = error.exitcode
            cause = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with code {code}"
            raise WorkerDied(f"its process {cause}" + " (out of memory?)" * (code == -signal.SIGKILL)) from None

    def fit(self, name: str, arguments: dict[str, Any], limit_s: float | None) -> None:
        """Run a batch. A fit that outlasts the limit or kills its process is recorded, and the batch goes on."""
        lost: dict[str, tuple[str, str]] = {}
        while True:
            watch = FitWatch(running_note(arguments["output"]), limit_s)
            try:
                return self.call(name, {**arguments, "lost": lost}, watch.is_overdue)
            except TimeoutError:
                lost[watch.label] = "timeout", f"it took more than {limit_s:g} s (fit_timeout_s)"
            except WorkerDied as error:
                watch.is_overdue()
                if not watch.label:
                    raise
                lost[watch.label] = "crashed", str(error)

    def warm_up(self, name: str, count: int) -> None:
        """Start this many workers at once on the imports of a function."""
        for pool in [self._borrow() for _ in range(count)]:
            pool.schedule(worker.load, (name,))
            self._idle.append(pool)

    def close(self) -> None:
        pools, self._idle = self._idle, []
        for pool in pools:
            pool.stop()
        for pool in pools:
            pool.join()

    def _borrow(self) -> ProcessPool:
        with suppress(IndexError):
            return self._idle.pop()
        return ProcessPool(1, 0, worker.prepare, [os.getpid()], context=multiprocessing.get_context("spawn"))


def _stop(pool: ProcessPool) -> None:
    pool.stop()
    pool.join()


class FitWatch:
    """Follows the note in which a worker names its running fit."""

    def __init__(self, note: Path, limit_s: float | None) -> None:
        note.unlink(missing_ok=True)
        self._note, self._limit_s = note, limit_s
        self.label, self._spent_s, self._looked = "", 0.0, time.monotonic()

    def is_overdue(self) -> bool:
        try:
            label, state = self._note.read_text().split()
        except (FileNotFoundError, ValueError):
            label, state = "", UNTIMED
        now = time.monotonic()
        if label != self.label:
            self._spent_s = 0.0
        elif state != UNTIMED:
            self._spent_s += now - self._looked
        self.label, self._looked = label, now
        return self._limit_s is not None and self._spent_s > self._limit_s
