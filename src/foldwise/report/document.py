"""The report as data. The page, the figures, the LaTeX and the terminal's summary are all made from it."""

import re
from collections.abc import Iterable
from dataclasses import field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from foldwise.errors import TableError

Status = Literal["supported", "not supported", "not testable"]


class Cell(NamedTuple):
    text: str
    value: int | float | None = None
    """The unrounded number, for CSV."""
    bold: bool = False


@dataclass
class Table:
    name: str
    caption: str
    columns: list[str]
    rows: list[list[Cell]]
    footer: int = 0
    """How many of the last rows sum up the others."""
    folded: bool = False

    def is_numeric(self, column: int) -> bool:
        return any(row[column].value is not None for row in self.rows)


@dataclass
class Figure:
    name: str
    caption: str
    kind: str
    data: dict[str, Any]
    """The keyword arguments of the function that draws this kind."""


@dataclass
class Section:
    title: str
    summary: str = ""
    """The outcome in one sentence."""
    findings: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    listings: dict[str, str] = field(default_factory=dict)


@dataclass
class JudgedClaim:
    text: str
    status: Status
    evidence: str


@dataclass
class Analysis:
    comparisons: list[Section]
    further: list[Section]
    claims: list[JudgedClaim]
    methods: str

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in (*self.comparisons, *self.further) for figure in section.figures]

    def to_json(self) -> bytes:
        return TypeAdapter(Analysis).dump_json(self)


def read_analysis(path: Path) -> Analysis:
    try:
        return TypeAdapter(Analysis).validate_json(path.read_bytes())
    except ValidationError as error:
        fault = error.errors()[0]["msg"]
        raise TableError(f"{path} is damaged: {fault}. Delete it, and the next run makes it again.") from None


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:60].strip("-") or "section"


def name_files(titled: Iterable[tuple[str, Table | Figure]]) -> None:
    """Put its section's title before the name of each table or figure, and make the names safe and distinct."""
    taken = set()
    for title, item in titled:
        stem = name = "-".join(slug(part) for part in (title, item.name) if part)
        copies = 1
        while name in taken:
            copies += 1
            name = f"{stem}-{copies}"
        taken.add(name)
        item.name = name
