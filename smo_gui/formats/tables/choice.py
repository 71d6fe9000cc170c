"""Which columns are the features and the target, and which class stands against which."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Split
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.classes import check_labels, folded
from smo_gui.formats.tables.column import Column, Role, Type
from smo_gui.formats.tables.lookup import column_named, column_names, columns_named
from smo_gui.formats.tables.names import is_date
from smo_gui.formats.tables.splitting import choose_split
from smo_gui.formats.tables.table import Table, listing, quoted
from smo_gui.formats.tables.target import (
    find_label,
    holds_measurements,
    idle_label,
    is_signed_points,
    may_be_either,
    named_label,
    target_candidates,
)
from smo_gui.language import tr

MISSING_RULES = ("auto", "skip", "fill")
_AXES = ("x", "y", "x1", "x2")
_FEW_ROWS = 0.05  # the share that may be skipped without a second look


class Choice(NamedTuple):
    features: tuple[int, ...]  # column numbers from 0
    label: int | None
    positive: str | None = None  # None trains every class
    negative: str | None = None  # None stands for all the other classes
    target: Target = Target.CLASSES
    categorical: tuple[int, ...] = ()  # those of the features that are categories
    missing: str = "auto"
    id_column: int | None = None
    split: Split = Split()

    def fills_gaps(self, table: Table) -> bool:
        return self.missing == "fill" or (self.missing == "auto" and _loses_many_rows(table, self))


def choose(
    table: Table,
    features: str | None = None,
    label: str | None = None,
    positive: str | None = None,
    negative: str | None = None,
    missing: str = "auto",
    target: Target | None = None,
    exclude: str | None = None,
    categorical: str | None = None,
    group: str | None = None,
    time: str | None = None,
) -> Choice:
    """Apply the command line's options, as typed, and its defaults."""
    chosen = columns_named(table, features, "--features")
    excluded = columns_named(table, exclude, "--exclude")
    as_categories = columns_named(table, categorical, "--categorical")
    if label is None:
        at = _label(table, (*chosen, *excluded), target)
    else:
        at = column_named(table, label, "--label")
    names_a_class = positive is not None or negative is not None
    if target is None and at is not None and not names_a_class:
        target = _kind_of_target(table, at)
        if table.named and target is Target.CLASSES:
            _require_evident_classes(table, table.columns[at])
    elif target is None:
        target = Target.CLASSES
    elif target is not Target.CLASSES and names_a_class:
        raise InputError(tr("--positive and --negative apply to classification alone."))
    choice = Choice(
        chosen, at, target=target, missing=missing, split=choose_split(table, at, group, time)
    )
    if at is not None and target is Target.CLASSES:
        check_labels(table, table.columns[at])
        positive, negative = _sides(table, table.columns[at], positive, negative)
        choice = choice._replace(positive=positive, negative=negative)
    return with_usual_features(table, choice, excluded, as_categories)


def with_usual_features(
    table: Table, choice: Choice, excluded: tuple[int, ...] = (), categorical: tuple[int, ...] = ()
) -> Choice:
    """Unless it has some, its features are all the columns of numbers or of a few categories."""
    columns, are_given = table.columns, bool(choice.features)
    group = choice.split.column if choice.split.kind == "group" else None
    usable = [
        i
        for i, column in enumerate(columns)
        if column.can_be_feature and not column.role and column.name != group and i != choice.label
    ]
    measured = [
        i
        for i in usable
        if not (counts_the_rows(table, columns[i]) or _has_numbered_dates(columns[i]))
    ]
    usable = measured if {*measured} - {*excluded} else usable
    features = choice.features or [i for i in sorted({*usable, *categorical}) if i != choice.label]
    choice = choice._replace(features=tuple(i for i in features if i not in excluded))
    if not are_given and choice.missing == "auto" and _loses_many_rows(table, choice):
        fuller = tuple(i for i in choice.features if not is_half_empty(table, columns[i]))
        choice = choice._replace(features=fuller or choice.features)
    used = {*choice.features, choice.label}
    spare = [i for i in range(len(columns)) if i not in used]
    names = [i for i in spare if columns[i].name == group]
    names += [i for i in spare if columns[i].role is Role.ID and columns[i].is_mostly_distinct]
    names += [i for i in spare if columns[i].type is Type.TEXT]
    return choice._replace(
        categorical=tuple(
            i for i in choice.features if i in categorical or columns[i].type is Type.CATEGORY
        ),
        id_column=next(iter(names), None),
    )


