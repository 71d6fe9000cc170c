"""Which columns are the features and the class, and which class stands against which."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.table import Column, Table, listing, quoted

_FEW_CLASSES = 20


@dataclass(frozen=True)
class Choice:
    features: tuple[int, ...]  # column numbers from 0
    label: int
    positive: str
    negative: str | None  # None stands for all the other classes


def choose(
    table: Table,
    features: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    negative: str | None = None,
) -> Choice:
    """Apply the command line's options, as typed, and its defaults. Never guesses."""
    chosen = () if features is None else _columns_named(table, features)
    at = _require_label(table, chosen) if label is None else _column_named(table, label, "--label")
    chosen = chosen or feature_columns(table, at)
    if not chosen:
        raise table.error("it has no column of numbers to use as a feature, beside the classes.")
    check_labels(table, table.columns[at])
    return Choice(chosen, at, *_sides(table, table.columns[at], positive, negative))


def best_guess(table: Table) -> Choice:
    """Two features and some pair of classes, for a person to confirm or change."""
    if _holds_one_sign(table):
        return Choice((0, 1), 2, "1", "-1")
    columns, usual = table.columns, find_label(table)
    numeric = [i for i, column in enumerate(columns) if column.is_numeric]
    numeric.sort(key=lambda i: columns[i].is_id)
    for label in sorted(range(len(columns)), key=lambda i: (i != usual, columns[i].n_classes, -i)):
        features = tuple(i for i in numeric[:3] if i != label)[:2]
        if len(features) == 2 and columns[label].n_classes >= 2:
            first, second, *others = columns[label].classes()
            sides = (first, None) if others else (second, first)
            return Choice(features, label, *sides)
    raise table.error(
        "a plot needs two columns of numbers and a column with at least two classes, "
        f"but its columns are {_names(table)}."
    )


def is_plain(table: Table) -> bool:
    """Whether `best_guess` is the only reading: two features, two classes."""
    try:
        return _holds_one_sign(table) or len(choose(table).features) == 2
    except InputError:
        return False


def is_signed_points(table: Table) -> bool:
    """Whether it is laid out as Data.txt: two numbers, then 1 or −1."""
    if len(table.columns) != 3 or not all(column.is_numeric for column in table.columns):
        return False
    last = table.columns[2]
    return bool(np.all((np.abs(last.numbers) == 1) | last.missing))


def _holds_one_sign(table: Table) -> bool:
    return is_signed_points(table) and find_label(table) == 2 and table.columns[2].n_classes == 1


def feature_columns(table: Table, label: int | None) -> tuple[int, ...]:
    columns = enumerate(table.columns)
    return tuple(
        i for i, column in columns if column.is_numeric and not column.is_id and i != label
    )


def find_label(table: Table, features: tuple[int, ...] = ()) -> int | None:
    """The class column by the documented rules, or None if they do not settle it."""
    for i in (table.declared_label, *map(table.find, cells.CLASS_COLUMN_NAMES)):
        if i is not None:
            return i
    columns = table.columns
    free = [i for i, c in enumerate(columns) if i not in features and not c.is_id and c.n_classes]
    if not free:
        return None
    last = columns[free[-1]]
    if last.n_classes == 2 or not last.is_numeric or is_signed_points(table):
        return free[-1]
    two_valued = [i for i in free if columns[i].n_classes == 2]
    # A slip among the last column's two classes must not hand the role to another column.
    if len(two_valued) == 1 and not (last.is_whole and last.not_numbers.any()):
        return two_valued[0]
    is_few = last.n_classes <= _FEW_CLASSES and last.n_classes < len(table)
    return free[-1] if last.is_whole and is_few else None


def _require_label(table: Table, features: tuple[int, ...] = ()) -> int:
    label = find_label(table, features)
    if label is None:
        raise table.error(
            f"no column clearly holds the classes. Name one of {_names(table)} with --label, "
            "or add a class column if there is none."
        )
    return label


def check_labels(table: Table, column: Column) -> None:
    """A rare word among numbered classes is a typo, and an infinite class is no class."""
    table.refuse(column, np.isinf(column.numbers), "is not finite")
    words = column.not_numbers
    if column.n_classes > 2:
        is_typo = words.sum() <= max(1, len(table) // 20)
    else:  # "not 3" is how an export spells the rest
        is_typo = words.sum() == 1 < len(table) - 1 and not column.classes()[-1].startswith("not ")
    if column.is_numeric and is_typo:
        table.refuse(column, words, "is not a number like the other classes")


def folded(class_name: str) -> str:
    """One spelling for the ways in which people type the same word."""
    return unicodedata.normalize("NFKC", class_name).casefold().rstrip(".")


def _sides(
    table: Table, column: Column, positive: str | None, negative: str | None
) -> tuple[str, str | None]:
    classes = column.classes()
    holds = f"{quoted(column.name)} holds"
    if len(classes) < 2:
        held = f"only the class {quoted(classes[0])}" if classes else "no classes"
        raise table.error(f"{holds} {held}. Training needs two; --label picks another column.")

    def spelled(typed: str, option: str) -> str:
        rows = column.rows_of(cells.tidy(typed))
        if rows.any():
            return column.cell(int(rows.argmax()))
        alike = [name for name in classes if folded(name) == folded(typed.strip())]
        if len(alike) != 1:
            raise table.error(f"{option} {quoted(typed)} is no class: {holds} {listing(classes)}.")
        return alike[0]

    positive = None if positive is None else spelled(positive, "--positive")
    negative = None if negative is None else spelled(negative, "--negative")
    if positive is None:
        if len(classes) > 2:
            raise table.error(
                f"{holds} {len(classes):,} classes: {listing(classes)}. Choose one with "
                "--positive (against the rest, or --negative), or another column with --label."
            )
        positive = classes[0] if negative == classes[1] else classes[1]
    if negative is None and len(classes) == 2:
        negative = classes[0] if positive == classes[1] else classes[1]
    return positive, negative


def _columns_named(table: Table, typed: str) -> tuple[int, ...]:
    names = [typed] if table.find(typed) is not None else typed.split(",")
    return tuple(_column_named(table, name, "--features") for name in names)


def _column_named(table: Table, typed: str, option: str) -> int:
    name = cells.tidy(typed)
    found = table.find(name)
    if found is None and table.sparse:
        found = table.find(f"feature {name}")
    elif (
        found is None
        and name.isdecimal()
        and len(name) < 10
        and 0 < int(name) <= len(table.columns)
    ):
        found = int(name) - 1
    if found is None:
        raise table.error(
            f"{option} {quoted(name)} is neither the name nor the number (from 1) of one of its "
            f"{len(table.columns)} columns: {_names(table)}."
        )
    return found


def _names(table: Table) -> str:
    return listing([column.name for column in table.columns], most=12)
