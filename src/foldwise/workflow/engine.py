"""All that leans on Snakemake's finer behaviour. `tests/workflow` has a test for each point."""

import errno
import logging
import os
import signal
import sys
from threading import Event
from typing import Any, NoReturn

from snakemake.logging import logger

from foldwise.files import DISK_FULL


class Reported(Exception):
    """Fails a job whose error the user has been told of. Snakemake's own account, a traceback, is dropped."""


def hide_reported_errors() -> None:
    """On a full disk, Snakemake's own records and log fail too, each with a traceback."""

    def is_shown(record: logging.LogRecord) -> bool:
        message = record.getMessage() if record.levelno >= logging.ERROR else ""
        if any(os.strerror(code) in message for code in (errno.ENOSPC, errno.EDQUOT)):
            record.msg, record.args = DISK_FULL, ()
        return Reported.__name__ not in message

    logging.raiseExceptions = False
    logger.addFilter(is_shown)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def stop_with(message: str) -> NoReturn:
    """While Snakemake parses or starts, any other exception would come with a traceback."""
    tell(message)
    raise SystemExit(1)


def is_forced(workflow: Any) -> bool:
    return bool(workflow.dag_settings.forceall or workflow.dag_settings.forcerun)


def local_cores(workflow: Any) -> int:
    settings = workflow.resource_settings
    return (settings.cores if workflow.local_exec else settings.local_cores) or 1


def lift_rate_limit(workflow: Any) -> None:
    """The limiter starts a timer at every scheduling step, and no flag turns it off. A cluster still needs it."""
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def signal_interrupts(stopping: Event) -> None:
    """Snakemake waits for its running jobs after Ctrl-C, so they have to hear of it."""

    def interrupt(*_: object) -> None:
        stopping.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