def best_guess(table: Table, label: int | None = None, target: Target | None = None) -> Choice:
    """For a person to confirm. A target that only they can name is None."""
    if label is None and target is None and _holds_one_sign(table):
        return Choice((0, 1), 2, "1", "-1")
    columns = table.columns
    if label is None:
        label = find_label(table) if target in (None, Target.CLASSES) else _label(table, (), target)
    if target is None and label is None:
        target = Target.CLASSES
    elif target is None:
        target = _kind_of_target(table, label or 0)
    split = choose_split(table, label)
    choice = with_usual_features(table, Choice((), label, target=target, split=split))
    if label is not None and target is Target.CLASSES and columns[label].n_classes == 2:
        negative, positive = columns[label].classes()
        return choice._replace(positive=positive, negative=negative)
    return choice


def is_plain(table: Table) -> bool:
    """Whether `best_guess` is the only reading: two numbers, and classes."""
    try:
        if _holds_one_sign(table):
            return True
        choice = choose(table)
    except InputError:
        return False
    return (
        len(choice.features) == 2
        and choice.target is Target.CLASSES
        and not choice.categorical
        and choice.split.kind == "random"
    )


def feature_columns(table: Table, label: int | None) -> tuple[int, ...]:
    """Those that hold numbers."""
    columns = enumerate(table.columns)
    return tuple(i for i, column in columns if column.is_numeric and not column.role and i != label)


def counts_the_rows(table: Table, column: Column) -> bool:
    """Return whether a column is a row counter. In typed points, 1, 2, 3 … may be a coordinate."""
    is_coordinate = len(table.columns) <= 3 and (not table.named or column.name.lower() in _AXES)
    return not (table.is_sparse or is_coordinate) and column.is_counter


def _has_numbered_dates(column: Column) -> bool:
    """A spreadsheet may save its dates as 45292, and a database as 20240101."""
    return column.is_numeric and is_date(column.name)


def _kind_of_target(table: Table, label: int) -> Target:
    is_quantity = holds_measurements(table.columns[label], is_name_given=table.named)
    return Target.QUANTITY if is_quantity else Target.CLASSES


def _require_evident_classes(table: Table, column: Column) -> None:
    if may_be_either(column):
        raise table.error(
            tr(
                "the {count} whole numbers in {column} could be classes or amounts. Give "
                "--task classify or --task regress.",
                count=column.n_classes,
                column=quoted(column.name),
            )
        )


def is_half_empty(table: Table, column: Column) -> bool:
    return 2 * column.n_present < table.n_filled


def _holds_one_sign(table: Table) -> bool:
    return is_signed_points(table) and find_label(table) == 2 and table.columns[2].n_classes == 1


def _loses_many_rows(table: Table, choice: Choice) -> bool:
    """Whether skipping would lose more than a few of the rows that have a target."""
    has_gap = np.zeros(len(table), bool)
    for i in choice.features:
        has_gap |= table.columns[i].missing
    label = None if choice.target is Target.NONE else choice.label
    usable = ~(table.empty_rows if label is None else table.columns[label].missing)
    return bool(np.count_nonzero(has_gap & usable) > _FEW_ROWS * np.count_nonzero(usable))


def _last_number(table: Table, features: tuple[int, ...]) -> int:
    """The target that the format declares, or else the last column."""
    if (label := named_label(table)) is not None:
        return label
    free = [i for i, column in enumerate(table.columns) if i not in features and column.n_present]
    return max(free, default=len(table.columns) - 1)


def _label(table: Table, features: tuple[int, ...], target: Target | None) -> int | None:
    if target is Target.QUANTITY:
        return _last_number(table, features)
    if target is Target.NONE:
        return idle_label(table, features)
    if (label := find_label(table, features)) is not None:
        return label
    names = [table.columns[i].name for i in target_candidates(table, features)]
    raise table.error(
        tr(
            "it is not evident which column is the target. Name it with --label, or give "
            "--task novelty if there is none. It could be: {names}.",
            names=listing(names, 30) or column_names(table),
        )
    )


def _sides(
    table: Table, column: Column, positive: str | None, negative: str | None
) -> tuple[str | None, str | None]:
    classes = column.classes()
    about = {"column": quoted(column.name), "names": listing(classes)}
    if not classes:
        raise table.error(tr("{column} holds no classes. --label picks another column.", **about))
    if len(classes) == 1 and column.says_na:
        raise table.error(
            tr(
                "{column} holds only {names} and NA, which marks a gap. If NA is a class, rename "
                "it.",
                **about,
            )
        )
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
