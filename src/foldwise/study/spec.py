"""The base of every section of a study file."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Tags = dict[str, str | float]


def suggestion(word: object, valid: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid one, or a short list of them."""
    choices = sorted(map(str, valid))
    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(str(word).lower(), by_lower_case, n=1, cutoff=0.5):
        return f"did you mean {by_lower_case[nearest[0]]!r}?"
    return f"choose from {', '.join(choices[:25])}" + (", ..." if len(choices) > 25 else "")


class Spec(BaseModel):
    """Immutable, and strict about keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _suggest_keys(cls, entry: Any) -> Any:
        """Put the suggestion into an unknown key, so that pydantic reports it along with every other mistake."""
        if not isinstance(entry, dict):
            return entry
        valid = cls.model_fields
        return {key if key in valid else f"{key}\0{suggestion(key, valid)}": value for key, value in entry.items()}
