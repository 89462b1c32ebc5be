"""Dotted names, which let a plan name a function without importing it."""

from importlib import import_module
from typing import Any


def imported(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    return getattr(import_module(module), attribute)
