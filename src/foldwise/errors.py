"""Errors whose message is written for the user, and is shown without a traceback."""


class FoldwiseError(Exception):
    """Something that the user can put right."""


class DataError(FoldwiseError, ValueError):
    """A data file cannot be fetched or read, or is unfit for classification."""


class StudyError(FoldwiseError, ValueError):
    """A study file or a setting is mistaken."""


class TableError(FoldwiseError):
    """A stored table is damaged, or belongs to other data."""

    fault = ""
