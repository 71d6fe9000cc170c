"""Points with a class of +1 or −1, and what their source called them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000  # rows × features
MAX_MAGNITUDE = 1e100  # sums of squares must stay finite
WEIGHT_RANGE = (1e-12, 1e12)


@dataclass(frozen=True)
class ClassName:
    """One class: the value that `predict` returns, and its spelling in the training file."""

    value: bool | int | float | str
    text: str


@dataclass(frozen=True)
class Layout:
    """Where the training file kept its columns, so that other files are read the same way."""

    features: tuple[int, ...]  # column numbers from 0
    label: int
    width: int  # how many columns the file had
    named: bool  # whether the file named its columns
    first_index: int | None = None  # of column 0, if the file was in LIBSVM's format
    encoding: str | None = None
    decimal_comma: bool = False


@dataclass(frozen=True)
class Schema:
    """The names of the features and the classes. The defaults describe drawn points."""

    features: tuple[str, ...] = ("x", "y")
    label: str = "label"
    negative: ClassName = ClassName(-1, "-1")
    positive: ClassName = ClassName(1, "1")
    against_rest: bool = False  # `negative` stands for every class but `positive`
    layout: Layout | None = None  # None when the points came from no file
    others: tuple[str, ...] | None = ()  # the classes merged or left out; None if not known
    named_by_frame: bool = False  # the features have the names of a data frame's columns

    @property
    def class_texts(self) -> tuple[str, ...]:
        """Every class that training saw."""
        return (self.negative.text, self.positive.text, *(self.others or ()))

    @property
    def is_signed(self) -> bool:
        """Whether the classes are +1 and −1 themselves."""
        return (self.positive.value, self.negative.value) == (1, -1)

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
    """Finite float64 points `X` of shape (n, d), and `y` of +1.0 and −1.0. Never changed."""

    X: Floats
    y: Floats
    schema: Schema = field(default_factory=Schema)
    weights: Floats | None = None  # each multiplies its row's C; None when all are 1

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Indices | Mask) -> "Dataset":
        weights = None if self.weights is None else self.weights[rows]
        return Dataset(self.X[rows], self.y[rows], self.schema, weights)

    def extended(self, X: Floats, y: Floats) -> "Dataset":
        weights = None if self.weights is None else np.append(self.weights, np.ones(len(y)))
        return Dataset(np.vstack([self.X, X]), np.append(self.y, y), self.schema, weights)

    def has_points_of(self, other: "Dataset") -> bool:
        return self is other or (
            np.array_equal(self.X, other.X) and np.array_equal(self.y, other.y)
        )

    @property
    def has_both_classes(self) -> bool:
        return len(self) > 0 and bool(self.y.min() < self.y.max())
