"""Which column holds the classes. It is guessed only where a guess cannot well be wrong."""

import numpy as np

from smo_gui.data.dataset import MAX_CLASSES, Floats
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.classes import folded, has_stray_words
from smo_gui.formats.tables.column import Column, Role, Type
from smo_gui.formats.tables.names import is_id
from smo_gui.formats.tables.table import Table

_SURELY_CLASSES, _FEW_NUMBERS = 7, 20
_MOSTLY = 0.75
_CLASS_NAMES = ("label", "class", "类别", "标签")


def named_label(table: Table) -> int | None:
    """The column that the format, or its name, declares to be the target."""
    named = (table.declared_label, *map(table.find, cells.CLASS_COLUMN_NAMES))
    return next((i for i in named if i is not None), None)


def find_label(table: Table, features: tuple[int, ...] = ()) -> int | None:
    """Return the target column if it is evident, and otherwise None."""
    if (named := named_label(table)) is not None:
        return named
    free = _free_columns(table, features)
    if free and is_signed_points(table):
        return free[-1]
    last = _last_well_filled(table, free)
    signed = [i for i in free if _holds_both_signs(table.columns[i])]
    if last is None or not _could_be_class(table, table.columns[last]):
        return signed[0] if len(signed) == 1 else None
    if any(map(_may_be_groups_or_classes, table.columns[last + 1 :])):
        return None
    column = table.columns[last]
    if _n_meant(column) <= 2:
        return last
    # Numbers such as 3, 7 and 28 pass for classes only if no other column could hold them.
    is_coded = not column.is_numeric or _counts_up(np.unique(column.numbers[~column.missing]))
    is_alone = not any(_could_be_class(table, table.columns[i]) for i in free if i != last)
    return last if is_alone or (is_coded and len(signed) != 1) else None


def target_candidates(table: Table, features: tuple[int, ...] = ()) -> list[int]:
    """Return the columns that could be the target, with the likeliest first."""
    free = [i for i in _free_columns(table, features) if table.columns[i].n_classes > 1]
    classes = [i for i in free if _could_be_class(table, table.columns[i])]
    numbers = [i for i in free if table.columns[i].is_numeric and i not in classes]
    last = _last_well_filled(table, sorted([*classes, *numbers]))
    return list(dict.fromkeys([*([] if last is None else [last]), *classes, *numbers]))


def idle_label(table: Table, features: tuple[int, ...] = ()) -> int | None:
    """What a task without a target leaves out: classes that are named as such, or come last."""
    label = find_label(table, features)
    if label is None or label in features:
        return None
    column, is_last = table.columns[label], [label] == _free_columns(table, features)[-1:]
    holds_classes = not column.is_numeric or column.n_classes <= 2
    return label if label == named_label(table) or (is_last and holds_classes) else None


def holds_measurements(column: Column, is_name_given: bool = True) -> bool:
    """Return whether a target holds quantities and not classes.

    `is_name_given` is false for bare arrays and files without a header. Their whole numbers are
    more often codes, and a name such as `label` is then the reader's and says nothing.
    """
    if not column.is_numeric or not column.n_classes:
        return False
    is_named_class = column.name.casefold() in _CLASS_NAMES
    if column.declared is Type.NUMBER and not is_named_class:
        return True
    if column.n_classes <= 2 or not column.is_whole:
        return column.n_classes > 2
    if is_named_class or column.n_classes > MAX_CLASSES:
        return column.n_classes > MAX_CLASSES and not (is_named_class and is_name_given)
    values, counts = np.unique(column.numbers[~np.isnan(column.numbers)], return_counts=True)
    if column.n_classes > _FEW_NUMBERS:  # The 26 letters count up, and none of them is rare.
        return not _counts_up(values) or _has_rare_value(counts)
    are_unique = 2 * np.count_nonzero(counts == 1) > len(counts)
    # Counts and amounts begin at 0 or skip numbers, and few rows have the larger values.
    is_thin = len(counts) > 6 and 10 * counts[len(counts) // 2 :].sum() < counts.sum()
    is_amount = is_name_given and is_thin and (values[0] == 0 or np.ptp(values) > 1.5 * len(values))
    return bool(is_amount or (are_unique and not _counts_up(values)))


def may_be_either(column: Column) -> bool:
    """Return whether a target that is not evidently amounts could be them as well as classes."""
    if not column.is_numeric or column.name.casefold() in _CLASS_NAMES:
        return False
    counts = np.unique(column.numbers[~np.isnan(column.numbers)], return_counts=True)[1]
    return len(counts) > _SURELY_CLASSES and (_has_rare_value(counts) or column.holds_years)


def _has_rare_value(counts: np.ndarray) -> bool:
    return bool(counts.min() < max(counts.mean() / 3, 2))


def _counts_up(values: Floats) -> bool:
    """Return whether these distinct whole numbers, in order, go on from −1, 0 or 1 with no gap."""
    values = values[~np.isnan(values)]
    return bool(len(values) and values[0] in (-1, 0, 1) and np.ptp(values) == len(values) - 1)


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


def _last_well_filled(table: Table, among: list[int]) -> int | None:
    """Remarks such as "checked" are told by their many gaps, but an NA may be a class."""
    for i in reversed(among):
        if _filled_share(table, table.columns[i]) >= _MOSTLY or table.columns[i].says_na:
            return i
    return None


def _may_be_groups_or_classes(column: Column) -> bool:
    """A last column such as `speaker` may hold groups, or the very classes to predict."""
    return column.role is Role.ID and not (is_id(column.name) or column.is_mostly_distinct)


def _holds_both_signs(column: Column) -> bool:
    is_signed = column.is_numeric and np.all((np.abs(column.numbers) == 1) | column.missing)
    return bool(is_signed) and column.n_classes == 2


def _could_be_class(table: Table, column: Column) -> bool:
    if column.type in (Type.TEXT, Type.DATE) or column.holds_years:
        return False
    count, share = _n_meant(column), _filled_share(table, column)
    if count == 1:  # a last column of one word is a target that lacks a class
        is_last_word = column is table.columns[-1] and not column.is_numeric
        return is_last_word and (share >= _MOSTLY or column.says_na)
    if count == 2 and share >= _MOSTLY:
        return True
    is_few = not holds_measurements(column) and count <= MAX_CLASSES
    return is_few and count < column.n_present
