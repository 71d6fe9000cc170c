"""A pandas or polars data frame as a Table, so that its columns are judged as a file's would be."""

from dataclasses import replace
from typing import Any

import numpy as np
lazy import narwhals.stable.v2 as nw

from smo_gui.data.errors import InputError
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column, Type
from smo_gui.formats.tables.notation import with_notation_settled
from smo_gui.formats.tables.table import Table, check_size
from smo_gui.language import tr

_FIRST_NUMBERED_NAME = 100


def is_frame(X: object) -> bool:
    """Return whether X is a data frame. An array is told from one without loading narwhals."""
    return hasattr(X, "columns") and nw.dependencies.is_into_dataframe(X)


def is_pandas(X: object) -> bool:
    """Return whether X is a pandas data frame."""
    return nw.dependencies.is_pandas_like_dataframe(X)


def read_frame(native: Any) -> Table:
    """Return the frame as a Table, in which a row's line is its position from 0."""
    given_names = list(native.columns if is_pandas(native) else nw.from_native(native).columns)
    names = [str(name).strip() for name in given_names]
    if len(set(names)) < len(names):
        raise InputError(tr("The columns of X must have different names."))
    frame = nw.from_native(native, eager_only=True)
    check_size(len(frame), len(names) + 1)
    columns = list(map(_column, names, frame.iter_columns(), strict=True))
    # Small numbers are the places that pandas gives to columns. Years and wavelengths are names.
    is_named = any(isinstance(name, str) for name in given_names) or not any(
        name.isdecimal() and int(name) < _FIRST_NUMBERED_NAME for name in names
    )
    return Table("X", tuple(with_notation_settled(columns)), np.arange(len(frame)), named=is_named)


def index_columns(native: Any, table: Table) -> tuple[Column, ...]:
    """Return the levels of a pandas index that have a name or hold dates."""
    if not is_pandas(native):
        return ()
    index, columns = native.index, []
    for level, name in enumerate(index.names):
        values = index.get_level_values(level)
        is_time = values.dtype.kind == "M" or str(values.dtype).startswith("period")
        title = "date" if name is None else str(name).strip()
        if (name is not None or is_time) and table.find(title) is None:
            columns.append(_column(title, nw.from_native(values.to_series(), series_only=True)))
    return tuple(columns)


def _column(name: str, series: nw.Series[Any]) -> Column:
    if series.dtype.is_numeric():
        return Column.of_numbers(name, np.array(series.cast(nw.Float64).to_numpy(), float))
    values = zip(series.to_list(), series.is_null().to_list(), strict=True)
    texts = ["" if is_missing else str(value) for value, is_missing in values]
    column = Column(name, *cells.read_cells(texts))
    if series.dtype.is_temporal():
        return replace(column, declared=Type.DATE)
    if series.dtype in (nw.Categorical, nw.Enum):
        return replace(column.with_values(sorted(set(texts))), declared=Type.CATEGORY)
    return column
