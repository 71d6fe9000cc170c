"""Which column holds the classes. It is guessed only where a guess cannot well be wrong."""

import numpy as np

from smo_gui.data.dataset import MAX_CLASSES
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.classes import folded, has_stray_words
from smo_gui.formats.tables.column import Column, Type
from smo_gui.formats.tables.table import Table

_FEW_NUMBERS = 20
_MOSTLY = 0.75


def named_label(table: Table) -> int | None:
    """The column that the format, or its name, declares to be the target."""
    named = (table.declared_label, *map(table.find, cells.CLASS_COLUMN_NAMES))
    return next((i for i in named if i is not None), None)


def find_label(table: Table, features: tuple[int, ...] = ()) -> int | None:
    """The class column by the documented rules, or None if they do not settle it."""
    if (named := named_label(table)) is not None:
        return named
    free = _free_columns(table, features)
    if free and (is_signed_points(table) or _has_two_values(table, table.columns[free[-1]])):
        return free[-1]
    candidates = class_candidates(table, features)
    return candidates[0] if len(candidates) == 1 else None


def idle_label(table: Table, features: tuple[int, ...] = ()) -> int | None:
    """What a task without a target leaves out: classes that are named as such, or come last."""
    label = find_label(table, features)
    if label is None or label in features:
        return None
    column, is_last = table.columns[label], [label] == _free_columns(table, features)[-1:]
    holds_classes = not column.is_numeric or column.n_classes <= 2
    return label if label == named_label(table) or (is_last and holds_classes) else None


def class_candidates(table: Table, features: tuple[int, ...] = ()) -> list[int]:
    return [i for i in _free_columns(table, features) if _could_be_class(table, table.columns[i])]


def holds_measurements(column: Column) -> bool:
    """Numbers that are not a few whole ones."""
    if not column.is_numeric or column.n_classes <= 2:
        return False
    if not column.is_whole or column.n_classes > MAX_CLASSES:
        return True
    return column.n_classes > _FEW_NUMBERS and not _numbers_classes(column)


def _numbers_classes(column: Column) -> bool:
    """Such as the 26 letters: counted from 0 or 1, and with no thin tail as a quantity has."""
    if column.name.casefold() in ("label", "class", "类别", "标签"):
        return True
    values, counts = np.unique(column.numbers[~np.isnan(column.numbers)], return_counts=True)
    is_count = len(values) > 0 and values[0] in (0, 1) and np.ptp(values) == len(values) - 1
    return bool(is_count and counts.min() >= max(counts.mean() / 3, 2))


def is_signed_points(table: Table) -> bool:
    """Whether it is laid out as Data.txt: two numbers, then 1 or −1."""
    if len(table.columns) != 3 or not all(column.is_numeric for column in table.columns):
        return False
    last = table.columns[2]
    return bool(last.n_classes and np.all((np.abs(last.numbers) == 1) | last.missing))


def _free_columns(table: Table, features: tuple[int, ...]) -> list[int]:
    columns = enumerate(table.columns)
    return [
        i for i, column in columns if i not in features and not column.role and column.n_classes
    ]


def _n_meant(column: Column) -> int:
    """Typos aside, so that a slip among the classes cannot hand the role to another column."""
    n_numbers = column.n_classes - len(column.words)
    if n_numbers > 1 and has_stray_words(column):
        return n_numbers
    if len(column.words) > 2 * MAX_CLASSES:
        return column.n_classes
    return n_numbers + len({folded(word) for word in column.words})


def _filled_share(table: Table, column: Column) -> float:
    return column.n_present / table.n_filled


def _has_two_values(table: Table, column: Column) -> bool:
    """Remarks such as "checked" and "redo" are told from classes by their many gaps."""
    is_full = _filled_share(table, column) >= _MOSTLY
    return is_full and _could_be_class(table, column) and _n_meant(column) == 2


def _could_be_class(table: Table, column: Column) -> bool:
    if column.type in (Type.TEXT, Type.DATE):
        return False
    count, share = _n_meant(column), _filled_share(table, column)
    if count == 1:  # a last column of one word is a target that lacks a class
        is_last_word = column is table.columns[-1] and not column.is_numeric
        return is_last_word and (share >= _MOSTLY or column.says_na)
    if count == 2 and share >= _MOSTLY:
        return True
    is_few = not holds_measurements(column) and count <= MAX_CLASSES
    return is_few and count < column.n_present
