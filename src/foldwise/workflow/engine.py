"""All that leans on Snakemake's finer behaviour. `tests/workflow` has a test for each point."""

import logging
import signal
import sys
from threading import Event
from typing import Any, NoReturn

from snakemake.logging import logger


class Reported(Exception):
    """Fails a job whose error the user has been told of. Snakemake's own account, a traceback, is dropped."""


def hide_reported_errors() -> None:
    logger.addFilter(lambda record: record.levelno < logging.ERROR or Reported.__name__ not in record.getMessage())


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
