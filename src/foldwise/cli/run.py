"""`foldwise run`: the Snakemake workflow, from any folder."""

import io
import json
import os
from contextlib import nullcontext, redirect_stderr
from pathlib import Path
from typing import Any

import yaml
from snakemake.cli import args_to_api, parse_args
from snakemake.exceptions import CliException
from snakemake.utils import available_cpu_count

from foldwise.cli.progress import progress_bar
from foldwise.errors import StudyError
from foldwise.files import atomic
from foldwise.study.jobs import RESULTS
from foldwise.study.load import PUBLISHED, shipped_studies
from foldwise.study.settings import PIPELINE, RESOURCES

# With one of these, the user wants to read what Snakemake says.
INSPECTING = ("dryrun", "dag", "rulegraph", "filegraph", "summary", "report", "verbose", "list_rules")


def run(
    studies: list[str],
    cores: str | None,
    profile: str | None,
    mirror: str | None,
    offline: bool,
    retry_failed: bool,
    snakemake_options: list[str],
    **reading: Any,
) -> int:
    options = ["--snakefile", str(PIPELINE / "Snakefile"), "--workflow-profile", str(PIPELINE / "profiles/default")]
    options += ["--profile", _profile_folder(profile)] if profile else []
    options += ["--cores", cores] if cores else []
    parser, arguments = _parsed([*options, *snakemake_options])
    config = {
        "studies": _study_names(studies, reading),
        "mirror": mirror,
        "offline": offline,
        "retry_failed": retry_failed,
    }
    arguments.config = [
        *(f"{key}={json.dumps(value)}" for key, value in config.items() if value),
        *(arguments.config or ()),
    ]
    if arguments.cores is None and arguments.jobs is None and arguments.executor in (None, "local"):
        arguments.cores = available_cpu_count()
    with nullcontext() if any(getattr(arguments, option, None) for option in INSPECTING) else progress_bar():
        return int(not args_to_api(arguments, parser))


def _study_names(studies: list[str], reading: dict[str, Any]) -> list[str]:
    """The data files among the arguments make up one study."""
    files = [name for name in studies if _is_data(name)]
    reading = {key: value for key, value in reading.items() if value}
    if reading and not files:
        raise StudyError(f"--{next(iter(reading))} goes with a data file, but there is none in: {' '.join(studies)}")
    names = [each for name in studies if name not in files for each in (PUBLISHED if name == "published" else [name])]
    return [*names, str(_study_of(files, reading))] if files else names


def _parsed(options: list[str]) -> Any:
    """Snakemake's remark on profiles is dropped, but not its complaint about an option."""
    remarks = io.StringIO()
    try:
        with redirect_stderr(remarks):
            return parse_args(options)
    except SystemExit:
        raise StudyError(remarks.getvalue().strip().rpartition("\n")[2]) from None
    except CliException as error:
        raise StudyError(str(error)) from None


def _profile_folder(name: str) -> str:
    """`slurm` and `profiles/slurm` work outside a clone too."""
    shipped = PIPELINE / "profiles" / name.removeprefix("profiles/")
    return str(shipped) if not Path(name, "config.yaml").exists() and shipped.is_dir() else name


def _is_data(name: str) -> bool:
    path = Path(name)
    return path.suffix.lower() not in (".yaml", ".yml", ".json") and name not in shipped_studies() and path.is_file()


def _study_of(files: list[str], reading: dict[str, Any]) -> Path:
    """Write the study that compares the standard models on these files. It is named after the first."""
    name = Path(files[0]).name.partition(".")[0] or "data"
    name += "-data" * (name in shipped_studies()) + "-and-others" * (len(files) > 1)
    path = RESULTS / "generated" / f"{name}.yaml"
    study = yaml.safe_load((RESOURCES / "templates/data-file.yaml").read_bytes())
    study["title"] = f"Classifiers on {', '.join(Path(file).name for file in files)}"
    study["datasets"] = [
        {"path": os.path.relpath(Path(file).resolve(), path.parent.resolve()), **reading} for file in files
    ]
    with atomic(path) as scratch:
        scratch.write_bytes(yaml.safe_dump(study, sort_keys=False, allow_unicode=True, encoding="utf-8"))
    return path
