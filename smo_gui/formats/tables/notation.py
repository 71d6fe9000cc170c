"""How a table writes its numbers: the decimal mark, thousands separators, and % or currency signs.

One cell, such as 13,100, may be ambiguous. The rest of its column or table then settles it.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Mask
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column

_WITH_UNIT = re.compile(r"(\(|[-+−]?)([$€£¥]?)\s*([-+−]?[.,]?\d[\d.,]*|-)\s?([%$€£]?)(\)?)")
_POINT_CURRENCIES = ("$", "£", "¥")  # Their amounts are written as 1,234.50.


def with_notation_settled(columns: list[Column], commas_likely: bool = False) -> list[Column]:
    """Return the columns with their numbers read as the whole table shows them to be meant.

    A cell that stays ambiguous is left unread. `commas_likely` is a hint that commas mark decimals.
    """
    bare = [_without_unit(column) for column in columns]
    bare = [_with_evident_thousands(column) for column in bare]
    commas_seen = any(column.has_decimal_comma for column in bare)
    return [
        replace(settled, texts=original.texts) if settled.unit else settled
        for original, column in zip(columns, bare, strict=True)
        for settled in [_with_decimal_mark(column, commas_seen, commas_likely)]
    ]


def with_thousands_commas(column: Column) -> Column:
    """Return the column with cells such as 13,100 read as thousands."""
    return _as_thousands(column, column.kinds == cells.UNCLEAR, ",")


def has_thousands_commas(column: Column) -> bool:
    """Return whether any of the column's numbers was read with a comma between thousands."""
    if column.texts is None:
        return False
    return bool(((column.kinds == cells.NUMBER) & (np.strings.find(column.texts, ",") >= 0)).any())


def _bare_number(text: str) -> tuple[str, str]:
    """Return the cell without its % or currency sign, and that sign, which is empty if none."""
    if not (match := _WITH_UNIT.fullmatch(text.strip())):
        return text, ""
    sign, before, digits, after, closing = match.groups()
    if bool(before) == bool(after) or (sign == "(") != bool(closing):
        return text, ""
    # Accounts put a loss in brackets, and write 0 as a dash.
    return sign.replace("(", "-") + ("0" if digits == "-" else digits), before or after


def _without_unit(column: Column) -> Column:
    """If nearly every value has the same % or currency sign, return the column without it.

    Any other value but 0 is then left unread, so that an error can name its line.
    """
    if column.texts is None or not (column.kinds == cells.GARBLED).any():
        return column
    texts = column.texts.tolist()
    readings = {text: _bare_number(text) for text in set(texts)}
    [(unit, count)] = Counter(
        readings[text][1] for text in column.texts[~column.missing]
    ).most_common(1)
    if not unit or count < 0.8 * column.n_present:
        return column
    numbers, kinds, stored = cells.read_cells([readings[text][0] for text in texts])
    is_odd = (
        np.array([readings[text][1] != unit for text in texts]) & ~column.missing & (numbers != 0)
    )
    numbers[is_odd], kinds[is_odd] = np.nan, cells.GARBLED
    return replace(column, numbers=numbers, kinds=kinds, texts=stored, unit=unit)


def _with_evident_thousands(column: Column) -> Column:
    """Beside 2,450,300 the cell 13,100 is in thousands, and so is 13.100 beside 2.450.300."""
    if column.texts is None:
        return column
    is_unclear, has_comma_decimals = column.kinds == cells.UNCLEAR, column.has_decimal_comma
    if is_unclear.any() and not has_comma_decimals:
        is_evident = column.unit in _POINT_CURRENCIES or has_thousands_commas(column)
        return with_thousands_commas(column) if is_evident else column
    points = np.strings.count(column.texts, ".")
    is_grouped = ((points > 1) & (column.kinds == cells.NUMBER)) | (
        (points > 0) & (column.kinds == cells.COMMA)
    )
    single = (points == 1) & (column.kinds == cells.NUMBER)
    if is_grouped.any() and cells.may_be_grouped(column.texts[single]):
        return _as_thousands(column, single, ".")
    return column


def _as_thousands(column: Column, rows: Mask, separator: str) -> Column:
    if column.texts is None or not rows.any():
        return column
    numbers, kinds = column.numbers.copy(), column.kinds.copy()
    texts = column.texts[rows].tolist()
    numbers[rows] = [cells.read_cell(text.replace(separator, ""))[0] for text in texts]
    # A point between thousands shows that the decimal mark is a comma.
    kinds[rows & np.isfinite(numbers)] = cells.NUMBER if separator == "," else cells.COMMA
    return replace(column, numbers=numbers, kinds=kinds)


def _with_decimal_mark(column: Column, commas_seen: bool, commas_likely: bool) -> Column:
    """Keep 1,234 and 1.234 as fractions only where the other cells show the decimal mark."""
    commas = (column.kinds == cells.COMMA) | (column.kinds == cells.UNCLEAR)
    if column.texts is None or not (commas_seen or commas.any()):
        return column
    points = column.with_point
    if points.any() and commas.any():
        return column.doubting(points if points.sum() < commas.sum() else commas)
    if commas.any():
        return column.doubting(commas & (not commas_seen and not commas_likely))
    return column.doubting(points & (not column.has_decimal_point))
