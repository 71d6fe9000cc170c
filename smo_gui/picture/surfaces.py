"""What a solution looks like over a part of the plane: a shading, and some lines."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import contourpy
import numpy as np
from numpy.typing import NDArray

from smo_gui.data.dataset import Floats, Mask
from smo_gui.data.extremes import without_extreme_values
from smo_gui.data.progress import in_chunks, no_progress
from smo_gui.data.targets import Target
from smo_gui.picture.field import decision_field
from smo_gui.picture.slices import Slice
from smo_gui.picture.viewport import Bounds
from smo_gui.svm.fit import Fit
from smo_gui.svm.machine import Machine
from smo_gui.svm.solution import Solution

FIELD_RANGE = 4.0  # under MARGINS, the shades 0 to 255 stand for f from −4 to 4, whatever the fit
_REGION_VALUES = 25_000_000  # of f, over all the pairs of classes

Curves = list[Floats]


class Scheme(Enum):
    """What the shades stand for."""

    MARGINS = auto()  # f of a pair of classes
    CHANCES = auto()  # the probability of the later class
    REGIONS = auto()  # a run of shades for each class, deeper where it is surer
    TUBE = auto()
    VALUES = auto()  # from the lowest target to the highest
    FRONTIER = auto()
    RIVALS = auto()


class Surface(NamedTuple):
    shades: NDArray[np.uint8]  # row 0 is at the bottom; the outer samples lie on the edges
    scheme: Scheme
    lines: dict[str, Curves]
    classes: tuple[int, ...] = ()  # that the scheme is about


@dataclass(frozen=True)
class Grid:
    """Where f is sampled, on a slice of the data."""

    bounds: Bounds
    columns: int
    rows: int
    cut: Slice = Slice()  # noqa: RUF009

    @property
    def has_target_up(self) -> bool:
        return self.cut.axes[1] is None

    def field(self, machine: Machine) -> Floats:
        return decision_field(machine, self.bounds, self.columns, self.rows, self.cut)

    def contours(self, f: np.ndarray, *levels: float) -> Curves:
        generator = contourpy.contour_generator(z=f, corner_mask=False, line_type="Separate")
        left, right, bottom, top = self.bounds
        cell = np.array([right - left, top - bottom]) / (np.array(f.shape[::-1]) - 1)
        return [(left, bottom) + cell * line for level in levels for line in generator.lines(level)]

    def outline(self, inside: Mask, distance: np.ndarray) -> Curves:
        """Around a region. `distance` grows away from its edge, on both sides."""
        spans = [np.flatnonzero(inside.any(axis=axis)) for axis in (0, 1)]
        columns, rows = (slice(max(span[0] - 1, 0), span[-1] + 2) for span in spans)
        x, y = (np.linspace(*ends, len(inside)) for ends in (self.bounds[:2], self.bounds[2:]))
        part = replace(self, bounds=Bounds(*x[columns][[0, -1]], *y[rows][[0, -1]]))
        near = distance[rows, columns]
        return part.contours(np.where(inside[rows, columns], near, -near), 0)

    def levels(self, machine: Machine, f: Floats | None, *levels: float) -> Curves:
        if machine.is_linear and self.cut.is_smooth:  # a plane is exact from its four corners
            f = replace(self, columns=2, rows=2).field(machine)
        return self.contours(self.field(machine) if f is None else f, *levels)

    def graph(self, machine: Machine) -> Floats:
        """f along the horizontal axis."""
        x = np.linspace(self.bounds.left, self.bounds.right, 2 * self.columns)
        return np.column_stack([x, machine.decision(self.cut.rows_at(np.column_stack([x, x])))])

    def within_reach(self, curve: Floats) -> Floats:
        _, _, bottom, top = self.bounds
        return curve.clip((-np.inf, 5 * bottom - 4 * top), (np.inf, 5 * top - 4 * bottom))


class MarginGrid(Grid):
    """In the Margin view f is the horizontal coordinate; or for regression, the diagonal."""

    has_target_up = True

    def field(self, machine: Machine) -> Floats:
        return np.tile(np.linspace(*self.bounds[:2], self.columns), (2, 1))

    def levels(self, machine: Machine, f: Floats | None, *levels: float) -> Curves:
        return [np.column_stack([[level, level], self.bounds[2:]]) for level in levels]

    def graph(self, machine: Machine) -> Floats:
        return np.linspace(*self.bounds[:2], 2 * self.columns)[:, None].repeat(2, axis=1)


def ghost_of(machine: Machine, grid: Grid, target: Target) -> Curves:
    """The solid line alone."""
    if target is Target.QUANTITY and grid.has_target_up:
        return [grid.within_reach(grid.graph(machine))]
    return [] if target is Target.QUANTITY else grid.levels(machine, None, 0)


def surface_of(solution: Solution, fit: Fit | None, grid: Grid) -> Surface | None:
    """Of that one machine, or else of all together. None where there is nothing to draw."""
    if fit is None:
        draw = _rivals if isinstance(grid, MarginGrid) else _regions
        return None if solution.has_failed else draw(solution, grid)
    if fit.has_failed or fit.is_noise:
        return None
    if (target := solution.plan.task.target) is Target.NONE:
        return _frontier(fit, grid)
    if target is Target.QUANTITY:
        return _tube(fit, grid) if grid.has_target_up else _values(fit, grid)
    is_calibrated = solution.sigmoids is not None and len(solution.fits) == 1
    return _chances(solution, grid) if is_calibrated else _margins(fit, grid)


def shades_of(shares: np.ndarray) -> NDArray[np.uint8]:
    return (shares * 256).clip(0, 255).astype(np.uint8)


def value_range(y: Floats) -> tuple[float, float]:
    """Return the lowest target and the span of the colour scale, which omits extreme targets."""
    y = without_extreme_values(y)
    return (float(y.min()), float(np.ptp(y)) or 1.0) if len(y) else (0.0, 1.0)


def _margins(fit: Fit, grid: Grid) -> Surface:
    machine, lines = fit.machine, dict[str, Curves](boundary=[], margins=[])
    f = np.full((2, 2), fit.decisions[0]) if fit.is_flat else grid.field(machine)
    if not fit.is_flat:
        lines = {"boundary": grid.levels(machine, f, 0), "margins": grid.levels(machine, f, -1, 1)}
    return Surface(
        shades_of(f * (0.5 / FIELD_RANGE) + 0.5), Scheme.MARGINS, lines, fit.problem.pair
    )


def _chances(solution: Solution, grid: Grid) -> Surface:
    assert solution.sigmoids is not None
    [fit], [(slope, offset)] = solution.fits, solution.sigmoids
    f, machine = grid.field(fit.machine), fit.machine
    model = solution.model
    odds = 1.0 if model.class_weights is None else model.class_weights[0] / model.class_weights[1]
    lines = {
        "even" if odds == 1 else "weighted": grid.levels(
            machine, f, (np.log(odds) - offset) / slope
        ),
        "margins": grid.levels(machine, f, -1, 1),
    }
    later = model.probabilities_at(f[::3, ::3].reshape(-1, 1))[:, 1].reshape(f[::3, ::3].shape)
    return Surface(shades_of(later), Scheme.CHANCES, {} if fit.is_flat else lines, fit.problem.pair)


def _frontier(fit: Fit, grid: Grid) -> Surface:
    f = grid.field(fit.machine)
    far = fit.machine.bias if fit.machine.kernel.type.is_stationary else fit.decisions.min()
    inner, outer = (max(float(depth), 1e-300) for depth in (fit.decisions.max(), -far))
    shades = shades_of(0.5 + f.clip(-outer, inner) * np.where(f > 0, 0.5 / inner, 0.5 / outer))
    return Surface(shades, Scheme.FRONTIER, {"frontier": grid.levels(fit.machine, f, 0)})


def _tube(fit: Fit, grid: Grid) -> Surface:
    curve, epsilon, (_, _, bottom, top) = grid.graph(fit.machine), fit.reading.margin, grid.bounds
    cell = (top - bottom) / (grid.rows - 1)
    heights = ((curve[::2, 1] - bottom) / cell).clip(-1e30, 1e30).astype(np.float32)
    apart = np.abs(np.arange(grid.rows, dtype=np.float32)[:, None] - heights)
    edges = [grid.within_reach(curve + np.array([0, side])) for side in (-epsilon, epsilon)]
    lines = {"curve": [grid.within_reach(curve)], "tube": edges}
    return Surface(
        shades_of((min(epsilon / cell, 1e30) + 0.5 - apart).clip(0, 1)), Scheme.TUBE, lines
    )


def _values(fit: Fit, grid: Grid) -> Surface:
    f, (low, span) = grid.field(fit.machine), value_range(fit.problem.y)
    levels = grid.contours(f[::3, ::3], *(low + span * np.arange(1, 8) / 8))
    return Surface(shades_of((f - low) / span), Scheme.VALUES, {"levels": levels})


def _rivals(solution: Solution, grid: Grid) -> Surface:
    """Right of 0, a row wins against every other class."""
    machine = solution.fits[0].machine
    lines = {"rival": grid.levels(machine, None, 0), "clear": grid.levels(machine, None, 1)}
    return Surface(shades_of(1.0 * (grid.field(machine) < 0)), Scheme.RIVALS, lines)


def _regions(solution: Solution, grid: Grid) -> Surface:
    """A border lies where the winner changes. Its place within a cell comes from the `lead`."""
    model, classes = solution.model, solution.plan.classes
    side = min(
        int((_REGION_VALUES / len(model.members)) ** 0.5), 0.6 * max(grid.columns, grid.rows)
    )
    side = int(side if model.sigmoids is None else 0.7 * side)
    square = replace(grid, columns=side, rows=side)
    fields = np.empty((len(model.members), side * side), np.float32)
    for f, member in zip(fields, model.members, strict=True):
        f[:] = square.field(member.machine).ravel().clip(-1e30, 1e30)
    parts = [
        _winners(solution, fields[:, cells])
        for cells in in_chunks(side * side, 3_000_000 // len(fields), no_progress)
    ]
    winner, depth = (np.concatenate(each).reshape(side, side) for each in zip(*parts, strict=True))
    lead, edge = np.ones((side, side), np.float32), _beside_a_change(winner)
    lead.flat[edge] = _lead(solution, fields[:, edge], winner.flat[edge]) + 1e-30
    borders = [
        curve
        for number in range(len(classes) - 1)  # the last has no border that is not another's
        if (is_own := winner == number).any()
        for curve in grid.outline(is_own, lead)
    ]
    run = 256 // len(classes)
    shades = (winner * run + depth * (run - 1)).astype(np.uint8)
    return Surface(shades, Scheme.REGIONS, {"borders": borders}, tuple(classes))


def _winners(solution: Solution, fields: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each place: the class, and how deep its shade is."""
    model, count = solution.model, len(solution.plan.classes)
    merits = model.class_scores(fields.T).T
    winner, top = np.zeros(merits.shape[1], np.uint8), merits.max(axis=0)
    for number in reversed(range(count)):  # the first of equals, and quicker than argmax
        winner[merits[number] == top] = number
    if model.sigmoids is None:
        return winner, np.full(len(winner), 0.55, np.float32)
    top /= merits.sum(axis=0)  # Weighted probabilities do not add up to 1.
    return winner, ((top - 1 / count) / (1 - 1 / count)).clip(0, 1)


def _beside_a_change(winner: np.ndarray) -> np.ndarray:
    is_beside = np.zeros(winner.shape, bool)
    for marks, values in ((is_beside, winner), (is_beside.T, winner.T)):
        differs = values[1:] != values[:-1]
        marks[1:] |= differs
        marks[:-1] |= differs
    return np.flatnonzero(is_beside)


def _lead(solution: Solution, fields: np.ndarray, winner: np.ndarray) -> np.ndarray:
    """Over the next probability; or the least |f| of a machine that could turn the vote."""
    model, places = solution.model, np.arange(len(winner))
    merits = model.class_scores(fields.T).T
    if model.sigmoids is not None:
        return np.diff(np.sort(merits, axis=0)[-2:], axis=0)[0]
    wins_a_tie = np.arange(len(merits))[:, None] < winner
    is_close = merits + wins_a_tie >= merits[winner, places]
    is_close[winner, places] = False
    earlier, later = np.transpose(model.pairs)[:, :, None]
    victors, losers = np.where(fields > 0, later, earlier), np.where(fields > 0, earlier, later)
    matters = (victors == winner) | is_close[losers, places]
    return np.where(matters, np.abs(fields), 1e30).min(axis=0)
