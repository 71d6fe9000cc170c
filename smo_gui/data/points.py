"""The points of a document: which train, which test, and every way to edit them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from smo_gui.data import targets
from smo_gui.data.dataset import MAX_ROWS, Dataset, Floats, Indices, Mask
from smo_gui.data.errors import InputError
from smo_gui.data.splits import hold_out
from smo_gui.language import tr

TRAINING, HELD_OUT, FROM_TEST_FILE = range(3)


@dataclass(frozen=True, eq=False)
class Points:
    """Never changed: each edit returns new points, so undo keeps the old ones.

    The points of a curve are kept as they are drawn, with the target as a second column. So they
    are edited like any others, and keep their classes for when the task changes back.
    """

    kept: Dataset
    roles: NDArray[np.uint8]
    held_out_share: float = 0.0
    is_curve: bool = False

    @classmethod
    def of(cls, data: Dataset) -> Points:
        is_curve = not (data.schema.classes or data.schema.needs_coding) and data.X.shape[1] == 1
        kept = targets.curve_as_plane(data) if is_curve else data
        return cls(kept, np.zeros(len(data), np.uint8), is_curve=is_curve)

    def __len__(self) -> int:
        return len(self.roles)

    @cached_property
    def all(self) -> Dataset:
        """As they are learnt from."""
        return targets.plane_as_curve(self.kept) if self.is_curve else self.kept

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

    @property
    def is_held_out(self) -> bool:
        """Whether the test points were split off from the others."""
        return bool((self.roles == HELD_OUT).any())

    @property
    def own(self) -> Points:
        """All the points but those of a test file."""
        return self._own if self.has_test_file else self  # caching self would delay freeing it

    @cached_property
    def _own(self) -> Points:
        return self.without(self.roles == FROM_TEST_FILE)

    @cached_property
    def from_test_file(self) -> Points:
        return self.without(self.roles != FROM_TEST_FILE)

    def are_those_of(self, other: Points) -> bool:
        return self.kept.has_points_of(other.kept)

    @property
    def is_planar(self) -> bool:
        """Whether a place on the plot says all that a point needs."""
        return self.kept.X.shape[1] == 2 and not self.kept.schema.needs_coding

    def added(
        self, X: Floats, y: Floats, role: int = TRAINING, ids: np.ndarray | None = None
    ) -> Points:
        if len(self) + len(y) > MAX_ROWS:
            raise InputError(tr("That would pass the limit of {limit:,} points.", limit=MAX_ROWS))
        roles = np.append(self.roles, np.full(len(y), role, np.uint8))
        return replace(self, kept=self.kept.extended(X, y, ids), roles=roles)

    def moved(self, row: int, place: Floats) -> Points:
        X = self.kept.X.copy()
        X[row] = place
        return replace(self, kept=replace(self.kept, X=X))

    def flipped(self, rows: Indices) -> Points:
        return replace(self, kept=targets.with_next_class(self.kept, rows))

    def with_another_class(self) -> Points:
        return replace(self, kept=targets.with_another_class(self.kept))

    def without(self, rows: Indices | Mask) -> Points:
        keep = np.ones(len(self), bool)
        keep[rows] = False
        if keep.all():
            return self
        return replace(self, kept=self.kept.take(keep), roles=self.roles[keep])

    def holding_out(self, share: float, seed: int) -> Points:
        """A fresh split. Points drawn later are training points, so the split holds still."""
        roles = np.where(hold_out(self.own.all, share, seed), HELD_OUT, TRAINING)
        return replace(self.own, roles=roles.astype(np.uint8), held_out_share=share)

    def tested_on(self, test: Points) -> Points:
        return self.holding_out(0.0, 0).added(
            test.kept.X, test.kept.y, FROM_TEST_FILE, test.kept.ids
        )

    def with_target(self, target: targets.Target, old: targets.Target | None = None) -> Points:
        """For another task. Raises InputError if the points have no such target."""
        if self.has_test_file and (self.is_curve or old is targets.Target.NONE):
            return self.own.with_target(target)  # the classes of its rows were never read
        kept, is_curve = targets.converted(self.kept, target)
        is_same = kept is self.kept and is_curve == self.is_curve
        return self if is_same else replace(self, kept=kept, is_curve=is_curve)
