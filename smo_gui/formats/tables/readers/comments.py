"""Telling a comment from a row that happens to start like one, such as the sample "#2 rerun"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from smo_gui.formats.tables import cells
from smo_gui.formats.tables.names import is_id
from smo_gui.formats.tables.readers.header import SAMPLE_ROWS, usual_width
from smo_gui.formats.tables.table import Line

# A spreadsheet's #N/A or #DIV/0! starts a row of data, not a comment.
MARK = re.compile(r" *(?:#(?!N/A|[A-Z/0]+[!?])|%|//|```|sep=.$)")
MARK_CHARACTERS = "#%/ "
_ERROR = re.compile(r"#{4,}|#[A-Z][A-Z/.]+")  # in a spreadsheet: a narrow column, or the German #NV
_ID = re.compile(r"[#%/]+ ?\w*\d[\w-]*( \w+)?")

Split = Callable[[str], list[str]]


def telling_lines(top: list[str]) -> list[str]:
    """The lines that show what the data looks like: the unmarked, unless every row is marked."""
    unmarked = [line for line in top if not MARK.match(line)]
    return (unmarked if any(map(re.compile(r"\d.*\d").search, unmarked[1:])) else top)[:SAMPLE_ROWS]


@dataclass(frozen=True)
class Shape:
    """What the rows of a file look like."""

    split: Split
    width: int
    body: list[list[str]]  # some of them
    starts_with_id: bool  # of the numbered kind
    has_heading: bool  # an unmarked line of words comes before any data

    @classmethod
    def of(cls, top: list[str], split: Split) -> Shape:
        unmarked = [line for line in top if not MARK.match(line)][:SAMPLE_ROWS]
        rows = [split(line) for line in unmarked]
        has_heading = bool(rows) and all(
            cells.kind_of(cell) == cells.WORD for cell in rows[0][1:] or rows[0]
        ) and not cells.is_number(rows[0][0])  # fmt: skip
        first_name = rows[0][0].strip() if has_heading else ""
        if not usual_width(rows):
            rows = [split(line) for line in top[-SAMPLE_ROWS:]]
        width = usual_width(rows)
        body = [row for row in rows if len(row) == width and any(map(cells.is_number, row))]
        firsts = {row[0].strip() for row in body}
        counts = width > 3 and len(firsts) == len(body) and all(map(str.isdecimal, firsts))
        return cls(split, width, body, counts or is_id(first_name), has_heading)

    @cached_property
    def numeric(self) -> list[int]:
        return [i for i in range(self.width) if cells.mostly_numbers(row[i] for row in self.body)]

    def kind_of(self, line: str, is_at_top: bool) -> Line | None:
        """Of a marked line. None if it is shaped like the data, and so is data."""
        if is_at_top and self.has_heading:
            return Line.COMMENT
        bare = self.split(line.lstrip(MARK_CHARACTERS))
        is_numbered_id = self.starts_with_id and not re.match(r" *\S+ ", line)
        row = self.split(line)
        could_start_a_row = 0 not in self.numeric or is_numbered_id or _ERROR.fullmatch(row[0])
        is_id_and_gaps = (
            len(row) == self.width > 1 and cells.is_empty(row[1:]) and _ID.fullmatch(row[0])
        )
        if could_start_a_row and (self._fits(row) or is_id_and_gaps):
            return None
        is_row = self._fits(bare) and (0 not in self.numeric or cells.is_number(bare[0]))
        return Line.COMMENTED_ROW if is_row else Line.COMMENT

    def _fits(self, row: list[str]) -> bool:
        """Leaving aside the first cell. A typo or a gap does not make a row a comment."""
        if (
            len(row) < self.width
            or not cells.is_empty(row[self.width :])
            or cells.is_empty(row[1:])
        ):
            return False
        kinds = [cells.kind_of(row[i]) for i in self.numeric if i]
        has_number = any(kind <= cells.GARBLED for kind in kinds)
        return cells.WORD not in kinds or (has_number and 2 * kinds.count(cells.WORD) <= len(kinds))
