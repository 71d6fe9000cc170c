"""The points of a document: which train, which test, and every way to edit them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from smo_gui.data.dataset import MAX_ROWS, Dataset, Floats, Indices, Mask
from smo_gui.data.errors import InputError
from smo_gui.data.splits import hold_out
from smo_gui.language import tr

TRAINING, HELD_OUT, FROM_TEST_FILE = range(3)


@dataclass(frozen=True, eq=False)
class Points:
    """Never changed: each edit returns new points, so undo keeps the old ones."""

    all: Dataset
    roles: NDArray[np.uint8]
    held_out_share: float = 0.0

    @classmethod
    def of(cls, data: Dataset) -> "Points":
        return cls(data, np.zeros(len(data), np.uint8))

    def __len__(self) -> int:
        return len(self.roles)

    @cached_property
    def is_test(self) -> Mask:
        return self.roles != TRAINING

    @cached_property
    def training(self) -> Dataset:
        return self.all.take(~self.is_test) if self.is_test.any() else self.all

    @cached_property
    def test(self) -> Dataset:
        return self.all.take(np.flatnonzero(self.is_test))

    @cached_property
    def training_rows(self) -> Indices:
        """The row in `all` of each training point."""
        return np.flatnonzero(~self.is_test)

    @property
    def has_test_file(self) -> bool:
        return bool((self.roles == FROM_TEST_FILE).any())

    @cached_property
    def own(self) -> Dataset:
        """All the points but those of a test file."""
        return self.all.take(self.roles != FROM_TEST_FILE) if self.has_test_file else self.all

    @cached_property
    def from_test_file(self) -> Dataset:
        return self.all.take(self.roles == FROM_TEST_FILE)

    def added(self, X: Floats, y: Floats, role: int = TRAINING) -> "Points":
        if len(self) + len(y) > MAX_ROWS:
            raise InputError(tr("That would pass the limit of {limit:,} points.", limit=MAX_ROWS))
        data = self.all.extended(X, y)
        return replace(self, all=data, roles=np.append(self.roles, np.full(len(y), role, np.uint8)))

    def moved(self, row: int, place: Floats) -> "Points":
        X = self.all.X.copy()
        X[row] = place
        return replace(self, all=replace(self.all, X=X))

    def flipped(self, rows: Indices) -> "Points":
        y = self.all.y.copy()
        y[rows] *= -1
        return replace(self, all=replace(self.all, y=y))

    def without(self, rows: Indices | Mask) -> "Points":
        keep = np.ones(len(self), bool)
        keep[rows] = False
        return (
            self if keep.all() else replace(self, all=self.all.take(keep), roles=self.roles[keep])
        )

    def holding_out(self, share: float, seed: int) -> "Points":
        """A fresh split. Points drawn later are training points, so the split holds still."""
        roles = np.where(hold_out(self.own.y, share, seed), HELD_OUT, TRAINING)
        return Points(self.own, roles.astype(np.uint8), share)

    def tested_on(self, test: Dataset) -> "Points":
        return Points.of(self.own).added(test.X, test.y, FROM_TEST_FILE)
