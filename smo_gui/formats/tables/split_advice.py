"""Noticing that rows are related, where nothing is sure enough to change the random split."""

import numpy as np

from smo_gui.formats.tables import names
from smo_gui.formats.tables.column import Column, Type
from smo_gui.formats.tables.dates import is_in_order
from smo_gui.formats.tables.splitting import group_numbers, is_time
from smo_gui.formats.tables.table import Table, quoted
from smo_gui.formats.tables.target import holds_measurements
from smo_gui.language import tr

_FEWEST_RUNS, _MOST_EXAMINED = 10, 200
_MOST_COMPARED, _MOST_COMPARED_ROWS = 40, 20_000


def doubt_about_random_split(table: Table, label: Column) -> str:
    """Return advice if the rows look related in a way that no column's name has confirmed."""
    others = [column for column in table.columns[:_MOST_EXAMINED] if column is not label]
    if table.is_sparse or not table.named:
        return ""
    many_valued = [each for each in others if each.n_classes >= _FEWEST_RUNS and each.is_whole]
    if owner := next((each for each in many_valued if each.comes_in_runs), None):
        return tr(
            "Rows come in runs with the same {column}. If new rows will have other values of it, "
            "as other patients do, keep the runs together in tests (--group).",
            column=quoted(owner.name),
        )
    if owner := _owner_of_other_columns(many_valued, others):
        return tr(
            "Rows with the same {column} agree in several other columns, as one person's rows "
            "do. If new rows will have other values of it, keep them together in tests (--group).",
            column=quoted(owner.name),
        )
    if dates := next(filter(_may_order_the_rows, others), None):
        return tr(
            "{column} holds dates. If the model is to predict later rows, test on those (--time).",
            column=quoted(dates.name),
        )
    counter = next((each for each in others if each.is_counter and is_in_order(each.numbers)), None)
    if counter and holds_measurements(label) and _drifts(label):
        return tr(
            "Each row's target is close to the one before. If the rows follow one another in "
            "time, test on later rows (--time, with {column}).",
            column=quoted(counter.name),
        )
    return ""


def _owner_of_other_columns(candidates: list[Column], columns: list[Column]) -> Column | None:
    """Return a candidate whose repeated values each fix the values of three coarser columns."""
    if not (candidates := [each for each in candidates if 2 * each.n_classes <= each.n_present]):
        return None
    columns = [each for each in columns[:_MOST_COMPARED] if each.n_classes > 1]
    values = {each: group_numbers(each)[:_MOST_COMPARED_ROWS] for each in columns}
    for owner in filter(values.__contains__, candidates):
        order = np.argsort(values[owner])
        is_repeat = np.diff(values[owner][order]) == 0
        fixed = [
            each
            for each in columns
            if 2 * each.n_classes <= owner.n_classes
            and np.nanmax(values[each], initial=-np.inf) > np.nanmin(values[each], initial=np.inf)
            and not (np.abs(np.diff(values[each][order]))[is_repeat] > 0).any()
        ]
        if len(fixed) >= 3 and 3 * is_repeat.sum() > len(order):
            return owner
    return None


def _may_order_the_rows(column: Column) -> bool:
    """Return whether it holds dates that are out of order, or too few dates or years for folds."""
    if column.type is Type.DATE and is_time(column):
        return True
    is_dated = column.type is Type.DATE or (names.mentions_year(column.name) and column.holds_years)
    return is_dated and column.n_classes > 2 and is_in_order(column.times[0])


def _drifts(target: Column) -> bool:
    """Return whether successive values are strongly correlated, though they are not sorted."""
    y = target.numbers[np.isfinite(target.numbers)]
    if target.n_classes < _FEWEST_RUNS or len(y) < 2 * _FEWEST_RUNS or is_in_order(y):
        return False
    ranks = np.searchsorted(np.sort(y), y)
    return bool(np.mean(np.diff(ranks) ** 2) < ranks.var())  # The correlation is then over ½.
