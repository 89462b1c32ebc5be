"""The wall time and peak memory of an installed command."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak of the resident memory of all its processes together."""

    def __str__(self) -> str:
        return f"{self.seconds:.{1 if self.seconds >= 1 else 2}f} s, {self.gigabytes:.2f} GB"


def usage_of(folder: Path, program: str, *arguments: str) -> Usage:
    command = [Path(sys.executable).with_name(program), *arguments]
    began, peak = time.perf_counter(), 0
    with TemporaryFile("w+") as errors:
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(min(0.1, (time.perf_counter() - began) / 20))
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{errors.read()}The command failed: {program} {' '.join(arguments)}")
    return Usage(time.perf_counter() - began, peak / 1e9)
