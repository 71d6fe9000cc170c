"""Points with their target, and what their source called them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000  # rows × features
MAX_CLASSES = MAX_CATEGORIES = 50
UNSEEN = -1  # in X, for a category that the schema lacks
MAX_MAGNITUDE = 1e100  # sums of squares must stay finite
WEIGHT_RANGE = (1e-12, 1e12)


@dataclass(frozen=True)
class ClassName:
    """One class: the value that `predict` returns, and its spelling in the training file."""

    value: bool | int | float | str
    text: str


SIGNED = (ClassName(-1, "-1"), ClassName(1, "1"))


def class_code(number: Any) -> Any:
    """The y of the class with that place in the schema. The first two are −1 and +1."""
    return 2.0 * number - 1


def class_numbers(y: Floats) -> Indices:
    return (y.astype(np.intp) + 1) >> 1


@dataclass(frozen=True)
class Layout:
    """Where the training file kept its columns, so that other files are read the same way."""

    features: tuple[int, ...]  # column numbers from 0
    label: int | None
    width: int  # how many columns the file had
    named: bool  # whether the file named its columns
    first_index: int | None = None  # of column 0, if the file was in LIBSVM's format
    encoding: str | None = None
    decimal_comma: bool = False
    thousands_comma: bool = False  # A feature had values such as 2,450,300.


@dataclass(frozen=True)
class Split:
    """How rows are divided between training and testing."""

    kind: Literal["random", "group", "time"] = "random"
    column: str = ""  # It holds the groups or the times.
    is_guessed: bool = False


@dataclass(frozen=True)
class Schema:
    """The names of the features and the classes. The defaults describe drawn points."""

    features: tuple[str, ...] = ("x", "y")
    label: str = "label"
    classes: tuple[ClassName, ...] = SIGNED  # none if the target is a quantity
    against_rest: bool = False  # the first of two classes stands for all but the second
    layout: Layout | None = None  # None when the points came from no file
    others: tuple[str, ...] | None = ()  # the classes merged or left out; None if not known
    named_by_frame: bool = False  # the features have the names of a data frame's columns
    # For each feature, its categories or None. Empty if all the features are numbers.
    categories: tuple[tuple[str, ...] | None, ...] = ()
    fills_gaps: bool = False  # otherwise a row with a gap is skipped
    id_name: str | None = None  # of the column that names the rows
    units: tuple[str, ...] = ()  # each feature's % or currency sign; empty if none has one
    split: Split = Split()
    former_classes: tuple[ClassName, ...] = ()  # from before the target was made a quantity

    def categories_of(self, feature: int) -> tuple[str, ...] | None:
        return self.categories[feature] if self.categories else None

    @property
    def needs_coding(self) -> bool:
        return self.fills_gaps or bool(self.categories)

    @property
    def class_texts(self) -> tuple[str, ...]:
        """Every class that training saw."""
        return (*(each.text for each in self.classes), *(self.others or ()))

    @property
    def is_signed(self) -> bool:
        """Whether the first two classes are −1 and +1 themselves."""
        return [each.value for each in self.classes[:2]] == [-1, 1]

    @property
    def shown_order(self) -> list[int]:
        """Of the classes on screen, where +1 comes before −1."""
        count = len(self.classes)
        return [1, 0, *range(2, count)] if count == 2 or self.is_signed else list(range(count))

    @property
    def sorted_order(self) -> list[int]:
        """Of the classes in reports, as other tools give them."""
        return sorted(range(len(self.classes)), key=lambda number: self.classes[number].value)

    @property
    def has_names(self) -> bool:
        """Whether the user named the features, so that other data is matched to them by name."""
        return self.layout.named if self.layout else self.named_by_frame

    @property
    def has_source(self) -> bool:
        """Whether the points came from a table, and so have a target to name."""
        return self.layout is not None or self.named_by_frame

    @property
    def is_sparse(self) -> bool:
        return self.layout is not None and self.layout.first_index is not None

    @property
    def indices(self) -> Sequence[int]:
        """Each feature's index in LIBSVM's format: the training file's own, if it had any."""
        if self.layout and (first := self.layout.first_index) is not None:
            return [first + column for column in self.layout.features]
        return range(1, len(self.features) + 1)

    @property
    def all_indices(self) -> Sequence[int]:
        """With those of the training file that are no feature."""
        if self.layout and (first := self.layout.first_index) is not None:
            return range(first, first + self.layout.width - 1)
        return self.indices


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows `X` of shape (n, d), and `y`: each one's `class_code`, or quantity. Never changed.

    X holds finite numbers, a category's place in the schema, or NaN for a gap.
    """

    X: Floats
    y: Floats
    schema: Schema = field(default_factory=Schema)
    weights: Floats | None = None  # each multiplies its row's C; None when all are 1
    ids: NDArray[Any] | None = None  # text
    # Each row's group or time, as a number, if the split needs that. It is NaN where unknown.
    split_keys: Floats | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Indices | Mask | slice) -> Dataset:
        optional = (self.weights, self.ids, self.split_keys)
        taken = (None if each is None else each[rows] for each in optional)
        return Dataset(self.X[rows], self.y[rows], self.schema, *taken)

    def extended(self, X: Floats, y: Floats, ids: NDArray[Any] | None = None) -> Dataset:
        weights = None if self.weights is None else np.append(self.weights, np.ones(len(y)))
        if self.ids is not None:
            ids = np.concatenate([self.ids, np.full(len(y), "") if ids is None else ids])
        keys = None if self.split_keys is None else np.append(self.split_keys, y * np.nan)
        X, y = np.vstack([self.X, X]), np.append(self.y, y)
        return Dataset(X, y, self.schema, weights, None if self.ids is None else ids, keys)

    def has_points_of(self, other: Dataset) -> bool:
        return self is other or (
            np.array_equal(self.X, other.X, equal_nan=self.schema.fills_gaps)
            and np.array_equal(self.y, other.y)
        )

    @cached_property
    def present_classes(self) -> list[int]:
        """The numbers of those that have a point."""
        return np.flatnonzero(np.bincount(class_numbers(self.y))).tolist()

    @property
    def strata(self) -> Floats:
        """What a split keeps in proportion."""
        return self.y if self.schema.classes else np.zeros(len(self))
