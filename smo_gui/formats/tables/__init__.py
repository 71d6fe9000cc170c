"""From a user's file to a Dataset: read a Table, make a Choice of columns and classes, extract."""

from smo_gui.formats.tables.choice import (
    MISSING_RULES,
    Choice,
    best_guess,
    choose,
    is_plain,
    with_usual_features,
)
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.extraction import Extraction, extract, extract_like, features_like
from smo_gui.formats.tables.readers.reading import parse_table, read_like, read_table
from smo_gui.formats.tables.table import Table

__all__ = [
    "MISSING_RULES",
    "Choice",
    "Column",
    "Extraction",
    "Table",
    "best_guess",
    "choose",
    "extract",
    "extract_like",
    "features_like",
    "is_plain",
    "parse_table",
    "read_like",
    "read_table",
    "with_usual_features",
]
