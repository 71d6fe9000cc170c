"""From an array or a data frame to the rows that a trained model is to answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from smo_gui.data.dataset import (
    UNSEEN,
    Schema,
)
from smo_gui.data.errors import InputError
from smo_gui.formats import tables
from smo_gui.formats.arrays.matrix import Rows, as_points
from smo_gui.formats.tables.cells import guard, read_cells
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.readers.frame import is_frame, is_pandas, read_frame
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.language import mark, tr

# By default, pandas.read_csv turns these texts into NaN.
_PANDAS_MISSING = {"None", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "<NA>", "#N/A", "#NA"}


def rows_like(X: Any, schema: Schema, missing: str = "auto") -> Rows:
    """Return the rows to predict. A frame's columns are found by name.

    Rows with gaps are skipped, unless the model or `missing` fills them.
    """
    if schema.categories and not is_frame(X):
        raise InputError(tr("This model has text features, so X must be a data frame."))
    if is_frame(X) and len(X):
        table, names = read_frame(X), [name.strip() for name in schema.features]
        absent = [name for name in names if table.find(name) is None]
        if absent and (schema.has_names or schema.categories):
            raise InputError(
                tr("X lacks columns that the model uses: {names}.", names=listing(absent))
            )
        if not absent:
            doubts: list[str] = []
            if schema.layout and is_pandas(X):
                table, doubts = _with_categories_restored(table, schema)
            points, kept, notes = tables.features_like(replace(table, named=True), schema, missing)
            texts = zip(points.T, schema.categories, strict=False)
            has_unseen = any((x == UNSEEN).any() for x, kinds in texts if kinds)
            is_surprising = has_unseen or (missing == "auto" and not kept.all())
            return Rows(points[kept], schema, kept, (*doubts, *(notes if is_surprising else ())))
    points, expected = as_points(X, schema.fills_gaps or missing != "auto"), len(schema.features)
    if points.shape[1] != expected:
        raise InputError(
            tr(
                "X has {count} features, but the model has {expected}.",
                count=points.shape[1],
                expected=expected,
            )
        )
    kept = ~np.isnan(points).any(axis=1) if missing == "skip" else np.ones(len(points), bool)
    return Rows(points if kept.all() else points[kept], schema, kept)


def category_lost_by_pandas(categories: Sequence[str] | None) -> str | None:
    """Return the one of these categories, such as "None", that pandas reads from a file as NaN."""
    return next((name for name in categories or () if name in _PANDAS_MISSING), None)


def _with_categories_restored(table: Table, schema: Schema) -> tuple[Table, list[str]]:
    """Take NaN for the training file's category that pandas reads so. Also return any doubts."""
    columns, doubts = list(table.columns), []
    for name, categories in zip(schema.features, schema.categories, strict=False):
        at, lost = table.find(name.strip()), category_lost_by_pandas(categories)
        if at is None or lost is None or not columns[at].missing.any():
            continue
        texts = [text or guard(lost) for text in columns[at].all_cells()]
        columns[at] = Column(columns[at].name, *read_cells(texts))
        if schema.fills_gaps:
            message = mark(
                "NaN in {column} is taken for the category {name}, which pandas reads as NaN. To "
                "tell it from a gap, read the file with keep_default_na=False."
            )
            doubts.append(tr(message, column=quoted(name), name=quoted(lost)))
    return replace(table, columns=tuple(columns)), doubts
