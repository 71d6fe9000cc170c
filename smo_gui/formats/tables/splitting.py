"""Which column says that a table's rows belong together, or follow one another in time."""

import numpy as np

from smo_gui.data.dataset import Floats, Split
from smo_gui.data.errors import InputError
from smo_gui.formats.tables import names
from smo_gui.formats.tables.column import FEWEST_SUBJECTS, Column, Role, Type
from smo_gui.formats.tables.dates import is_in_order
from smo_gui.formats.tables.lookup import column_named
from smo_gui.formats.tables.table import Table, quoted
from smo_gui.language import mark, tr

_FEWEST_TIMES = 6  # Five folds need this many.
_FEWEST_GROUPS = 10  # Fewer stores or regions will all come again in new data.


def choose_split(
    table: Table, label: int | None, group: str | None = None, time: str | None = None
) -> Split:
    """Apply `--group` and `--time`, as typed. The word none turns that guess off."""
    options = {"group": group, "time": time}
    named = {kind: typed for kind, typed in options.items() if typed not in (None, "none")}
    if len(named) > 1:
        raise InputError(tr("Rows are split by group or by time, not by both."))
    for kind, typed in named.items():
        column = table.columns[column_named(table, typed or "", f"--{kind}")]
        return Split("group" if kind == "group" else "time", column.name)
    if table.is_sparse:
        return Split()
    columns = [column for i, column in enumerate(table.columns) if i != label]
    times = [column for column in columns if is_time(column)]
    if group is None and (found := _repeating_id(columns, times)):
        return Split("group", found.name, is_guessed=True)
    if time is None and (found := _ordering_time(columns, times)):
        return Split("time", found.name, is_guessed=True)
    return Split()


def split_keys(table: Table, split: Split) -> Floats | None:
    """Return each row's group or time as a number, which is NaN where it is missing."""
    if split.kind == "random":
        return None
    column = next(column for column in table.columns if column.name == split.column)
    if split.kind == "group":
        return group_numbers(column)
    times, other_reading = column.times
    if not split.is_guessed:
        message = mark("line {line} has {cell} in {column}, which is neither a date nor a number.")
        table.refuse(column, ~np.isfinite(times) & ~column.missing, message)
    if other_reading is not None and not is_in_order(times):
        raise table.error(
            tr(
                "the dates in {column} could have the day or the month first. Write them as "
                "2024-01-31.",
                column=quoted(column.name),
            )
        )
    return np.where(np.isfinite(times), times, np.nan)


def _heads_its_rows(column: Column) -> bool:
    """Return whether each ID stands only on the first of its rows, as merged cells are saved."""
    is_sparse = 0 < 1.5 * column.n_present < len(column.kinds) and not column.missing[0]
    return bool(is_sparse) and _names_subjects(column) and column.n_classes == column.n_present


def group_numbers(column: Column) -> Floats:
    """Return a number for each row's group, or NaN for a row that has none."""
    if _heads_its_rows(column):
        return np.cumsum(~column.missing, dtype=float)
    if not column.words and np.nanmax(np.abs(column.numbers), initial=0) < 2**53:
        return column.numbers
    numbers: dict[str, int] = {}  # Long numeric IDs differ only as text.
    found = [numbers.setdefault(text.casefold(), len(numbers)) for text in column.all_cells()]
    return np.where(column.missing, np.nan, found)


def is_time(column: Column) -> bool:
    """Return whether a column holds dates, years or evenly spaced periods."""
    is_calendar = (
        names.is_date(column.name)
        or names.is_year(column.name)
        or (names.mentions_year(column.name) and column.holds_years)
    )
    is_period = names.is_period(column.name)
    if not (column.type is Type.DATE or (column.is_numeric and (is_calendar or is_period))):
        return False
    if column.n_classes < _FEWEST_TIMES or 2 * column.n_present < len(column.kinds):
        return False
    if column.type is Type.DATE or is_calendar:
        return True
    values = np.unique(column.numbers[np.isfinite(column.numbers)])
    if len(values) < _FEWEST_TIMES or np.abs(values).max() > 1e100:
        return False
    steps = np.diff(values)
    is_even = np.mean(np.isclose(steps, np.median(steps), rtol=0.02)) > 0.9
    return bool(is_even) or column.holds_years


def _repeating_id(columns: list[Column], times: list[Column]) -> Column | None:
    """Return an ID that repeats, or else a column of names that each have a series in time."""
    ids = [
        column
        for column in columns
        if column.role is Role.ID
        and _repeats(column, FEWEST_SUBJECTS if _names_subjects(column) else _FEWEST_GROUPS)
    ]
    if ids:
        # Another ID may only number the visits of each subject.
        return max(ids, key=lambda column: (names.is_subject(column.name), column.comes_in_runs))
    for column in filter(_may_name_series, columns if times else []):
        if _repeats(column, FEWEST_SUBJECTS) and any(_has_series(column, t) for t in times):
            return column
    return None


def _repeats(column: Column, fewest_values: int) -> bool:
    if _heads_its_rows(column):
        return column.n_classes >= fewest_values
    if not fewest_values <= column.n_classes < column.n_present:
        return False
    return len(np.unique(group_numbers(column)[~column.missing])) < column.n_present


def _names_subjects(column: Column) -> bool:
    return names.is_subject(column.name) or names.is_bare_id(column.name)


def _may_name_series(column: Column) -> bool:
    """Return whether it holds names that are of no use as a feature, such as the firms 1 to 10."""
    if column.is_numeric:
        return names.is_cluster(column.name) and column.is_whole
    return column.type is Type.CATEGORY and not column.can_be_feature


def _ordering_time(columns: list[Column], times: list[Column]) -> Column | None:
    """Return a time that orders the whole file, or else the rows of each of some categories."""
    by_detail = sorted(times, key=lambda column: -column.n_classes)
    for time in by_detail:
        if is_in_order(time.times[0]):
            return time
    categories = [column for column in columns if column.type is Type.CATEGORY]
    return next((t for t in by_detail if any(_has_series(c, t) for c in categories)), None)


def _has_series(owner: Column, time: Column) -> bool:
    """Return whether the rows of each owner, such as a country, are a series over shared times."""
    if time.n_classes > 0.6 * time.n_present or owner.n_classes > owner.n_present / 2:
        return False
    owners, (times, other_reading) = group_numbers(owner), time.times
    order = np.argsort(owners, kind="stable")
    steps = np.diff(times[order])[np.diff(owners[order]) == 0]
    share = max(np.mean(steps > 0), np.mean(steps < 0)) if len(steps) else 0
    return other_reading is None and bool(share > 0.98)
