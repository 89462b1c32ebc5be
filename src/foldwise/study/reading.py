"""What a user can say about how to read one file."""

from typing import Literal

from foldwise.study.spec import Spec


class ReadOptions(Spec):
    """Every key is optional: the reader works out what it can, and says what it did."""

    target: str | None = None
    drop: list[str] = []
    keep: list[str] = []
    """Columns to keep although they look like row identifiers."""
    group: str | None = None
    positive: str | None = None
    types: dict[str, Literal["numeric", "nominal"] | list[str]] = {}
    """A column's type, or its levels in order. The key `*` stands for every other feature."""
    missing: list[str] | None = None
    header: bool | None = None
    names: list[str] | None = None
    """Column names, in place of the file's own if it has any."""
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
