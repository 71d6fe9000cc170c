"""What one cell of text holds: a number, a word or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from smo_gui.data.dataset import Floats

Kinds = NDArray[np.int8]
Texts = NDArray[Any]  # of StringDType, a quarter of the size of Python strings

NUMBER: Final = 0
COMMA: Final = 1  # a number with a decimal comma
UNCLEAR: Final = 2  # 1,234 is about one or about a thousand
GARBLED: Final = 3  # meant as a number but not readable as one, like $5 or 12%
WORD: Final = 4
MISSING: Final = 5

MISSING_MARKS = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "<null>"}
CLASS_COLUMN_NAMES = ("label", "class", "target", "类别", "标签")
_THOUSANDS = r"[-+]?[1-9]\d{0,2}"
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")
_UNCLEAR = re.compile(_THOUSANDS + r",\d{3}")
_POINT_OR_THOUSANDS = re.compile(_THOUSANDS + r"\.\d{3}")
_GROUPED = re.compile(_THOUSANDS + r"([,.'’\xa0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_GARBLED = re.compile(r"[-+(<>~$€£¥ ]*\d[\d,]*(?:\.\d+)?(?:,\d+)?(?: ?[-%)$€£]| [^\W\d]{1,3})?")
_TO_ASCII = str.maketrans("−－＋．", "--+.", "\ufeff\u200b")
_RISKY_START = tuple("=+-@#%'/`")  # a spreadsheet's formulas, comments, and the guard itself


def _needs_guard(text: str) -> bool:
    return text.lstrip().startswith(_RISKY_START) or text.lower() in MISSING_MARKS - {""}


def guard(text: str) -> str:
    """Put an apostrophe before text that would pass for a formula, a comment or no value."""
    return f"'{text}" if _needs_guard(text) else text


def _unquoted(text: str) -> str:
    """Python, SQL and MATLAB write 'text' in single quotes."""
    is_quoted = len(text) > 1 and text[0] == text[-1] == "'" and "'" not in text[1:-1]
    return text[1:-1].strip() if is_quoted else text


def tidy(cell: str) -> str:
    """The cell without padding, quotes or guard, and with one spelling for each accented letter."""
    text = _unquoted(unicodedata.normalize("NFC", cell.strip().strip("\0\ufeff\u200b")))
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def spell(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(number)).removesuffix(".0")


def read_cell(cell: str) -> tuple[float, int]:
    """The cell's number (NaN if it has none) and its kind."""
    text = _unquoted(cell.strip())
    if not text.isascii():  # a typeset minus, or the full-width digits of East Asian keyboards
        text = text.translate(_TO_ASCII)
    if "," in text and _DECIMAL_COMMA.fullmatch(text):
        return float(text.replace(",", ".")), UNCLEAR if _UNCLEAR.fullmatch(text) else COMMA
    if text.lower() in MISSING_MARKS:
        return math.nan, MISSING
    try:
        if "_" not in text:  # Python alone reads 1_2 as 12
            number = float(text)
            return number, MISSING if math.isnan(number) else NUMBER
    except ValueError:
        if grouped := _GROUPED.fullmatch(text):
            number = float(text.replace(grouped[1], "").replace(",", "."))
            return number, COMMA if grouped[2] == "," else NUMBER
    return math.nan, GARBLED if len(text) < 40 and _GARBLED.fullmatch(text) else WORD


def may_be_grouped(spellings: Texts) -> bool:
    """Whether every point could separate thousands, as in 1.234."""
    return all(_POINT_OR_THOUSANDS.fullmatch(text.strip()) for text in spellings)


def kind_of(cell: str) -> int:
    return read_cell(cell)[1]


def is_number(cell: str) -> bool:
    return kind_of(cell) <= GARBLED


def mostly_numbers(column: Iterable[str]) -> bool:
    kinds = [kind_of(cell) for cell in column]
    return sum(kind <= GARBLED for kind in kinds) >= max(kinds.count(WORD), 1)


def is_empty(row: Iterable[str]) -> bool:
    return not "".join(row).strip()


def read_cells(cells: Sequence[str]) -> tuple[Floats, Kinds, Texts]:
    """`read_cell` for a stretch of one column, with the cells' text."""
    try:
        if "_" not in "".join(cells):  # the usual case, and ten times faster: plain numbers
            numbers = np.fromiter(map(float, cells), np.float64, len(cells))
            kinds = np.where(np.isnan(numbers), MISSING, NUMBER).astype(np.int8)
            return numbers, kinds, np.array(cells, np.dtypes.StringDType())
    except ValueError:
        pass
    readings = {cell: read_cell(cell) for cell in set(cells)}
    words = {
        cell: tidy(cell) for cell, (_, kind) in readings.items() if kind >= GARBLED or "'" in cell
    }
    return (
        np.array([readings[cell][0] for cell in cells]),
        np.array([readings[cell][1] for cell in cells], np.int8),
        np.array([words.get(cell, cell) for cell in cells], np.dtypes.StringDType()),
    )
