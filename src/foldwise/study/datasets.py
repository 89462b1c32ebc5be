"""A data set in a study file or in the catalog."""

from foldwise.study.reading import ReadOptions
from foldwise.study.spec import Name, Tags


class DatasetSpec(ReadOptions):
    name: Name
    path: str | None = None
    tags: Tags = {}
