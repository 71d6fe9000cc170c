"""What people add to a table that is no data: a column of serial numbers, and rows of totals."""

import re

import numpy as np

from smo_gui.formats.tables.column import YEARS, Column
from smo_gui.formats.tables.names import is_serial

_SUMMARY_WORD = re.compile(
    r"(grand |sub-?)?(totals?|sums?|summe|gesamt|suma|somme|totale|totaal|means?|averages?|avg)\W*"
    r"|(合计|总计|小计|总和|平均|平均值|合計|итого|всего)\W*",
    re.IGNORECASE,
)
_MOST_SUMMARIES = 3


def numbers_the_rows(columns: list[Column], names: list[str] | None) -> bool:
    """Whether the first column holds row names, row numbers or serial numbers."""
    first, others = columns[0], columns[1:]
    if names and not names[0].strip():  # as R and pandas write them
        return first.is_whole
    if is_serial(first.name) and first.is_mostly_distinct and first.is_whole:
        return True
    places = np.flatnonzero(~np.isnan(first.numbers))
    values = first.numbers[places]
    # 1, 2, 3 may well be the x of typed points.
    if len(columns) < 4 or len(values) < 3 or not (np.isfinite(values).all() and first.is_whole):
        return False
    steps = np.diff(values)
    counts_up = np.all((steps >= 1) & (steps <= np.diff(places)))  # a gap may take a number
    starts_high = len(values) >= 6 and values[0] >= 100 and int(values[0]) not in YEARS
    if counts_up and (values[0] in (0, 1) or starts_high):
        return True
    # Serial numbers with no header: long, seldom repeated, and beside nothing else like them.
    looks_serial = not names and len(values) >= 20 and values.min() >= 1000
    return (
        bool(looks_serial)
        and first.is_mostly_distinct
        and not any(column.is_whole and np.any(column.numbers >= 1000) for column in others)
    )


def without_summaries(columns: list[Column]) -> tuple[list[Column], tuple[int, ...]]:
    """The columns with gaps in place of their totals and means, and the rows that held those."""
    filled = np.flatnonzero(np.logical_or.reduce([~column.missing for column in columns]))
    ends = [filled[-count:] for count in range(_MOST_SUMMARIES, 0, -1)]
    for rows in (*ends, filled[:1]):
        if len(filled) - len(rows) < 2:
            continue
        blanked = np.zeros(len(columns[0].kinds), bool)
        blanked[rows] = True
        if all(_is_summary(columns, row, filled[~blanked[filled]]) for row in rows.tolist()):
            return [column.with_gaps(blanked) for column in columns], tuple(rows.tolist())
    return columns, ()


def _is_summary(columns: list[Column], row: int, body: np.ndarray) -> bool:
    """It must stand out by a word, a gap or its size, and its numbers must add up."""
    numeric = [column for column in columns if np.isfinite(column.numbers[row])]
    odd = [column for column in columns if not np.isfinite(column.numbers[row])]
    if any(_SUMMARY_WORD.fullmatch(column.cell(row)) for column in odd):
        matches = [any(_matches(column, row, body)) for column in numeric]
        return 2 * sum(matches) > len(matches)
    has_name = any(not (column.missing[row] or column.is_numeric) for column in odd)
    if len(body) > 3 and not has_name and _has_large_sums(numeric, row, body):
        return True
    stands_out = any(
        not column.missing[body].any() and (column.missing[row] or column.is_numeric)
        for column in odd
    )
    is_telling = stands_out and len(body) > 3 and sum(c.numbers[row] != 0 for c in numeric) > 1
    if not is_telling:
        return False
    sums, means = zip(*(_matches(column, row, body) for column in numeric), strict=True)
    return all(sums) or (all(means) and sum(c.numbers[row] % 1 != 0 for c in numeric) > 1)


def _has_large_sums(numeric: list[Column], row: int, body: np.ndarray) -> bool:
    """Return whether two or more of its numbers are sums, over twice any other in their columns."""
    sums = 0
    for column in numeric:
        if abs(column.numbers[row]) / 2 <= abs(column.numbers[body[0]]):  # This is the usual case.
            continue
        largest = np.nanmax(np.abs(column.numbers[body]), initial=0)
        sums += bool(abs(column.numbers[row]) / 2 > largest and _matches(column, row, body)[0])
    return sums >= max(2, len(numeric) / 2)


def _matches(column: Column, row: int, body: np.ndarray) -> tuple[bool, bool]:
    """Whether the cell is the sum, and whether it is the mean, to the digits that it shows."""
    values, shown = column.numbers[body], column.numbers[row]
    values = values[np.abs(values) < 1e300]
    decimals = re.search(r"[.,](\d+)$", column.cell(row))
    rounding = 0.51 * 10.0 ** -len(decimals[1] if decimals else "") + 1e-9 * abs(shown)
    total, mean = values.sum(), values.sum() / max(len(values), 1)
    # The values that were added may have had more digits than they show.
    sum_rounding = rounding * (len(values) ** 0.5 if decimals else 1)
    return abs(total - shown) <= sum_rounding, abs(mean - shown) <= rounding
