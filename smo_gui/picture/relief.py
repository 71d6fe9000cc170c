"""The Lift view's landscape: f as a height above the plane of two features, seen from any side."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Mask
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.picture.surfaces import Curves, Grid
from smo_gui.picture.viewport import Bounds, bounds_around
from smo_gui.svm.fit import Fit

_SAMPLES, _EVERY = 121, 5  # along a side; and for each line of the mesh
_HALF_HEIGHT = 0.75  # the floor reaches from −1 to 1
_HEADROOM = 0.15  # of the range of heights


class Turn(NamedTuple):
    """In degrees."""

    around: float = 24.0
    above: float = 8.0

    def by(self, across: float, down: float) -> Turn:
        return Turn((self.around + across) % 360, min(max(self.above + down, 0), 80))


def can_lift(points: Points) -> bool:
    return points.is_planar and not points.is_curve


@dataclass(frozen=True, eq=False)
class Relief:
    """Places have three coordinates: the two features, and f."""

    points: Points
    fit: Fit
    floor: Bounds
    heights: tuple[float, float]  # the least and the greatest that are shown
    lifted: Floats
    lines: dict[str, Curves]
    levels: tuple[float, ...]  # of the planes


def relief_of(fit: Fit, points: Points, goal: Fit | None) -> Relief:
    """The `goal` of a run sets the range of heights, so that playing moves only the surface."""
    data, target = fit.problem.space.data, fit.problem.task.target
    points = points if data.has_points_of(points.training) else Points.of(data)
    X, machine = points.all.X, fit.machine
    levels = {Target.CLASSES: (0.0, -1.0, 1.0), Target.NONE: (0.0,)}.get(target, ())
    f = points.all.y if target is Target.QUANTITY else machine.decision(X)
    reach = np.append(goal.machine.decision(X) if goal and levels else f, levels)
    room = _HEADROOM * float(np.ptp(reach)) or 1.0
    low, high = float(reach.min()) - room, float(reach.max()) + room

    grid = Grid(bounds_around(X), _SAMPLES, _SAMPLES)
    field = grid.field(machine)
    across, up = (np.linspace(*ends, _SAMPLES) for ends in (grid.bounds[:2], grid.bounds[2:]))
    surface = np.stack([*np.meshgrid(across, up), field], axis=-1)
    mesh = [*surface[::_EVERY], *surface.swapaxes(0, 1)[::_EVERY]]
    middle = 0.0 if levels else (low + high) / 2
    lines = {"below": _between(mesh, low, middle), "above": _between(mesh, middle, high)}
    for name, some in (("boundary", levels[:1]), ("margins", levels[1:])):
        lines[name] = [
            np.column_stack([curve, np.full(len(curve), level)])
            for level in (() if fit.is_flat else some)
            for curve in grid.contours(field, level)
        ]
    lifted = np.column_stack([X, f.clip(low, high)])
    return Relief(points, fit, grid.bounds, (low, high), lifted, lines, levels)


def _between(curves: Curves, low: float, high: float) -> Curves:
    """The stretches at those heights, each with a sample more at its ends."""
    stretches = []
    for curve in curves:
        inside: Mask = (low <= curve[:, 2]) & (curve[:, 2] <= high)
        for start, stop in np.flatnonzero(np.diff(inside, prepend=0, append=0)).reshape(-1, 2):
            stretch = curve[max(start - 1, 0) : stop + 1]
            stretches.append(stretch.clip((-np.inf, -np.inf, low), (np.inf, np.inf, high)))
    return stretches


@dataclass(frozen=True, eq=False)
class Lift:
    """A relief in parallel projection. To the plot it is what a Margin view's Projection is."""

    relief: Relief
    turn: Turn

    @property
    def points(self) -> Points:
        return self.relief.points

    @property
    def fit(self) -> Fit:
        return self.relief.fit

    @cached_property
    def places(self) -> Floats:
        return self.seen(self.relief.lifted)

    @property
    def bounds(self) -> Bounds:
        """The same from every side."""
        above = np.radians(self.turn.above)
        reach = float(2**0.5 * np.sin(above) + _HALF_HEIGHT * np.cos(above))
        return Bounds(-1.62, 1.62, -reach, reach)

    def carry(self, places: Floats) -> Floats:
        """From the plane of the data."""
        return self.seen(np.column_stack([places, self.fit.machine.decision(places)]))

    def seen(self, places: Floats) -> Floats:
        middle, matrix = self._camera
        return (places - middle) @ matrix

    @cached_property
    def _camera(self) -> tuple[Floats, Floats]:
        ends = np.reshape([*self.relief.floor, *self.relief.heights], (3, 2))
        (cos, cos_up), (sin, sin_up) = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))
        axes = np.array([[cos, sin * sin_up], [-sin, cos * sin_up], [0, _HALF_HEIGHT * cos_up]])
        return ends.mean(axis=1), axes * 2 / np.diff(ends)
