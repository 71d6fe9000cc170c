"""Points with a class of +1 or −1, and what their source called them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

MAX_ROWS = 1_000_000
MAX_CELLS = 50_000_000  # rows × features
MAX_MAGNITUDE = 1e100  # sums of squares must stay finite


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


@dataclass(frozen=True)
class Schema:
    """The names of the features and the classes. The defaults describe drawn points."""

    features: tuple[str, ...] = ("x", "y")
    label: str = "label"
    negative: ClassName = ClassName(-1, "-1")
    positive: ClassName = ClassName(1, "1")
    against_rest: bool = False  # `negative` stands for every class but `positive`
    layout: Layout | None = None  # None when the points came from no file


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite float64 points `X` of shape (n, d), and `y` of +1.0 and −1.0. Never changed."""

    X: Floats
    y: Floats
    schema: Schema = field(default_factory=Schema)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Indices | Mask) -> "Dataset":
        return Dataset(self.X[rows], self.y[rows], self.schema)

    def has_points_of(self, other: "Dataset") -> bool:
        return self is other or (
            np.array_equal(self.X, other.X) and np.array_equal(self.y, other.y)
        )

    @property
    def has_both_classes(self) -> bool:
        return len(self) > 0 and bool(self.y.min() < self.y.max())
