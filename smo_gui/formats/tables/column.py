"""One column of a table: its cells, its type and its role."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import MAX_CATEGORIES, Floats, Mask
from smo_gui.formats.tables import cells

_ID_NAME = re.compile(
    r"(?i:id|idx|index|no\.?|nr\.?|#|row|row[ _.]?(names?|num|number)|unnamed: 0|编号|序号"
    r"|.*[ _.-]id|id[ _.-].*)|.*[a-z]I[dD]"
)
# These may also name a count, so the values have a say.
_SERIAL_NAME = re.compile(
    r"(?i:(.*[ _.-])?(no|nr|num|number|serial|code)\.?|.*#|.*号)|.*[a-z](No|Nr|Num|Number|Code)"
)


class Type(Enum):
    NUMBER = auto()
    CATEGORY = auto()
    TEXT = auto()
    DATE = auto()


class Role(Enum):
    """Why a column is no feature."""

    ID = auto()
    IGNORED = auto()
    WEIGHT = auto()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    numbers: Floats  # NaN where the cell holds no number
    kinds: cells.Kinds
    texts: cells.Texts | None = None  # None when the format stores numbers
    declared: Type | None = None  # what the format says. It stands, whatever the cells look like
    given_role: Role | None = None

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats) -> Column:
        kinds = np.where(np.isnan(numbers), np.int8(cells.MISSING), np.int8(cells.NUMBER))
        return cls(name, numbers, kinds)

    @cached_property
    def type(self) -> Type:
        """Mostly numbers make numbers. The odd word is then a fault to report."""
        if self.declared:
            return self.declared
        n_numbers = np.count_nonzero(self.kinds <= cells.GARBLED)
        n_words = np.count_nonzero(self.kinds == cells.WORD)
        # The second case is a column of measurements that says "unknown" in most rows.
        is_numeric = n_numbers and (n_numbers >= n_words or self.n_classes > 3 * len(self.words))
        if is_numeric:
            return Type.NUMBER
        return Type.TEXT if self.is_mostly_distinct else Type.CATEGORY

    @property
    def is_numeric(self) -> bool:
        return self.type is Type.NUMBER

    @property
    def can_be_feature(self) -> bool:
        is_few = self.type is Type.CATEGORY and 0 < self.n_classes <= MAX_CATEGORIES
        return self.is_numeric or is_few

    @cached_property
    def role(self) -> Role | None:
        if self.given_role:
            return self.given_role
        if is_id_name(self.name):
            is_id = not self.declared or self.is_mostly_distinct
        else:
            is_id = self.has_serial_name and self.is_mostly_distinct and self._only_rises
        # Fractions tell measurements, such as a refractive "index", from identifiers.
        return Role.ID if is_id and self.is_whole else None

    @property
    def has_serial_name(self) -> bool:
        return bool(_SERIAL_NAME.fullmatch(self.name))

    @property
    def _only_rises(self) -> bool:
        return bool(np.all(np.diff(self.numbers[np.isfinite(self.numbers)]) > 0))

    @property
    def is_whole(self) -> bool:
        return not np.any(np.floor(self.numbers) < self.numbers)

    @property
    def is_mostly_distinct(self) -> bool:
        return self.n_classes >= max(0.9 * self.n_present, 3)

    @property
    def says_na(self) -> bool:
        """That is read as a gap, but beside EU it is a continent."""
        return self.texts is not None and "NA" in np.strings.strip(self.texts[self.missing])

    @cached_property
    def missing(self) -> Mask:
        return self.kinds == cells.MISSING

    @property
    def n_present(self) -> int:
        return int(np.count_nonzero(~self.missing))

    @property
    def not_numbers(self) -> Mask:
        return np.isnan(self.numbers) & ~self.missing

    @property
    def with_point(self) -> Mask:
        """The numbers that are written with a point."""
        if self.texts is None:
            return np.zeros(len(self.kinds), bool)
        return (self.kinds == cells.NUMBER) & (np.strings.find(self.texts, ".") >= 0)

    @property
    def has_decimal_point(self) -> bool:
        return self.texts is not None and not cells.may_be_grouped(self.texts[self.with_point])

    @property
    def has_decimal_comma(self) -> bool:
        return self.is_numeric and bool(np.any(self.kinds == cells.COMMA))

    def doubting(self, rows: Mask) -> Column:
        """With these rows unread, since their mark may be for decimals or for thousands."""
        kinds = np.where(rows, np.int8(cells.UNCLEAR), self.kinds)
        return replace(self, numbers=np.where(rows, np.nan, self.numbers), kinds=kinds)

    @cached_property
    def n_classes(self) -> int:
        return len(np.unique(self.numbers[~np.isnan(self.numbers)])) + len(self.words)

    @cached_property
    def words(self) -> list[str]:
        return [] if self.texts is None else sorted({*self.texts[self.not_numbers]})

    def classes(self, among: Mask | None = None) -> list[str]:
        """The distinct values as first spelled: numbers in order, then words in order."""
        if among is not None:
            texts = None if self.texts is None else self.texts[among]
            return Column(self.name, self.numbers[among], self.kinds[among], texts).classes()
        values, first_rows = np.unique(self.numbers, return_index=True)
        return [self.cell(row) for row in first_rows[~np.isnan(values)]] + self.words

    def rows_of(self, *class_names: str) -> Mask:
        rows = np.isin(self.numbers, [cells.read_cell(name)[0] for name in class_names])
        return rows | self._spelled(class_names, self.not_numbers)

    def cell(self, row: int) -> str:
        if self.texts is None:
            return cells.spell(self.numbers[row])
        return str(self.texts[row]).strip()

    def all_cells(self) -> list[str]:
        if self.texts is None:
            return ["" if math.isnan(x) else cells.spell(x) for x in self.numbers.tolist()]
        return np.strings.strip(self.texts).tolist()

    def with_values(self, values: Sequence[str]) -> Column:
        """These are values, even those that would otherwise mark a gap, such as the region NA."""
        if not values:
            return self
        found = self._spelled([value for value in values if value], self.missing)
        return replace(self, kinds=np.where(found, np.int8(cells.WORD), self.kinds))

    def with_gaps(self, rows: Mask) -> Column:
        kinds = np.where(rows, np.int8(cells.MISSING), self.kinds)
        return replace(self, numbers=np.where(rows, np.nan, self.numbers), kinds=kinds)

    def with_gap_marks(self, marks: Collection[str]) -> Column:
        return self.with_gaps(self._spelled(marks, self.not_numbers)) if marks else self

    def _spelled(self, spellings: Collection[str], among: Mask) -> Mask:
        found, wanted = np.zeros(len(among), bool), set(spellings)
        if self.texts is not None:
            found[among] = [text in wanted for text in self.texts[among].tolist()]
        return found
