"""Runs any Weka classifier as an outside program, for tests and benchmarks. One JVM serves many fits.

with WekaPeer(jar) as weka:
    weka.load(train, labels, test)
    result = weka.fit("trees.J48", "-C 0.1")
"""

import math
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from foldwise.models.base import Labels
from foldwise.models.table import Table

DEFAULT_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
"""Where Debian's package `weka` puts it, unless WEKA_JAR says otherwise."""


@dataclass(frozen=True)
class WekaFit:
    probabilities: np.ndarray
    """Test row by declared class."""
    fit_seconds: float
    predict_seconds: float
    sizes: dict[str, float]
    """Such as `measureNumLeaves` and `measureNumRules`."""
    text: str


class WekaTimeout(Exception):
    """A fit was stopped after `seconds` of CPU time. The next request starts a new, cold JVM."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"Weka was stopped after {seconds:.1f} s")
        self.seconds = seconds


def why_unavailable(jar: Path = DEFAULT_JAR) -> str | None:
    """The reason that Weka cannot be run, if there is one."""
    if not jar.is_file():
        return f"Weka is not at {jar}; install it, or set WEKA_JAR"
    return None if shutil.which("java") and shutil.which("javac") else "running Weka needs a Java development kit"


class WekaPeer:
    def __init__(self, jar: Path = DEFAULT_JAR) -> None:
        self._jar, self._folder = jar, tempfile.TemporaryDirectory(prefix="weka-peer-")
        self._train, self._test, self._result = (Path(self._folder.name, name) for name in ("train", "test", "result"))
        self._java: subprocess.Popen[str] | None = None
        self._loaded = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._folder.cleanup()

    def load(self, train: Table, labels: Labels, test: Table, weights: np.ndarray | None = None) -> None:
        """Set the rows for the fits that follow. Weka sees columns a0, a1..., and levels and classes 0, 1..."""
        self._train.write_text(_arff(train, labels.codes, labels.n_classes, weights))
        self._test.write_text(_arff(test, np.full(len(test), np.nan), labels.n_classes, None))
        self._n_classes, self._loaded = labels.n_classes, False

    def fit(
        self, name: str, options: str = "", *, repeat_for: float = 0.0, limit: float = math.inf, text: bool = False
    ) -> WekaFit:
        """Fit `weka.classifiers.NAME` and predict the test rows.

        Both are repeated for `repeat_for` seconds, and the least times kept. A fit that passes `limit` seconds raises
        `WekaTimeout`. `text` asks for the printed model.
        """
        if not self._loaded:
            self._ask("load", self._train, self._test)
            self._loaded = True
        name = f"weka.classifiers.{name.removeprefix('weka.classifiers.')}"
        answer = self._ask("fit", self._result, repeat_for, min(limit, 1e9), name, options, text)
        probabilities = np.fromfile(self._result, ">f8").astype(np.float64).reshape(-1, self._n_classes)
        sizes = {key: float(value) for key, value in answer.items() if key.startswith("measure")}
        printed = answer["text"].replace("\f", "\n")
        return WekaFit(probabilities, float(answer["fit"]), float(answer["predict"]), sizes, printed)

    def _ask(self, *fields: object) -> dict[str, str]:
        if self._java is None:
            command = ["java", "-XX:+UseSerialGC", "-cp", self._jar, Path(__file__).with_name("WekaPeer.java")]
            self._java = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        assert self._java.stdin and self._java.stdout
        print(*fields, sep="\t", file=self._java.stdin, flush=True)
        line = self._java.stdout.readline().rstrip("\n") or "error=the JVM ended without an answer"
        answer = dict(field.split("=", 1) for field in line.split("\t"))
        if "timeout" in answer:
            self._stop()
            raise WekaTimeout(float(answer["timeout"]))
        if "error" in answer:
            raise RuntimeError(f"Weka: {answer['error']}")
        return answer

    def _stop(self) -> None:
        if self._java:
            self._java.kill()
            self._java.communicate()
        self._java, self._loaded = None, False


def _arff(table: Table, labels: np.ndarray, n_classes: int, weights: np.ndarray | None) -> str:
    sizes = [*table.n_levels.tolist(), n_classes]
    kinds = ["{" + ",".join(map(str, range(size))) + "}" if size else "numeric" for size in sizes]
    header = ["@relation rows", *(f"@attribute a{column} {kind}" for column, kind in enumerate(kinds)), "@data"]
    rows = [
        ",".join("?" if math.isnan(cell) else repr(cell).removesuffix(".0") for cell in row)
        for row in np.column_stack([table.values, labels]).tolist()
    ]
    if weights is not None:
        rows = [f"{row},{{{weight!r}}}" for row, weight in zip(rows, weights.tolist(), strict=True)]
    return "\n".join([*header, *rows, ""])
