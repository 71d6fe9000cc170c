"""A file's cells in columns, whatever its format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import MAX_CELLS, MAX_ROWS, Floats, Indices, Mask
from smo_gui.data.errors import InputError
from smo_gui.formats.tables import cells

MAX_COLUMNS = 20_000
_ID_NAME = re.compile(
    r"(?i:id|idx|index|no\.?|nr\.?|#|row|row[ _.]?(names?|num|number)|unnamed: 0|编号|序号"
    r"|.*[ _.-]id|id[ _.-].*)|.*[a-z]I[dD]"
)


def check_size(n_rows: int, n_columns: int) -> None:
    n_features = n_columns - 1
    if n_rows > MAX_ROWS:
        raise InputError(f"it has more rows than the limit of {MAX_ROWS:,}.")
    if n_features > MAX_COLUMNS:
        raise InputError(f"{n_features:,} features are more than the limit of {MAX_COLUMNS:,}.")
    if n_rows * n_features > MAX_CELLS:
        raise InputError(f"its rows × features are more than the limit of {MAX_CELLS:,}.")


def quoted(value: str) -> str:
    """A user's text, short and on one line, for a message."""
    return repr(value if len(value) <= 60 else value[:60] + "…")


def listing(items: Sequence[object] | Indices, most: int = 8) -> str:
    shown = ", ".join(" ".join(str(item).split())[:60] for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    numbers: Floats  # NaN where the cell holds no number
    kinds: cells.Kinds
    texts: cells.Texts | None = None  # None when the format stores numbers
    declared_numeric: bool = False
    set_aside: bool = False  # it numbers the rows, or the format says it is no input

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats) -> "Column":
        kinds = np.where(np.isnan(numbers), np.int8(cells.MISSING), np.int8(cells.NUMBER))
        return cls(name, numbers, kinds)

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers. The odd word is then a fault to report, not a reason to drop it."""
        n_numbers = np.count_nonzero(self.kinds <= cells.GARBLED)
        n_words = np.count_nonzero(self.kinds == cells.WORD)
        if self.declared_numeric or not n_numbers:
            return self.declared_numeric
        # The second case is a column of measurements that says "unknown" in most rows.
        return bool(n_numbers >= n_words or self.n_classes > 3 * len(self._words))

    @cached_property
    def is_id(self) -> bool:
        # Fractions tell measurements, such as a refractive "index", from identifiers.
        return self.set_aside or (bool(_ID_NAME.fullmatch(self.name)) and self.is_whole)

    @property
    def is_whole(self) -> bool:
        return not np.any(np.floor(self.numbers) < self.numbers)

    @property
    def missing(self) -> Mask:
        return self.kinds == cells.MISSING

    @property
    def not_numbers(self) -> Mask:
        return np.isnan(self.numbers) & ~self.missing

    @cached_property
    def n_classes(self) -> int:
        return len(np.unique(self.numbers[~np.isnan(self.numbers)])) + len(self._words)

    @cached_property
    def _words(self) -> list[str]:
        return [] if self.texts is None else sorted({*self.texts[self.not_numbers]})

    def classes(self, among: Mask | None = None) -> list[str]:
        """The distinct values as first spelled: numbers in order, then words in order."""
        if among is not None:
            texts = None if self.texts is None else self.texts[among]
            return Column(self.name, self.numbers[among], self.kinds[among], texts).classes()
        values, first_rows = np.unique(self.numbers, return_index=True)
        return [self.cell(row) for row in first_rows[~np.isnan(values)]] + self._words

    def rows_of(self, class_name: str) -> Mask:
        rows = self.numbers == cells.read_cell(class_name)[0]
        return rows if self.texts is None else rows | (self.texts == class_name) & ~self.missing

    def cell(self, row: int) -> str:
        if self.texts is None:
            return cells.spell(self.numbers[row])
        return str(self.texts[row]).strip()


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Indices  # where each row stands in the file, from 1
    named: bool = False  # whether the file names its columns
    declared_label: int | None = None  # the class column, where the format has one
    sparse: bool = False  # LIBSVM's format, in which an absent column is all zeros
    encoding: str | None = None
    notes: tuple[str, ...] = ()  # what the reader passed over

    def __len__(self) -> int:
        return len(self.lines)

    def preview(self, n_rows: int) -> list[list[str]]:
        rows = range(min(n_rows, len(self)))
        return [[column.cell(row) for column in self.columns] for row in rows]

    def find(self, name: str) -> int | None:
        """The column of that name, in the same letter case if there is one."""
        return self._by_name.get(name, self._by_name.get(name.casefold()))

    @cached_property
    def _by_name(self) -> dict[str, int]:
        exact = {column.name: i for i, column in enumerate(self.columns)}
        return {name.casefold(): i for name, i in reversed(exact.items())} | exact

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}: {cause}")

    def refuse(self, column: Column, faulty: Mask, cause: str) -> None:
        """Raise an error about the first faulty cell, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            cell, name = quoted(column.cell(row)), quoted(column.name)
            raise self.error(f"line {self.lines[row]} has {cell} in {name}, which {cause}.")
