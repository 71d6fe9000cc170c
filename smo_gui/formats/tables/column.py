"""One column of a table: its cells, its type and its role."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import MAX_CATEGORIES, Floats, Mask
from smo_gui.formats.tables import cells, names
from smo_gui.formats.tables.dates import look_like_dates, read_dates

FEWEST_SUBJECTS = 5  # Five folds need this many.
_FEWEST_CLUSTERS = 30  # A "school" with fewer may be years of schooling.
_FEWEST_COUNTED, _FEWEST_SHUFFLED = 10, 20  # rows
_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|[-–] ?\d+)")  # as in answers 0, 1, 2, 3-5 and 6+
_MOST_RANGES = 12
YEARS = range(1800, 2100)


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


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    numbers: Floats  # NaN where the cell holds no number
    kinds: cells.Kinds
    texts: cells.Texts | None = None  # None when the format stores numbers
    declared: Type | None = None  # what the format says. It stands, whatever the cells look like
    given_role: Role | None = None
    unit: str = ""  # the % or currency sign that every value has

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats) -> Column:
        kinds = np.where(np.isnan(numbers), np.int8(cells.MISSING), np.int8(cells.NUMBER))
        return cls(name, numbers, kinds)

    @cached_property
    def type(self) -> Type:
        """Mostly numbers make numbers. The odd word is then a fault to report."""
        if self.declared:
            return self.declared
        n_plain = np.count_nonzero(self.kinds <= cells.UNCLEAR)
        if 2 * n_plain < self.n_present and look_like_dates(self.words):
            return Type.DATE
        if n_plain < self.n_present and self.n_classes <= min(MAX_CATEGORIES, self.n_present / 3):
            has_ranges = self.n_classes <= _MOST_RANGES and any(map(_RANGE.fullmatch, self.words))
            if has_ranges or not n_plain:
                return Type.CATEGORY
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
        if self.name.lower() == "row":  # It may be a row of a field or of a theatre.
            is_id = self.is_mostly_distinct
        elif names.mentions_year(self.name) and self.holds_years:  # Even yearID is a year.
            is_id = False
        elif names.is_id(self.name):
            is_id = self.declared is not Type.NUMBER or self.is_mostly_distinct
        elif names.is_subject(self.name):
            is_id = self.n_classes >= FEWEST_SUBJECTS
        elif names.ends_in_id(self.name):
            is_id = self.n_classes >= _FEWEST_CLUSTERS
        elif names.is_cluster(self.name):
            is_id = self.n_classes >= _FEWEST_CLUSTERS and (
                not self.is_numeric or self._fills_its_range or self.comes_in_runs
            )
        else:
            is_id = names.is_serial(self.name) and self.is_mostly_distinct and self._only_rises
        # Fractions tell measurements, such as a refractive "index", from identifiers.
        is_coded = names.is_subject(self.name) and 2 * self.n_classes <= self.n_present  # as 1.01
        return Role.ID if is_id and (self.is_whole or is_coded) else None

    @cached_property
    def is_counter(self) -> bool:
        """Whether it numbers the rows, even if some were later deleted or all were sorted anew."""
        if self.n_present < _FEWEST_COUNTED or not (self.is_numeric and self._fills_its_range):
            return False
        values = self.numbers[np.isfinite(self.numbers)]
        if self.holds_years or names.is_quantity(self.name) or self.n_classes < self.n_present:
            return False
        return self.n_present >= _FEWEST_SHUFFLED or abs(np.sign(np.diff(values)).mean()) == 1

    @cached_property
    def times(self) -> tuple[Floats, Floats | None]:
        """Its values as times, and another reading of them if dates leave their order open."""
        if not self.words or self.is_numeric:
            return self.numbers, None
        return read_dates(self.all_cells(), self.words[0])

    @property
    def comes_in_runs(self) -> bool:
        """Whether its values repeat, and the rows of each value stand together."""
        values = self.texts if self.words and self.texts is not None else self.numbers
        values = values[~self.missing]
        n_runs = np.count_nonzero(values[1:] != values[:-1]) + 1
        return bool(n_runs < 1.1 * self.n_classes <= 0.75 * self.n_present)

    @property
    def holds_years(self) -> bool:
        """Whether it has numbers, and all of them could be years."""
        values = self.numbers[~np.isnan(self.numbers)]
        return bool(len(values) and YEARS.start <= values.min() and values.max() < YEARS.stop)

    @property
    def _fills_its_range(self) -> bool:
        values = self.numbers[np.isfinite(self.numbers)]
        if not (len(values) and self.is_whole and values.max() < values.min() + 1.5 * len(values)):
            return False
        return bool(np.ptp(values) < 1.5 * self.n_classes)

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
        return (self.kinds == cells.NUMBER) & (np.strings.count(self.texts, ".") == 1)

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
        return rows | self._spelled(class_names, self.not_numbers | bool(self.unit))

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
