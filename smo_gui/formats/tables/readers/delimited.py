"""Text whose cells are parted by tabs, semicolons, commas, bars or runs of spaces."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.readers.comments import MARK, MARK_CHARACTERS, Shape, telling_lines
from smo_gui.formats.tables.readers.header import PIECE, like_data, split_header, usual_width
from smo_gui.formats.tables.readers.rows import Row, check_length, gather, lines_of
from smo_gui.formats.tables.table import Ledger, Line, Table, new_ledger
from smo_gui.language import tr

_SEPARATORS = "\t;,|，； "  # in order of preference
_HALF_WIDTH = {"，": ",", "；": ";"}  # East Asian keyboards give either, often in one file
_SINGLE_QUOTED = re.compile(r"(?:^|[\s,;|])'[^']*[\s,;|][^']*'(?:$|[\s,;|])")
_NAME_WITH_MARK = re.compile(r"%\S|# of ")  # "%fat" and "# of legs" are whole names
_LONGEST_SAMPLE = 1_000_000  # characters of one line


class Dialect(NamedTuple):
    separator: str
    quote: str

    def rows(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        separator = _HALF_WIDTH.get(self.separator, self.separator)
        if separator == " ":
            lines = (" ".join(line.split()) + "\n" for line in lines)
        elif separator != self.separator:
            lines = (line.replace(self.separator, separator) for line in lines)
        return csv.reader(
            lines, delimiter=separator, quotechar=self.quote, skipinitialspace=True, strict=strict
        )

    def split(self, line: str) -> list[str]:
        try:
            return next(self.rows([line[:_LONGEST_SAMPLE]])) or [""]
        except csv.Error:  # an overlong cell, which `_rows` reports if it is data
            return [""]


def read_delimited(text: str, top: list[str], name: str, progress: Progress) -> Table:
    """`top` holds the first lines of `text`."""
    dialect, ledger = _dialect([line[:2000] for line in telling_lines(top)]), new_ledger()
    shape = Shape.of(top, dialect.split)
    rows = _rows(_with_quoted_na_guarded(text, top, dialect, progress), dialect, shape, ledger)
    comment = _last_comment(top, dialect, shape)
    header, data = split_header(rows, ledger, comment, spaced=dialect.separator == " ")
    check_length(text, header.width, progress)
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    return gather(name, header, data, ledger, progress, commas_likely=dialect.separator == ";")


def _with_quoted_na_guarded(
    text: str, top: list[str], dialect: Dialect, progress: Progress
) -> Iterator[str]:
    """R quotes the name "NA" and never a missing value. Programs that quote all do not tell."""
    lines = lines_of(text, progress)
    if '"NA"' not in text or not any(re.search(r"\w", re.sub(r'"[^"]*"', "", s)) for s in top[1:]):
        return lines
    mark = re.escape(dialect.separator)
    whole_cell = re.compile(rf'(?<![^{mark}])"NA"(?![^{mark}])')
    return (whole_cell.sub(f'"{cells.guard("NA")}"', line) for line in lines)


def _dialect(sample: list[str]) -> Dialect:
    uses_single = any(map(_SINGLE_QUOTED.search, sample)) and not any('"' in s for s in sample)
    dialects = (Dialect(separator, "'" if uses_single else '"') for separator in _SEPARATORS)
    return max(dialects, key=lambda dialect: _merit(sample, dialect))


def _merit(sample: list[str], dialect: Dialect) -> tuple[bool, int, int]:
    """Whether it parts every row cleanly, and how many numbers it gives in rows of one length.

    Spaces never count as clean, since they also part the "1" from a class such as "type 1".
    """
    split = [dialect.split(line) for line in sample]
    rows = like_data(split)
    width = usual_width(rows)
    if width < 2:
        return False, width, 0
    even = [row for row in rows if len(row) == width]
    others = [cell for row in even for cell in row if not cells.is_number(cell)]
    parts_all = len(even) == len(rows) > len(sample) / 2
    is_clean = (
        parts_all and dialect.separator != " " and not any(map(_holds_several_numbers, others))
    )
    return is_clean, len(even) * width - len(others), sum(len(row) == width for row in split)


def _holds_several_numbers(cell: str) -> bool:
    return sum(map(cells.is_number, PIECE.findall(cell)[:2])) == 2


def _last_comment(top: list[str], dialect: Dialect, shape: Shape) -> list[list[str]]:
    """NumPy writes its header as a comment, and "#" may itself be the name of a column."""
    leading = list(takewhile(lambda line: MARK.match(line) and shape.kind_of(line, True), top))
    if not leading or leading[-1].startswith(("sep=", "```")):
        return []
    line = leading[-1]
    readings = [dialect.split(line.lstrip(MARK_CHARACTERS))]
    if dialect.separator != " ":
        readings.insert(0 if _NAME_WITH_MARK.match(line) else 1, dialect.split(line))
    return [row for row in readings if row[0] and not any(map(cells.is_number, row))]


def _rows(lines: Iterable[str], dialect: Dialect, shape: Shape, ledger: Ledger) -> Iterator[Row]:
    """Each row with the number of its first line. Every other line goes into the `ledger`."""
    pending: list[str] = []  # the lines of the row being read: quotes may span several
    number, passed, is_at_top = 1, Line.BLANK, True

    def feed() -> Iterator[str]:
        nonlocal passed
        for line in lines:
            if not pending and MARK.match(line) and (kind := shape.kind_of(line, is_at_top)):
                line, passed = "", kind
            pending.append(line + "\n")
            yield pending[-1]

    try:
        for row in dialect.rows(feed()):
            if len(pending) > 1:  # make sure that no stray quote has swallowed rows
                list(dialect.rows(pending, strict=True))
                ledger[Line.CONTINUED] += range(number + 1, number + len(pending))
            # Separators with nothing between them are a row of gaps, if there are enough of them.
            if "".join(row).strip():
                is_at_top = False
                yield number, row
            elif len(row) >= shape.width and (len(row) > 1 or pending[0].strip()):
                yield number, row
            else:
                ledger[passed].append(number)
                passed = Line.BLANK
            number += len(pending)
            pending.clear()
    except csv.Error as error:
        raise InputError(
            tr("line {line} has an unclosed quote or an overlong cell.", line=number)
        ) from error
