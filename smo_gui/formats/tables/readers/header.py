"""Telling titles and column names from data, in the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from smo_gui.data.errors import InputError
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import YEARS
from smo_gui.formats.tables.readers import orange
from smo_gui.formats.tables.readers.rows import Header, Row
from smo_gui.formats.tables.table import Ledger, Line, check_size
from smo_gui.language import tr

SAMPLE_ROWS = 60
PIECE = re.compile(r"[^\s,;|]+")  # what lies between separators of any kind
_STARTS_AS_NUMBER = re.compile(r"\s*[-+−]?[.,]?\d")
_UNIT = re.compile(r"[(\[].*[)\]]|\D{0,5}|\w+/\w+")


def like_data(rows: Sequence[list[str]]) -> list[list[str]]:
    """Those that hold a number. If none does, words make a table by being in rows of one length."""
    if with_numbers := [row for row in rows if any(map(cells.is_number, row))]:
        return with_numbers
    width = _commonest_length(rows)
    even = [row for row in rows if len(row) == width]
    # Numbers within a cell mean that it was parted in the wrong place.
    is_whole = all(sum(map(cells.is_number, PIECE.findall(c))) < 2 for row in even for c in row)
    return even if width > 1 and len(even) > max(1, 0.75 * len(rows)) and is_whole else []


def usual_width(rows: Sequence[list[str]]) -> int:
    return _commonest_length(like_data(rows))


def _commonest_length(rows: Sequence[list[str]]) -> int:
    """The longer one in a tie."""
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda length: (lengths[length], length), default=0)


def split_header(
    rows: Iterator[Row], ledger: Ledger, comment: Sequence[list[str]] = (), spaced: bool = False
) -> tuple[Header, Iterator[Row]]:
    """The header and the data rows. The lines above the data go into the `ledger`.

    `comment` has the readings of a comment above the data. `spaced` says that spaces part the
    cells, so that a title's words are cells too.
    """
    taken, sample = _sample(rows)
    top = [row for _, row in sample]
    width = usual_width(top)
    if not width:
        raise InputError(tr("it holds no rows of data.") if sample else tr("it holds no data."))
    check_size(1, width)
    while all(cells.is_empty(row[width - 1 : width]) for row in top):
        width -= 1  # a separator ends every line

    from_names = taken[taken.index(sample[0]) :]  # Orange's rows of types and flags may be empty
    if declared := orange.declaring_rows([row for _, row in from_names[:4]], width):
        header, heading = declared[0], [line for line, _ in from_names[: declared[1]]]
        last_above = heading[-1]
    else:
        header, start, used = _read_top(top, width, spaced)
        if start and not used and not spaced:
            _refuse_misfit_header(*sample[start - 1], width)
        heading, last_above = [sample[i][0] for i in used], sample[start - 1][0] if start else 0
    if header.names is None:
        header.names = next((names for names in comment if len(names) == width), None)
    for line, row in taken:
        if line <= last_above:
            kind = Line.BLANK if cells.is_empty(row) else Line.TITLE
            ledger[Line.HEADER if line in heading else kind].append(line)
    return header, chain((row for row in taken if row[0] > last_above), rows)


def _sample(rows: Iterator[Row]) -> tuple[list[Row], list[Row]]:
    """The first rows, and those among them that hold anything."""
    taken, filled = [], []
    for row in rows:
        taken.append(row)
        filled += [row] * (not cells.is_empty(row[1]))
        if len(filled) == SAMPLE_ROWS:
            break
    return taken, filled


def _read_top(top: list[list[str]], width: int, spaced: bool) -> tuple[Header, int, range]:
    """The header, the first data row, and the rows that the header came from."""
    body = [row for row in top if len(row) >= width and any(map(cells.is_number, row))]
    if not body:  # words alone: a column's values come again below, and its name does not
        at = next(i for i, row in enumerate(top) if len(row) >= width)
        if _recurs(top[at], top[at + 1 :]) and not _heads_the_classes(top[at], top[at + 1 :]):
            return Header(width), at, range(0)
        return orange.named_header([c.strip() for c in top[at][:width]]), at + 1, range(at, at + 1)
    numeric = [i for i in range(width) if cells.mostly_numbers(row[i] for row in body)]
    if _is_pandas_default(top, width):
        return Header(width), 1, range(1)

    # Only rows above the first sound row of data can be anything else.
    sound = (
        i
        for i, row in enumerate(top)
        if _is_sound(row, width, numeric)
        and not (i == 0 and (_heads_the_classes(row, top[1:]) or _heads_years(row, top[1:])))
    )
    above = top[: next(sound, len(top))]
    row_names = _has_row_names(body, width)
    candidates = {
        i: names
        for i, row in enumerate(above)
        if (names := _as_names(row, width, row_names)) and _names_columns(names, numeric, body)
    }
    if not candidates:
        # A faulty first line is data too, so that it is reported and not lost as a title.
        faulty = (i for i, row in enumerate(above) if _resembles_data(row, body, spaced))
        return Header(width), next(faulty, len(above)), range(0)

    def merit(i: int) -> tuple[int, bool]:
        """Group names above the header and units below it are fewer, repeated or bracketed."""
        distinct = {name for name in candidates[i] if name and name[0] not in "(["}
        return len(distinct), _names_the_class(candidates[i])

    at = max(candidates, key=merit)
    has_units = at + 1 < len(above) and _is_units(top[at + 1], width, numeric, body)
    return orange.named_header(candidates[at]), at + 1 + has_units, range(at, at + 1)


def _names_the_class(row: list[str]) -> bool:
    return any(cell.strip().lower() in cells.CLASS_COLUMN_NAMES for cell in row)


def _heads_the_classes(row: list[str], below: list[list[str]]) -> bool:
    return _names_the_class(row) and not any(map(_names_the_class, below))


def _heads_years(row: list[str], below: list[list[str]]) -> bool:
    """Return whether its numbers are three or more years in order, over values that are not."""

    def is_year(cell: str) -> bool:
        return len(cell) == 4 and cell.isdecimal() and int(cell) in YEARS

    places = [i for i, cell in enumerate(row) if cells.is_number(cell)]
    years = [row[i].strip() for i in places]
    if len(years) < 3 or not all(map(is_year, years)) or years != sorted(set(years)):
        return False
    values = [other[i].strip() for other in below for i in places if i < len(other)]
    return 2 * sum(map(is_year, values)) < len(values)


def _is_sound(row: list[str], width: int, numeric: list[int]) -> bool:
    kinds = {cells.kind_of(row[i]) for i in numeric} if len(row) >= width else {cells.WORD}
    return cells.WORD not in kinds and kinds != {cells.MISSING}


def _has_row_names(body: list[list[str]], width: int) -> bool:
    """Whether the first cells could be R's row names: distinct words or whole numbers."""
    firsts = {row[0].strip() for row in body}
    fit = (not cells.is_number(cell) or (cell.isdecimal() and width > 3) for cell in firsts)
    return len(firsts) == len(body) and all(fit)


