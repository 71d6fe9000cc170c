"""A file's cells in columns, whatever its format, with an account of all its other lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import MAX_CELLS, MAX_ROWS, Indices, Mask
from smo_gui.data.errors import InputError
from smo_gui.formats.tables.column import Column
from smo_gui.language import mark, tr

MAX_COLUMNS = 20_000


class Line(StrEnum):
    """What a line is, if it does not begin a row."""

    HEADER = "header"
    BLANK = "blank"
    COMMENT = "comment"
    CONTINUED = "continued"  # inside a quoted cell
    TITLE = "title"
    COMMENTED_ROW = "commented_row"


Ledger = defaultdict[Line, list[int]]


def new_ledger() -> Ledger:
    return defaultdict(list)


def check_size(n_rows: int, n_columns: int) -> None:
    n_features = n_columns - 1
    if n_rows > MAX_ROWS:
        raise InputError(tr("it has more rows than the limit of {limit:,}.", limit=MAX_ROWS))
    if n_features > MAX_COLUMNS:
        raise InputError(
            tr(
                "{count:,} features are more than the limit of {limit:,}.",
                count=n_features,
                limit=MAX_COLUMNS,
            )
        )
    if n_rows * n_features > MAX_CELLS:
        raise InputError(
            tr("its rows × features are more than the limit of {limit:,}.", limit=MAX_CELLS)
        )


def quoted(value: str) -> str:
    """A user's text, short and on one line, for a message."""
    return repr(value if len(value) <= 60 else value[:60] + "…")


def listing(items: Sequence[object] | Indices, most: int = 8) -> str:
    shown = ", ".join(" ".join(str(item).split())[:60] for item in items[:most])
    if len(items) <= most:
        return shown
    return tr("{items} and {count:,} more", items=shown, count=len(items) - most)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Indices  # where each row begins in the file, from 1
    other_lines: Ledger = field(default_factory=new_ledger)
    named: bool = False  # whether the file names its columns
    declared_label: int | None = None  # the class column, where the format has one
    weights: Column | None = None  # each row's, where the format has them
    first_index: int | None = None  # in LIBSVM's format, where an absent column is all zeros
    summaries: tuple[int, ...] = ()  # rows of totals or means. Their cells count as missing
    encoding: str | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_sparse(self) -> bool:
        return self.first_index is not None

    @cached_property
    def empty_rows(self) -> Mask:
        empty = np.ones(len(self), bool)
        for column in self.columns:
            if not (empty := empty & column.missing).any():
                break
        return empty

    @cached_property
    def n_filled(self) -> int:
        """How many rows hold anything."""
        return int(np.count_nonzero(~self.empty_rows))

    def preview(self, n_rows: int) -> list[list[str]]:
        rows = range(min(n_rows, len(self)))
        return [[column.cell(row) for column in self.columns] for row in rows]

    def with_first_row_as_names(self) -> Table:
        columns = tuple(
            Column(c.cell(0), c.numbers[1:], c.kinds[1:], None if c.texts is None else c.texts[1:])
            for c in self.columns
        )
        ledger = new_ledger() | self.other_lines | {Line.HEADER: [int(self.lines[0])]}
        summaries = tuple(row - 1 for row in self.summaries)
        return replace(
            self,
            columns=columns,
            lines=self.lines[1:],
            other_lines=ledger,
            named=True,
            summaries=summaries,
        )

    def find(self, name: str) -> int | None:
        """The column of that name, in the same letter case if there is one."""
        return self._by_name.get(name, self._by_name.get(name.casefold()))

    @cached_property
    def _by_name(self) -> dict[str, int]:
        exact = {column.name: i for i, column in enumerate(self.columns)}
        return {name.casefold(): i for name, i in reversed(exact.items())} | exact

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def refuse(self, column: Column, faulty: Mask, message: str, **values: object) -> None:
        """Raise a marked `message` about the first faulty {cell}, with its {line} and {column}."""
        if faulty.any():
            raise self.error(self.about_cell(column, faulty, message, **values))

    def require_finite(self, column: Column) -> None:
        message = mark("line {line} has {cell} in {column}, which is not finite.")
        self.refuse(column, np.isinf(column.numbers), message)

    def about_cell(self, column: Column, faulty: Mask, message: str, **values: object) -> str:
        row = int(faulty.argmax())
        cell, name = quoted(column.cell(row)), quoted(column.name)
        return tr(message, line=self.lines[row], cell=cell, column=name, **values)
