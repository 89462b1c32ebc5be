"""From a raw table to a data set."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.data.dataset import Dataset
from foldwise.data.reading.columns import Converter
from foldwise.data.reading.identifiers import differs_in_every_row, named_as_identifier, numbers_the_rows
from foldwise.data.reading.raw import RawColumn, RawTable, Unreadable, counted, listed
from foldwise.data.reading.roles import Roles, assign_roles
from foldwise.data.reading.target import occurring_classes, positive_class, refuse_continuous
from foldwise.study.reading import ReadOptions


def assemble(table: RawTable, options: ReadOptions) -> Dataset:
    if not table.columns or not len(table.columns[0].cells):
        raise Unreadable("the table has no rows of data.")
    roles = assign_roles(table, options)
    converter = Converter(table.columns, options)
    refuse_continuous(converter.known_cells(roles.target))
    y = pd.Series(converter.nominal(roles.target), name=roles.target.name)
    positive = positive_class(occurring_classes(y), options.positive)
    if not (labelled := y.notna().to_numpy()).all():
        y = y[labelled].reset_index(drop=True)
        _keep_rows(roles, labelled)
    X = _features(roles, converter)
    groups = None if roles.group is None else _groups(roles.group, converter)
    dtypes = X.dtypes.to_dict()
    nominal = [column for column in roles.features if isinstance(dtypes.get(column.name), pd.CategoricalDtype)]
    declares_levels = all(isinstance(column.declared, list) for column in nominal or [roles.target])
    return Dataset(X, y, groups, positive, declares_levels, notices=(*roles.notices, *converter.notices))


def _keep_rows(roles: Roles, labelled: np.ndarray) -> None:
    lost = roles.target.lines[~labelled]
    roles.notices.append(f"Dropped {counted(len(lost), 'row')} without a label, starting at line {lost[0]}.")
    mask, lines = pa.array(labelled), roles.target.lines[labelled]

    def kept(column: RawColumn) -> RawColumn:
        return replace(column, cells=column.cells.filter(mask), lines=lines)

    roles.features = [*map(kept, roles.features)]
    roles.group = roles.group and kept(roles.group)


def _features(roles: Roles, converter: Converter) -> pd.DataFrame:
    features: dict[str, np.ndarray | pd.Categorical] = {}
    identifiers = []
    for column in roles.features:
        suspect = column.name not in roles.wanted
        if suspect and named_as_identifier(column):
            identifiers.append(column)
        elif (values := converter.numeric(column)) is not None:
            if suspect and column.name == roles.first and column.declared is None and numbers_the_rows(values):
                identifiers.append(column)
            else:
                features[column.name] = values
        elif suspect and not isinstance(column.declared, list) and differs_in_every_row(column):
            identifiers.append(column)
        else:
            features[column.name] = converter.nominal(column)
    names = listed([column.name for column in identifiers])
    if identifiers:
        unnamed = "".join(f" {column.name!r} has no name in the file." for column in identifiers if not column.named)
        roles.notices.append(f"Left out {names}: row identifiers can give the class away (see `keep`).{unnamed}")
    if not features:
        besides = f", once the row identifiers {names} are left out (see `keep`)" if identifiers else ""
        raise Unreadable(f"there is no feature beside the target {roles.target.name!r}{besides}.")
    return pd.DataFrame(features, copy=False)


def _groups(column: RawColumn, converter: Converter) -> pd.Series:
    groups = pd.Series(converter.nominal(replace(column, declared=column.declared or "nominal")), name=column.name)
    if groups.isna().any():
        line = int(column.lines[groups.isna().argmax()])
        raise Unreadable(f"the row has no group in column {column.name!r}. Give it one, or delete the row.", line)
    return groups
