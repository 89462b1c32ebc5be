"""A progress bar in place of Snakemake's job log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from snakemake.logging import logger

LINES_WITHOUT_TERMINAL = 10


@contextmanager
def progress_bar() -> Iterator[None]:
    """Snakemake's errors still show, apart from its list of each failed job's files."""
    console = Console(stderr=True, soft_wrap=True)
    bar = Progress("Jobs", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=console, transient=True)
    task = bar.add_task("", total=None)

    def follow(record: logging.LogRecord) -> bool:
        event = getattr(record, "event", None)
        if event == "progress":
            done, total = record.done, record.total  # type: ignore[attr-defined]
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and total > 50 and done % (total // LINES_WITHOUT_TERMINAL) == 0:
                console.print(f"{done} of {total} jobs done")
        is_local_failure = event == "job_error" and not getattr(record, "log", None)
        return record.levelno >= logging.ERROR and not is_local_failure

    logger.addFilter(follow)
    try:
        if console.is_terminal:
            bar.start()
        yield
    finally:
        logger.removeFilter(follow)
        if console.is_terminal:
            bar.stop()
