"""The one object that the Snakefile talks to."""

import atexit
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any

from foldwise.audit.layout import lock_results
from foldwise.errors import FoldwiseError, StudyError
from foldwise.files import discard, explained
from foldwise.study.attempts import Attempts
from foldwise.study.jobs import Job, upstream
from foldwise.study.load import PUBLISHED, find_study, load_settings, load_study, mistakes_in
from foldwise.study.plan import Plan
from foldwise.workflow import engine
from foldwise.workflow.publish import publish
from foldwise.workflow.workers import Interrupted, WorkerDied, Workers

FIT_RULES = ("fit", "quick_fit")
# Jobs on a cluster inherit this, so that they plan what the main process planned.
RUN_VARIABLE = "FOLDWISE_RUN"
BASE_MEMORY_MB, BYTES_PER_CELL = 1000, 100


class Pipeline:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._workflow, self._workers = workflow, Workers()
        if workflow.is_main_process:
            os.environ[RUN_VARIABLE] = uuid.uuid4().hex + "-published" * engine.wants(workflow, "published")
        engine.hide_reported_errors()
        with _stopping_on_error():
            self.settings = load_settings(config)
            self.plans = self._plan(os.environ.get(RUN_VARIABLE, ""))
        self._jobs = {str(job.output): job for plan in self.plans for job in upstream(plan.manifest)}
        self._demands = {str(path): demand for plan in self.plans for path, demand in plan.demands.items()}

    def _plan(self, run_id: str) -> list[Plan]:
        names = PUBLISHED if run_id.endswith("-published") else self.settings.studies
        attempts = Attempts(run_id, self.settings.retry_failed)
        plans: dict[str, Plan] = {}
        errors = []
        for name in dict.fromkeys(names):
            try:
                file = find_study(name)
                if file.stem in plans:
                    raise StudyError(f"{file} and {plans[file.stem].file} would share a results folder; rename one.")
                plans[file.stem] = Plan(load_study(file), file, self.settings, attempts)
            except FoldwiseError as error:
                errors.append(str(error))
        if errors:
            raise StudyError("\n".join(errors))
        return list(plans.values())

    def targets(self) -> list[str]:
        """Each manifest, and every table that it vouches for, so that a deleted one is made again."""
        return [str(job.output) for plan in self.plans for job in (plan.manifest, *plan.manifest.inputs)]

    def inputs(self, pattern: str) -> Any:
        """The input function of a rule up to `fit`. A finished output has none: its digest says that it is current,
        whatever the clocks say and whichever intermediate has been made again."""
        forced = engine.is_forced(self._workflow)

        def needed(wildcards: Any) -> list[str]:
            job = self._job(pattern.format(**wildcards))
            return [str(needed.output) for needed in job.inputs if forced or not job.output.exists()]

        return needed

    def study_inputs(self, pattern: str) -> Any:
        """The input function of a later rule, which also follows a fit that was made again and has new times."""
        return lambda wildcards: [str(job.output) for job in self._job(pattern.format(**wildcards)).inputs]

    def generated(self) -> str:
        """A pattern for the names of the generated data sets."""
        return "|".join(re.escape(job.output.stem) for job in self._jobs.values() if job.rule == "generate") or "(?!)"

    def memory_mb(self, pattern: str) -> Any:
        def request(wildcards: Any, attempt: int) -> int:
            cells, _ = self._demands[pattern.format(**wildcards)]
            return (BASE_MEMORY_MB + cells * BYTES_PER_CELL // 10**6) * 2 ** (attempt - 1)

        return request

    def minutes(self, pattern: str) -> Any:
        def request(wildcards: Any, attempt: int) -> int:
            _, seconds = self._demands[pattern.format(**wildcards)]
            return min(5 + ceil(3 * seconds / 60), 12 * 60) * 2 ** (attempt - 1)

        return request

    def _job(self, output: str) -> Job:
        if output not in self._jobs:
            engine.stop_with(f"{output} is not in the plan. If the study, data or code were edited, start again.")
        return self._jobs[output]

    def start(self) -> None:
        engine.lift_rate_limit(self._workflow)
        engine.signal_interrupts(self._workers.stopping)
        with _stopping_on_error():
            self._lock = lock_results()
            self._check_models()

    def _check_models(self) -> None:
        errors = []
        for plan in self.plans:
            pending = {cell.model for cell, jobs in plan.fits.items() if not all(job.output.exists() for job in jobs)}
            models = [model.model_dump() for model in plan.study.models if model.name in pending]
            arguments = {"models": models, "folder": plan.folder}
            if models and (mistakes := self._workers.call("foldwise.evaluation.preflight.model_mistakes", arguments)):
                errors.append(str(mistakes_in(plan.file, mistakes)))
        if errors:
            self.finish()
            raise StudyError("\n".join(errors))

    def run(self, output: Any) -> None:
        job = self._job(str(output[0]))
        with _failing_on_error(job.output):
            if job.rule in FIT_RULES:
                self._workers.fit(job.call, job.resolved(), self.settings.fit_timeout_s)
            else:
                notices = self._workers.call(job.call, job.resolved())
                if job.rule == "split" and notices:
                    engine.tell("\n".join(notices))
            if edited := [snapshot.path for snapshot in job.watched if not snapshot.is_current()]:
                discard(job.output)
                raise FoldwiseError(f"{edited[0]} was edited during the run, so {job.output} is not kept. Run again.")

    def publish(self) -> None:
        with _failing_on_error("the results"):
            # Printed at exit, so that the findings come after Snakemake's last line.
            atexit.register(print, "\n" + "\n\n".join(map(publish, self.plans)))

    def finish(self) -> None:
        self._workers.close()


@contextmanager
def _stopping_on_error() -> Iterator[None]:
    try:
        yield
    except FoldwiseError as error:
        engine.stop_with(str(error))
    except OSError as error:
        engine.stop_with(explained(error))


@contextmanager
def _failing_on_error(made: object) -> Iterator[None]:
    try:
        yield
    except (FoldwiseError, OSError, MemoryError) as error:
        if isinstance(error, WorkerDied | MemoryError):
            engine.tell(f"Could not make {made}: {str(error) or 'out of memory'}.")
        elif not isinstance(error, Interrupted):
            engine.tell(explained(error) if isinstance(error, OSError) else str(error))
        raise engine.Reported from None
