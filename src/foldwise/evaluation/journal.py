"""A batch's progress on disk: it survives a kill, and lets the main process enforce the time limit."""

import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO, Self

from foldwise.study.attempts import UNTIMED, running_note

FitKey = tuple[int, int, int]
Rows = list[dict[str, Any]]


class Journal:
    """The finished fits of a batch whose table is not written yet."""

    def __init__(self, table: Path) -> None:
        table.parent.mkdir(parents=True, exist_ok=True)
        self._path = table.with_name(f".partial-{table.stem}.journal")
        self._file: BinaryIO | None = None
        self.finished: dict[FitKey, Rows] = {}
        with suppress(FileNotFoundError), self._path.open("r+b") as file:
            intact = 0
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self.finished.update(pickle.load(file))
                    intact = file.tell()
            file.truncate(intact)

    def add(self, key: FitKey, rows: Rows) -> None:
        self._file = self._file or self._path.open("ab")
        pickle.dump({key: rows}, self._file)
        self._file.flush()

    def close(self) -> None:
        if self._file:
            self._file.close()

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


class Stopwatch:
    """Says which fit is running, and times it. Neither counts the time that numba spends compiling or loading."""

    def __init__(self, table: Path) -> None:
        self._path = running_note(table)
        self._file = -1
        self._label, self._depth, self._compiling_s = "", 0, 0.0

    def now(self) -> float:
        return time.perf_counter() - self._compiling_s

    def __enter__(self) -> Self:
        self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._file)
        self._path.unlink(missing_ok=True)

    @contextmanager
    def running(self, label: str) -> Iterator[None]:
        """Blames a crash on this fit. Its clock starts with `timed`."""
        self._label = label
        self._show(UNTIMED)
        yield
        self._label = ""
        self._show("")

    @contextmanager
    def timed(self) -> Iterator[None]:
        self._show("timed")
        events = sys.modules.get("numba.core.event")
        with events.install_listener("numba:compiler_lock", self._listener(events)) if events else nullcontext():
            yield

    def _show(self, state: str) -> None:
        os.pwrite(self._file, f"{self._label:40} {state:8}".encode(), 0)

    def _listener(self, events: Any) -> Any:
        steps = {"on_start": lambda *_: self._compiler(+1), "on_end": lambda *_: self._compiler(-1)}
        return type("CompilerListener", (events.Listener,), steps)()

    def _compiler(self, step: int) -> None:
        self._depth += step
        if (self._depth, step) in ((1, +1), (0, -1)):
            self._compiling_s -= step * time.perf_counter()
            self._show(UNTIMED if self._depth else "timed")
