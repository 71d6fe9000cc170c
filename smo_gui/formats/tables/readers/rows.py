"""Gathering rows of text into a Table, a batch at a time so that memory stays modest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.formats.tables import cells
from smo_gui.formats.tables.column import Column, Role, Type
from smo_gui.formats.tables.notation import with_notation_settled
from smo_gui.formats.tables.readers.bookkeeping import numbers_the_rows, without_summaries
from smo_gui.formats.tables.table import Ledger, Table, check_size, quoted
from smo_gui.language import mark, tr, trn

Row = tuple[int, list[str]]  # the line number and the cells

BATCH_CELLS = 20_000
TOP_LINES = 1000  # room for a long opening comment
_BLOCK_CHARACTERS = 100_000


@dataclass
class Header:
    """What a file says about its columns, which are numbered from 0."""

    width: int
    names: list[str] | None = None
    label: int | None = None
    types: dict[int, Type] = field(default_factory=dict)
    roles: dict[int, Role] = field(default_factory=dict)
    values: dict[int, list[str]] = field(default_factory=dict)  # all that a category may take
    gap_marks: tuple[str, ...] = ()  # the format's own, beside the usual ones


def lines_of(text: str, progress: Progress) -> Iterator[str]:
    """The lines, split a block at a time so that other threads run and progress shows."""
    start, stop = 0, len(text) - text.endswith("\n")
    while text and start <= stop:
        progress(start / len(text))
        end = text.find("\n", start + _BLOCK_CHARACTERS, stop)
        end = stop if end < 0 else end
        yield from text[start:end].split("\n")
        start = end + 1


def check_length(text: str, width: int, progress: Progress) -> None:
    """Refuse a text that is far beyond the limits before any of its cells are stored."""
    spare = TOP_LINES + width  # for comments and headers; `gather` makes the exact check
    try:
        check_size(text.count("\n") - spare, width)
    except InputError:  # counting only the lines that are not blank is slower
        check_size(sum(1 for line in lines_of(text, progress) if line.strip()) - spare, width)


def gather(
    name: str,
    header: Header,
    rows: Iterable[Row],
    ledger: Ledger,
    progress: Progress,
    commas_likely: bool = False,
) -> Table:
    """Every one of `rows` becomes a row of the table, or raises an error that names its line."""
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
        raise InputError(tr("it holds no rows of data."))

    columns = []
    for i, column_name in enumerate(_column_names(header)):
        progress(1.0)
        numbers, kinds, texts = (np.concatenate(arrays) for arrays in zip(*parts[i], strict=True))
        parts[i].clear()
        column = Column(
            column_name, numbers, kinds, texts, header.types.get(i), header.roles.get(i)
        )
        if (kinds == cells.WORD).any() and column.words == ["NA"]:
            column = column.with_gap_marks(["NA"])  # Among numbers, even a quoted NA is a gap.
        columns.append(column.with_gap_marks(header.gap_marks))
    columns = with_notation_settled(columns, commas_likely)
    summaries: tuple[int, ...] = ()
    if not header.types:  # the format leaves open what its rows and columns are
        columns, summaries = without_summaries(columns)
        if numbers_the_rows(columns, header.names):
            columns[0] = replace(columns[0], given_role=Role.ID)
    for i, values in header.values.items():
        columns[i] = columns[i].with_values(values)
    weights = next((column for column in columns if column.given_role is Role.WEIGHT), None)
    table = Table(name, tuple(columns), np.array(lines), ledger, header.names is not None)
    _check_declared_values(table, header)
    return replace(table, declared_label=header.label, weights=weights, summaries=summaries)


def _fit(line: int, row: list[str], width: int) -> list[str]:
    """Spare separators may end a line. Any other difference in length is a fault."""
    if cells.is_empty(row):
        return [""] * width
    if len(row) < width or not cells.is_empty(row[width:]):
        raise InputError(
            trn(
                "line {line} has {count} value where {width} are expected: {cells}.",
                "line {line} has {count} values where {width} are expected: {cells}.",
                len(row),
                line=line,
                width=width,
                cells=quoted(" | ".join(row)),
            )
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


def _check_declared_values(table: Table, header: Header) -> None:
    for i, values in header.values.items():
        column = table.columns[i]
        if (strangers := ~(column.missing | column.rows_of(*values))).any():
            message = mark(
                "line {line} has {cell}, which is not among the values declared for {column}."
            )
            raise InputError(table.about_cell(column, strangers, message))
