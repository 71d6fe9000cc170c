"""Text whose cells are parted by tabs, semicolons, commas, bars or runs of spaces."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from smo_gui.data.errors import InputError
from smo_gui.data.ticks import Tick
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.header import PIECE, SAMPLE_ROWS, split_header, usual_width
from smo_gui.formats.tables.rows import Row, check_length, gather, lines_of
from smo_gui.formats.tables.table import Table

_SEPARATORS = "\t;,| "  # in order of preference
# A spreadsheet's #N/A or #DIV/0! starts a row of data, not a comment.
_COMMENT = re.compile(r" *(?:#(?!N/A|[A-Z/0]+[!?])|%|//|```|sep=.$)")


def read_delimited(text: str, top: list[str], name: str, tick: Tick) -> Table:
    """`top` holds the first lines of `text`."""
    sample = [line[:2000] for line in top if line.strip() and not _COMMENT.match(line)]
    separator = max(_SEPARATORS, key=lambda s: _merit(sample[:SAMPLE_ROWS], s))
    rows = _rows(lines_of(text, tick), separator)
    header, data = split_header(rows, _last_comment(top, separator), spaced=separator == " ")
    check_length(text, header.width, tick)
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    return gather(name, header, data, commas_likely=separator == ";")


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _merit(sample: list[str], separator: str) -> tuple[bool, int]:
    """Whether it parts every row cleanly, and how many numbers it gives in rows of one length.

    Spaces never count as clean, since they also part the "1" from a class such as "type 1".
    """
    split = (next(_split([line], separator)) for line in sample)
    rows = [row for row in split if any(map(cells.is_number, row))]
    width = usual_width(rows)
    if width < 2:
        return False, width
    even = [row for row in rows if len(row) == width]
    others = [cell for row in even for cell in row if not cells.is_number(cell)]
    parts_all = len(even) == len(rows) > len(sample) / 2
    is_clean = parts_all and separator != " " and not any(map(_holds_several_numbers, others))
    return is_clean, len(even) * width - len(others)


def _holds_several_numbers(cell: str) -> bool:
    return sum(map(cells.is_number, PIECE.findall(cell)[:2])) == 2


def _last_comment(top: list[str], separator: str) -> list[list[str]]:
    """NumPy writes its header as a comment, and "#" may itself be the name of a column."""
    leading = list(takewhile(_COMMENT.match, filter(str.strip, top)))
    if not leading or leading[-1].startswith(("sep=", "```")):
        return []
    line = leading[-1][:100_000]
    readings = [next(_split([text], separator)) for text in (line.lstrip("#%/ "), line)]
    if separator == " ":
        readings.pop()
    return [row for row in readings if all(row[:1]) and not any(map(cells.is_number, row))]


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are neither blank nor comments, each with the number of its first line."""
    pending: list[str] = []  # the lines of the row being read: quotes may span several

    def feed() -> Iterator[str]:
        for line in lines:
            pending.append("\n" if not pending and _COMMENT.match(line) else line + "\n")
            yield pending[-1]

    number = 1
    try:
        for row in _split(feed(), separator):
            if len(pending) > 1:  # make sure that no stray quote has swallowed rows
                list(_split(pending, separator, strict=True))
            if "".join(row).strip():
                yield number, row
            number += len(pending)
            pending.clear()
    except csv.Error as error:
        raise InputError(f"line {number} has an unclosed quote or an overlong cell.") from error
