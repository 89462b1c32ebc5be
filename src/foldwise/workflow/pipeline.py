"""The one object that the Snakefile talks to."""

import atexit
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from foldwise.audit.layout import lock_results
from foldwise.errors import FoldwiseError, StudyError
from foldwise.files import explained
from foldwise.study.attempts import Attempts
from foldwise.study.jobs import Job, refuse_edits, upstream
from foldwise.study.load import PUBLISHED, find_study, load_settings, load_study, mistakes_in
from foldwise.study.plan import Plan
from foldwise.workflow import engine
from foldwise.workflow.publish import publish
from foldwise.workflow.workers import Interrupted, WorkerDied, Workers

FIT_RULES = ("fit", "quick_fit")
# Jobs on a cluster inherit this, so that they know the failures of this run from those of earlier ones.
RUN_VARIABLE = "FOLDWISE_RUN"
BASE_MEMORY_MB, BYTES_PER_CELL = 1000, 100


class Pipeline:
    """Studies are planned when a target asks for them: Snakemake does not say which targets it wants while parsing."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._workflow, self._workers = workflow, Workers()
        if workflow.is_main_process:
            os.environ[RUN_VARIABLE] = uuid.uuid4().hex
        engine.hide_reported_errors()
        with _stopping_on_error():
            self.settings = load_settings(config)
        self._attempts = Attempts(os.environ.get(RUN_VARIABLE, ""), self.settings.retry_failed)
        self._plans: dict[str, Plan] = {}
        self._jobs: dict[str, Job] = {}
        self._demands: dict[Path, tuple[int, float]] = {}

    def _planned(self, names: Sequence[str]) -> list[Plan]:
        plans, errors = [], []
        with _stopping_on_error():
            for name in dict.fromkeys(names):
                try:
                    plans.append(self._plan(find_study(name)))
                except FoldwiseError as error:
                    errors.append(str(error))
            if errors:
                raise StudyError("\n".join(errors))
        return plans

    def _plan(self, file: Path) -> Plan:
        if file.stem not in self._plans:
            plan = self._plans[file.stem] = Plan(load_study(file), file, self.settings, self._attempts)
            self._jobs |= {str(job.output): job for job in upstream(plan.manifest)}
            self._demands |= plan.demands
        if not file.samefile(other := self._plans[file.stem].file):
            raise StudyError(f"{file} and {other} would share a results folder; rename one.")
        return self._plans[file.stem]

    def targets(self, studies: Sequence[str]) -> Any:
        """Each manifest, and every table that it vouches for, so that a deleted one is made again."""
        return lambda _: [
            str(job.output) for plan in self._planned(studies) for job in (plan.manifest, *plan.manifest.inputs)
        ]

    def inputs(self, pattern: str) -> Any:
        """The input function of a rule up to `fit`. A finished output has none: its digest says that it is current,
        whatever the clocks say and whichever intermediate has been made again."""

        def needed(wildcards: Any) -> list[str]:
            job = self._job(pattern.format(**wildcards))
            is_due = engine.is_forced(self._workflow) or not job.output.exists()
            return [str(needed.output) for needed in job.inputs] if is_due else []

        return needed

    def study_inputs(self, pattern: str) -> Any:
        """The input function of a later rule, which also follows a fit that was made again and has new times."""
        return lambda wildcards: [str(job.output) for job in self._job(pattern.format(**wildcards)).inputs]

    def memory_mb(self, pattern: str) -> Any:
        def request(wildcards: Any, attempt: int) -> int:
            cells, _ = self._demands[self._job(pattern.format(**wildcards)).output]
            return (BASE_MEMORY_MB + cells * BYTES_PER_CELL // 10**6) * 2 ** (attempt - 1)

        return request

    def minutes(self, pattern: str) -> Any:
        def request(wildcards: Any, attempt: int) -> int:
            _, seconds = self._demands[self._job(pattern.format(**wildcards)).output]
            return min(5 + ceil(3 * seconds / 60), 12 * 60) * 2 ** (attempt - 1)

        return request

    def _job(self, output: str) -> Job:
        for studies in (self.settings.studies, PUBLISHED):
            if output not in self._jobs:  # in a cluster job, whose target is a file
                self._planned(studies)
        if output not in self._jobs:
            engine.stop_with(f"{output} is not in the plan. If the study, data or code were edited, start again.")
        return self._jobs[output]

    def start(self) -> None:
        engine.lift_rate_limit(self._workflow)
        engine.signal_interrupts(self._workers.stopping)
        with _stopping_on_error():
            self._lock = lock_results()
            due = [job.call for job in self._jobs.values() if job.rule in FIT_RULES and not job.output.exists()]
            if due:
                self._workers.warm_up(due[0], min(len(due), engine.local_cores(self._workflow)))
            self._check_models()

    def _check_models(self) -> None:
        errors = []
        for plan in self._plans.values():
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
            refuse_edits(job.watched, job.output)
            if job.rule in FIT_RULES:
                self._workers.fit(job.call, job.resolved() | {"watched": job.watched}, self.settings.fit_timeout_s)
            else:
                notices = self._workers.call(job.call, job.resolved())
                if job.rule == "split" and notices:
                    engine.tell("\n".join(notices))
            refuse_edits(job.watched, job.output)

    def publish(self, studies: Sequence[str]) -> None:
        with _failing_on_error("the results"):
            # Printed at exit, so that the findings come after Snakemake's last line.
            atexit.register(print, "\n" + "\n\n".join(map(publish, self._planned(studies))))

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