def _as_names(row: list[str], width: int, row_names: bool) -> list[str] | None:
    names = [cell.strip() for cell in row]
    while len(names) > width and not names[-1]:
        names.pop()
    if row_names and len(names) == width - 1 > 1 and all(names):  # R gives them no heading
        names.insert(0, "")
    is_title = width > 2 and sum(map(bool, names)) < 2
    return names if len(names) == width and not is_title else None


def _names_columns(names: list[str], numeric: list[int], body: list[list[str]]) -> bool:
    over_numbers = [names[i] for i in numeric if cells.kind_of(names[i]) != cells.MISSING]
    if any(map(cells.is_number, over_numbers)):  # years, perhaps, or else a row with a typo
        return _names_the_class(names) or _heads_years(names, body[1:])
    if len(over_numbers) == 1 and _recurs(names, body):  # a typo in a row's only number
        return False
    return not all(map(_STARTS_AS_NUMBER.match, over_numbers))


def _recurs(row: list[str], body: list[list[str]]) -> bool:
    return any(a and a == b.strip() for other in body for a, b in zip(row, other, strict=False))


def _refuse_misfit_header(line: int, row: list[str], width: int) -> None:
    """Several single words just above the data, unlike a sentence with a comma in it."""
    names = [cell.strip() for cell in row if cell.strip()]
    if len(names) > 1 and (_names_the_class(names) or not any(" " in name for name in names)):
        raise InputError(
            tr(
                "line {line} names {count} columns, but the rows below have {width} values. "
                "If it is a title, start it with #.",
                line=line,
                count=len(row),
                width=width,
            )
        )


def _is_units(row: list[str], width: int, numeric: list[int], body: list[list[str]]) -> bool:
    """Short or bracketed words, with a blank, a repeat or a bracket that garbage would lack."""
    units = [cell.strip() for cell in row[:width]]
    marked = len(set(units)) < width or any(unit[:1] in "([-" for unit in units)
    has_words = any(cells.kind_of(unit) == cells.WORD for unit in units)
    fits = len(units) == width and all(map(_UNIT.fullmatch, units))
    if not (fits and marked and has_words):
        return False
    # A name beside nothing but gaps or dashes is a row of data.
    said = [
        i for i, unit in enumerate(units) if unit.strip("-–—") and cells.kind_of(unit) == cells.WORD
    ]
    return (not said or not set(said).isdisjoint(numeric)) and not _recurs(units, body)


def _resembles_data(row: list[str], body: list[list[str]], spaced: bool) -> bool:
    could_be_row = len(row) == len(body[0]) if spaced else len(row) > 1
    if could_be_row and (any(map(_STARTS_AS_NUMBER.match, row)) or _recurs(row, body)):
        return True
    firsts = {other[0] for other in body}
    has_ids = len(firsts) == len(body) and not any(map(cells.is_number, firsts))
    if has_ids and len(row) == len(body[0]) and cells.is_empty(row[1:]):  # an ID, and only gaps
        return True
    pieces = PIECE.findall(" ".join(row))  # it may have been typed with another separator
    words = [p for p in pieces if cells.kind_of(p) == cells.WORD and not _STARTS_AS_NUMBER.match(p)]
    return 2 * len(words) <= len(pieces)


def _is_pandas_default(top: list[list[str]], width: int) -> bool:
    """0, 1, 2 as column names, told from data by being unlike the values below."""
    first = top[0][1:] if top[0][0] == "" else top[0]
    if len(top[0]) != width or first != [str(i) for i in range(len(first))] or width < 2:
        return False
    # pandas writes every float with a point, and would have written such a row as 0.0, 1.0.
    below = [cell for row in top[1:] for cell in row[-len(first) :]]
    is_typed = len(top) < 20 and all(len(cell) < 8 for cell in below)
    if not is_typed and all("." in cell for cell in below):
        return True
    last_values = {row[-1] for row in top[1:]}
    has_classes = 1 < len(last_values) < len(top) / 2
    has_decimals = len(top) > 3 and all("." in row[-1] for row in top[1:])
    return width > 2 and ((has_classes and first[-1] not in last_values) or has_decimals)
