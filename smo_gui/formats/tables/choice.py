"""Which columns are the features and the class, and which class stands against which."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.classes import check_labels, check_spellings, folded
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import (
    class_candidates,
    find_label,
    holds_measurements,
    is_signed_points,
)
from smo_gui.language import tr

MISSING_RULES = ("auto", "skip")
_FEW_ROWS = 0.05  # the share that may be skipped without a second look


class Choice(NamedTuple):
    features: tuple[int, ...]  # column numbers from 0
    label: int
    positive: str
    negative: str | None  # None stands for all the other classes


class Guess(NamedTuple):
    """A Choice for a person to confirm, with None for what only they can say."""

    features: tuple[int, ...]
    label: int | None
    positive: str | None = None
    negative: str | None = None


def choose(
    table: Table,
    features: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    negative: str | None = None,
    missing: str = "auto",
) -> Choice:
    """Apply the command line's options, as typed, and its defaults."""
    chosen = () if features is None else _columns_named(table, features)
    at = _require_label(table, chosen) if label is None else _column_named(table, label, "--label")
    if not chosen:
        chosen = feature_columns(table, at)
        if missing == "auto" and _lost_share(table, chosen, at) > _FEW_ROWS:
            chosen = (
                tuple(i for i in chosen if not is_half_empty(table, table.columns[i])) or chosen
            )
    if not chosen:
        raise table.error(
            tr("it has no column of numbers to use as a feature, beside the classes.")
        )
    check_labels(table, table.columns[at])
    choice = Choice(chosen, at, *_sides(table, table.columns[at], positive, negative))
    if missing == "auto":
        _require_most_rows(table, chosen, at)
    return choice


def best_guess(table: Table, label: int | None = None) -> Guess:
    """Two features, and the class column and its classes as far as the file settles them."""
    if label is None and _holds_one_sign(table):
        return Guess((0, 1), 2, "1", "-1")
    columns = table.columns
    label = find_label(table) if label is None else label
    numeric = [i for i, column in enumerate(columns) if column.is_numeric and i != label]
    if len(numeric) < 2 or len(columns) < 3:
        raise table.error(
            tr(
                "a plot needs two columns of numbers and a column with at least two classes, "
                "but its columns are {names}.",
                names=_names(table),
            )
        )
    numeric.sort(key=lambda i: (bool(columns[i].role), is_half_empty(table, columns[i])))
    features = tuple(numeric[:2])
    if label is None or columns[label].n_classes < 2 or holds_measurements(columns[label]):
        return Guess(features, label)
    first, second, *others = columns[label].classes()
    return Guess(features, label, *((first, None) if others else (second, first)))


def is_plain(table: Table) -> bool:
    """Whether `best_guess` is the only reading: two features, two classes."""
    try:
        return _holds_one_sign(table) or len(choose(table).features) == 2
    except InputError:
        return False


def feature_columns(table: Table, label: int | None) -> tuple[int, ...]:
    columns = enumerate(table.columns)
    return tuple(i for i, column in columns if column.is_numeric and not column.role and i != label)


def is_half_empty(table: Table, column: Column) -> bool:
    return 2 * column.n_present < table.n_filled


def measurements_fault(column: Column) -> str:
    return tr(
        "{column} holds {count:,} different numbers, which look like measurements and not classes.",
        column=quoted(column.name),
        count=column.n_classes,
    )


def _holds_one_sign(table: Table) -> bool:
    return is_signed_points(table) and find_label(table) == 2 and table.columns[2].n_classes == 1


def _lost_share(table: Table, features: tuple[int, ...], label: int) -> float:
    """Of the rows that have a class, the share that lack a feature."""
    has_gap = np.zeros(len(table), bool)
    for i in features:
        has_gap |= table.columns[i].missing
    classed = table.columns[label]
    return np.count_nonzero(has_gap & ~classed.missing) / max(classed.n_present, 1)


def _require_most_rows(table: Table, features: tuple[int, ...], label: int) -> None:
    if (lost := _lost_share(table, features, label)) > 0.5:
        gappy = sorted((table.columns[i] for i in features), key=lambda column: column.n_present)
        raise table.error(
            tr(
                "{share:.0%} of the rows lack a value, most often in {names}. Choose fuller "
                "columns with --features, or train on the few whole rows with --missing skip.",
                share=lost,
                names=listing([column.name for column in gappy if column.missing.any()], 5),
            )
        )


def _require_label(table: Table, features: tuple[int, ...]) -> int:
    label = find_label(table, features)
    if label is not None:
        return label
    if candidates := class_candidates(table, features):
        raise table.error(
            tr(
                "several columns could hold the classes: {names}. Name one with --label.",
                names=listing([table.columns[i].name for i in candidates], 30),
            )
        )
    raise table.error(
        tr(
            "no column clearly holds the classes. Name one of {names} with --label, "
            "or add a class column if there is none.",
            names=_names(table),
        )
    )


def _sides(
    table: Table, column: Column, positive: str | None, negative: str | None
) -> tuple[str, str | None]:
    classes = column.classes()
    about = {"column": quoted(column.name), "names": listing(classes)}
    if not classes:
        raise table.error(tr("{column} holds no classes. --label picks another column.", **about))
    if len(classes) == 1:
        raise table.error(
            tr(
                "{column} holds only the class {name}. Training needs two; --label picks another "
                "column.",
                column=quoted(column.name),
                name=quoted(classes[0]),
            )
        )

    def spelled(typed: str, option: str) -> str:
        rows = column.rows_of(cells.tidy(typed))
        if rows.any():
            return column.cell(int(rows.argmax()))
        wanted = folded(typed.strip()).casefold()
        alike = [name for name in classes if folded(name).casefold() == wanted]
        if len(alike) != 1:
            raise table.error(
                tr(
                    "{option} {typed} is no class: {column} holds {names}.",
                    option=option,
                    typed=quoted(typed),
                    **about,
                )
            )
        return alike[0]

    positive = None if positive is None else spelled(positive, "--positive")
    negative = None if negative is None else spelled(negative, "--negative")
    if positive is None:
        if holds_measurements(column):
            advice = tr("Name the class column with --label.")
            raise table.error(f"{measurements_fault(column)} {advice}")
        if len(classes) > 2:
            commonest_first = sorted(classes[:4], key=lambda name: -column.rows_of(name).sum())
            check_spellings(table, column, *commonest_first[:2])
            raise table.error(
                tr(
                    "{column} holds {count:,} classes: {names}. Choose one with --positive "
                    "(against the rest, or --negative), or another column with --label.",
                    count=len(classes),
                    **about,
                )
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
    is_number = name.isdecimal() and len(name) < 10
    if found is None and table.is_sparse:
        found = table.find(f"feature {name}")
    elif found is None and is_number and 0 < int(name) <= len(table.columns):
        found = int(name) - 1
    if found is None:
        raise table.error(
            tr(
                "{option} {typed} is neither the name nor the number (from 1) of one of its "
                "{count} columns: {names}.",
                option=option,
                typed=quoted(name),
                count=len(table.columns),
                names=_names(table),
            )
        )
    return found


def _names(table: Table) -> str:
    return listing([column.name for column in table.columns], most=12)
