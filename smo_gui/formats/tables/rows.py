"""Gathering rows of text into a Table, a batch at a time so that memory stays modest."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.data.ticks import Tick
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.table import Column, Table, check_size, quoted

Row = tuple[int, list[str]]  # the line number and the cells

BATCH_CELLS = 20_000
TOP_LINES = 1000  # room for a long opening comment
_BLOCK_CHARACTERS = 100_000
_POINT_OR_THOUSANDS = re.compile(cells.THOUSANDS + r"\.\d{3}")


@dataclass
class Header:
    """What a file says about its columns, which are numbered from 0."""

    width: int
    names: list[str] | None = None
    label: int | None = None
    numeric: set[int] = field(default_factory=set)
    set_aside: set[int] = field(default_factory=set)
    notes: tuple[str, ...] = ()


def lines_of(text: str, tick: Tick) -> Iterator[str]:
    """The lines, split a block at a time so that other threads run and progress shows."""
    start = 0
    while start < len(text):
        tick(start / len(text))
        end = text.find("\n", start + _BLOCK_CHARACTERS)
        end = len(text) if end < 0 else end
        yield from text[start:end].split("\n")
        start = end + 1


def check_length(text: str, width: int, tick: Tick) -> None:
    """Refuse a text that is far beyond the limits before any of its cells are stored."""
    spare = TOP_LINES + width  # for comments and headers; `gather` makes the exact check
    try:
        check_size(text.count("\n") - spare, width)
    except InputError:  # counting only the lines that are not blank is slower
        check_size(sum(1 for line in lines_of(text, tick) if line.strip()) - spare, width)


def gather(name: str, header: Header, rows: Iterable[Row], commas_likely: bool = False) -> Table:
    width, rows = header.width, iter(rows)
    check_size(1, width)
    lines: list[int] = []
    parts: list[list[tuple[np.ndarray, ...]]] = [[] for _ in range(width)]
    while batch := list(islice(rows, max(BATCH_CELLS // width, 50))):
        lines += [line for line, _ in batch]
        check_size(len(lines), width)
        fitted = [row if len(row) == width else _fit(line, row, width) for line, row in batch]
        for part, stretch in zip(parts, zip(*fitted, strict=True), strict=True):
            part.append(cells.read_cells(stretch))
    if not lines:
        raise InputError("it holds no rows of data.")

    columns = []
    for i, column_name in enumerate(_column_names(header)):
        numbers, kinds, texts = (np.concatenate(arrays) for arrays in zip(*parts[i], strict=True))
        parts[i].clear()
        numeric, set_aside = i in header.numeric, i in header.set_aside
        columns.append(Column(column_name, numbers, kinds, texts, numeric, set_aside))
    _settle_decimal_marks(columns, commas_likely)
    named = header.names is not None
    if _numbers_the_rows(columns, header):
        columns[0] = replace(columns[0], set_aside=True)
    return Table(name, tuple(columns), np.array(lines), named, header.label, notes=header.notes)


def _fit(line: int, row: list[str], width: int) -> list[str]:
    """Spare separators may end a line. Any other difference in length is a fault."""
    if len(row) < width or "".join(row[width:]).strip():
        raise InputError(
            f"line {line} has {len(row)} {'value' if len(row) == 1 else 'values'} where "
            f"{width} are expected: {quoted(' | '.join(row))}."
        )
    return row[:width]


def _column_names(header: Header) -> list[str]:
    names: dict[str, None] = {}
    for number, given in enumerate(header.names or [""] * header.width, 1):
        name = " ".join(cells.tidy(given).split("\n")) or f"column {number}"
        while name in names:
            name += f" (column {number})"
        names[name] = None
    return list(names)


def _settle_decimal_marks(columns: list[Column], commas_likely: bool) -> None:
    """Keep 1,234 and 1.234 as fractions only where the other cells show the decimal mark."""
    commas_seen = any(np.any(c.kinds == cells.COMMA) for c in columns if c.is_numeric)
    for column in columns:
        commas = (column.kinds == cells.COMMA) | (column.kinds == cells.UNCLEAR)
        if column.texts is None or not (commas_seen or commas.any()):
            continue
        points = (column.kinds == cells.NUMBER) & (np.strings.find(column.texts, ".") >= 0)
        if points.any() and commas.any():
            doubtful = points if points.sum() < commas.sum() else commas
        elif commas.any():
            doubtful = commas & (not commas_seen and not commas_likely)
        else:
            spellings = column.texts[points]
            doubtful = points & all(_POINT_OR_THOUSANDS.fullmatch(s.strip()) for s in spellings)
        column.numbers[doubtful] = np.nan
        column.kinds[doubtful] = cells.UNCLEAR


def _numbers_the_rows(columns: list[Column], header: Header) -> bool:
    """Whether the first column holds row names, row numbers or serial numbers."""
    first = columns[0].numbers
    if header.names and not header.names[0].strip():  # as R and pandas write them
        return columns[0].is_whole
    if len(columns) < 4 or len(first) < 3:  # 1, 2, 3 may well be the x of typed points
        return False
    if first[0] in (0, 1) and np.array_equal(first, first[0] + np.arange(len(first))):
        return True
    # Serial numbers with no header: long, all different, and beside nothing else like them.
    serial = not header.names and len(first) >= 20 and columns[0].is_whole and first.min() >= 1000
    alone = not any(c.is_whole and np.any(c.numbers >= 1000) for c in columns[1:])
    return bool(serial and alone and columns[0].n_classes == len(first))
