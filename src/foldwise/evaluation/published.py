"""A paper's figures, to be set beside ours."""

from pathlib import Path
from typing import Any

from foldwise import tables
from foldwise.errors import StudyError, TableError


def read_published(path: Path) -> list[dict[str, Any]]:
    try:
        return tables.read(path, tables.PUBLISHED).to_dict("records")
    except TableError as error:
        columns = ", ".join(tables.PUBLISHED.columns)
        raise StudyError(f"{path} should be a CSV file with the columns {columns}: {error.fault}") from None
