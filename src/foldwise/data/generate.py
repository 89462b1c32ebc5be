"""The job that makes a data set from a generator, from another set, or from both."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from foldwise.data.derive import derive, known
from foldwise.data.finish import blaming, store
from foldwise.data.store import StoredData
from foldwise.names import imported


def generate(
    output: Path,
    name: str,
    base: Path | None,
    generator: str | None,
    params: dict[str, Any],
    order: Sequence[str],
    changes: dict[str, Any],
    shape: Sequence[int] | None,
    positive: str | None,
    drop: Sequence[str],
) -> None:
    """`drop` and `changes` apply to the base if there is one, and otherwise to what is generated."""
    with blaming(name):
        if order:
            params = params | {"means": {column: params["means"][column] for column in order}}
        dataset = StoredData(base).to_dataset() if base else imported(str(generator))(**params)
        if drop:
            dataset = replace(dataset, X=dataset.X.drop(columns=known(drop, dataset.X.columns, "column")), facts={})
        dataset = derive(dataset, changes)
        if base and generator:
            dataset = imported(generator)(base=dataset, **params)
        store(output, dataset, shape, positive)
