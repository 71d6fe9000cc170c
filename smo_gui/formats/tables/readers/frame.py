"""A pandas data frame as a Table, so that its columns are judged as a file's would be."""

from dataclasses import replace
from typing import Any

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column, Type
from smo_gui.formats.tables.table import Table, check_size
from smo_gui.language import tr


def is_frame(X: object) -> bool:
    return hasattr(X, "columns") and hasattr(X, "iloc")


def read_frame(frame: Any) -> Table:
    """A row's line is its position, from 0."""
    names = [str(name).strip() for name in frame.columns]
    if len(set(names)) < len(names):
        raise InputError(tr("The columns of X must have different names."))
    check_size(len(frame), len(names) + 1)
    columns = tuple(_column(name, frame.iloc[:, at]) for at, name in enumerate(names))
    is_named = any(isinstance(name, str) for name in frame.columns)
    return Table("X", columns, np.arange(len(frame)), named=is_named)


def _column(name: str, series: Any) -> Column:
    if series.dtype.kind in "iuf":
        return Column.of_numbers(name, series.to_numpy(float, na_value=np.nan))
    gaps = series.isna().to_numpy()
    texts = ["" if is_gap else str(value) for value, is_gap in zip(series, gaps, strict=True)]
    column = Column(name, *cells.read_cells(texts))
    if series.dtype.kind in "mM":
        return replace(column, declared=Type.DATE)
    if series.dtype.name == "category":
        return replace(column.with_values(sorted(set(texts))), declared=Type.CATEGORY)
    return column
