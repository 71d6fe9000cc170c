"""Which columns are the features and the target, and which class stands against which."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.classes import check_labels, folded
from smo_gui.formats.tables.column import Column
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import (
    class_candidates,
    find_label,
    holds_measurements,
    is_signed_points,
    named_label,
)
from smo_gui.language import tr

MISSING_RULES = ("auto", "skip")
_FEW_ROWS = 0.05  # the share that may be skipped without a second look


class Choice(NamedTuple):
    features: tuple[int, ...]  # column numbers from 0
    label: int | None
    positive: str | None = None  # None trains every class
    negative: str | None = None  # None stands for all the other classes
    target: Target = Target.CLASSES


def choose(
    table: Table,
    features: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    negative: str | None = None,
    missing: str = "auto",
    target: Target | None = None,
) -> Choice:
    """Apply the command line's options, as typed, and its defaults."""
    chosen = () if features is None else _columns_named(table, features)
    at = _label(table, chosen, target) if label is None else _column_named(table, label, "--label")
    names_a_class = positive is not None or negative is not None
    if target is None:
        is_quantity = at is not None and holds_measurements(table.columns[at]) and not names_a_class
        target = Target.QUANTITY if is_quantity else Target.CLASSES
    elif target is not Target.CLASSES and names_a_class:
        raise InputError(tr("--positive and --negative apply to classification alone."))
    needed = None if target is Target.NONE else at
    if not chosen:
        chosen = feature_columns(table, at)
        if missing == "auto" and _lost_share(table, chosen, needed) > _FEW_ROWS:
            chosen = (
                tuple(i for i in chosen if not is_half_empty(table, table.columns[i])) or chosen
            )
    if not chosen:
        raise table.error(tr("it has no column of numbers to use as a feature, beside the target."))
    choice = Choice(chosen, at, target=target)
    if at is not None and target is Target.CLASSES:
        check_labels(table, table.columns[at])
        choice = Choice(chosen, at, *_sides(table, table.columns[at], positive, negative))
    if missing == "auto":
        _require_most_rows(table, chosen, needed)
    return choice


def best_guess(table: Table, label: int | None = None, target: Target | None = None) -> Choice:
    """For a person to confirm. A target that only they can name is None."""
    if label is None and target is None and _holds_one_sign(table):
        return Choice((0, 1), 2, "1", "-1")
    columns = table.columns
    if label is None:
        label = _last_number(table, ()) if target is Target.QUANTITY else find_label(table)
    if target is None and label is None:
        target = Target.CLASSES if class_candidates(table) else Target.NONE
    elif target is None:
        target = Target.QUANTITY if holds_measurements(columns[label or 0]) else Target.CLASSES
    numeric = [i for i, column in enumerate(columns) if column.is_numeric and i != label]
    if len(numeric) < (1 if target is Target.QUANTITY else 2):
        raise table.error(
            tr(
                "a plot needs two columns of numbers, but its columns are {names}.",
                names=_names(table),
            )
        )
    numeric.sort(key=lambda i: (bool(columns[i].role), is_half_empty(table, columns[i])))
    if target is Target.QUANTITY and len(numeric) > 1 and columns[numeric[1]].role:
        del numeric[1:]
    choice = Choice(tuple(numeric[:2]), label, target=target)
    if label is not None and target is Target.CLASSES and columns[label].n_classes == 2:
        negative, positive = columns[label].classes()
        return choice._replace(positive=positive, negative=negative)
    return choice


def is_plain(table: Table) -> bool:
    """Whether `best_guess` is the only reading: two features, and classes."""
    try:
        if _holds_one_sign(table):
            return True
        choice = choose(table)
    except InputError:
        return False
    return len(choice.features) == 2 and choice.target is Target.CLASSES


def feature_columns(table: Table, label: int | None) -> tuple[int, ...]:
    columns = enumerate(table.columns)
    return tuple(i for i, column in columns if column.is_numeric and not column.role and i != label)


def is_half_empty(table: Table, column: Column) -> bool:
    return 2 * column.n_present < table.n_filled


def _holds_one_sign(table: Table) -> bool:
    return is_signed_points(table) and find_label(table) == 2 and table.columns[2].n_classes == 1


def _lost_share(table: Table, features: tuple[int, ...], label: int | None) -> float:
    """Of the rows that have a target, the share that lack a feature."""
    has_gap = np.zeros(len(table), bool)
    for i in features:
        has_gap |= table.columns[i].missing
    usable = ~(table.empty_rows if label is None else table.columns[label].missing)
    return float(has_gap[usable].mean()) if usable.any() else 0.0


def _require_most_rows(table: Table, features: tuple[int, ...], label: int | None) -> None:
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


def _last_number(table: Table, features: tuple[int, ...]) -> int:
    """The target that the format declares, or else the last column."""
    if (label := named_label(table)) is not None:
        return label
    free = [i for i, column in enumerate(table.columns) if i not in features and column.n_present]
    return max(free, default=len(table.columns) - 1)


def _label(table: Table, features: tuple[int, ...], target: Target | None) -> int | None:
    if target is Target.QUANTITY:
        return _last_number(table, features)
    label = find_label(table, features)
    if target is Target.NONE:
        return None if label in features else label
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
            "or give --task regress or --task novelty.",
            names=_names(table),
        )
    )


def _sides(
    table: Table, column: Column, positive: str | None, negative: str | None
) -> tuple[str | None, str | None]:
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
    if positive is None and len(classes) > 2:
        if negative is not None:
            raise table.error(tr("--negative needs --positive, since there are more classes."))
        return None, None
    if positive is None:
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
