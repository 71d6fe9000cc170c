"""The Margin view's plane. Across is f, so the boundary and the margins are straight lines.

In feature space, f/‖w‖ is a row's signed distance from the boundary. Upwards is a direction r at
right angles to w: the leading principal component of what is left. r is a sum over a few hundred
sampled rows. It is chosen once, and only made orthogonal again as w changes, so it holds steady.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices, class_numbers
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.picture.slices import scatter
from smo_gui.picture.viewport import Bounds, bounds_around
from smo_gui.smo.kernel_sums import kernel_matrix
from smo_gui.svm.fit import Fit
from smo_gui.svm.machine import Machine
from smo_gui.svm.problem import Pair
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks.scores import Scores

_SAMPLE = 300


class Direction(NamedTuple):
    """r = Σ weights · φ(row)."""

    chosen_for: tuple[object, ...]
    rows: Indices
    weights: Floats


class Height(NamedTuple):
    """(r·φ(x) − lean·f − middle) / spread."""

    along_r: Machine
    values: Floats  # of r·φ at all the points
    lean: float
    middle: float
    spread: float


@dataclass(frozen=True, eq=False)
class Projection:
    points: Points
    places: Floats
    bounds: Bounds
    fit: Fit | None  # None: each class has a band, and across is its weakest y·f
    direction: Direction | None = None
    height: Height | None = None

    def carry(self, places: Floats) -> Floats:
        """From the plane of the data."""
        assert self.fit is not None
        X = places[:, : self.points.all.X.shape[1]]
        f = self.fit.machine.decision(X)
        if self.height is None:
            return np.column_stack([places[:, 1], f])
        along_r, _, lean, middle, spread = self.height
        return np.column_stack([f, (along_r.decision(X) - lean * f - middle) / spread])


def project(
    solution: Solution,
    points: Points,
    pair: Pair | None,
    goal: Solution | None,
    earlier: Projection | None,
) -> Projection:
    """The `goal` of a run sets the direction and the bounds, so that playing moves only points."""
    data, goal = solution.plan.data, goal if goal and not goal.has_failed else solution
    points = points if data.has_points_of(points.training) else Points.of(data)
    fit, final = solution.alone(pair), goal.alone(pair)
    across, reach = _across(solution, fit, points), _across(goal, final, points)
    if fit and solution.plan.task.target is Target.QUANTITY:
        ends = [min(points.all.y.min(), reach.min()), max(points.all.y.max(), reach.max())]
        places = np.column_stack([points.all.y, across])
        return Projection(points, places, bounds_around(np.column_stack([ends, ends])), fit)

    settings = solution.plan.settings
    wanted = (points.training, settings.kernel, settings.scale, settings.task, pair)
    earlier = (
        earlier
        if earlier and earlier.direction and earlier.direction.chosen_for == wanted
        else None
    )
    direction = (
        earlier.direction if earlier and earlier.direction else _direction(goal, final, wanted)
    )
    height = _height(solution, fit, direction, points, across, earlier)
    up = (height.values - height.lean * across - height.middle) / height.spread
    if not np.ptp(up) > 1e-3:  # one linear feature leaves no second direction
        up = scatter(len(up))
    if fit is None:
        bands = np.argsort(data.schema.shown_order)[class_numbers(points.all.y)]
        for band in np.unique(bands):
            own = up[bands == band]
            up[bands == band] = 0.38 * np.tanh((own - own.mean()) / (1.5 * own.std() or 1)) - band
    margin = 1.2 * (final or goal.fits[0]).reading.margin
    limits = [min(float(reach.min()), -margin if fit else -0.3), max(float(reach.max()), margin)]
    bounds = bounds_around(np.column_stack([limits, [float(up.min()), float(up.max())]]))
    return Projection(points, np.column_stack([across, up]), bounds, fit, direction, height)


def _across(solution: Solution, fit: Fit | None, points: Points) -> Floats:
    values = np.empty(len(points))
    if fit is None:
        values[points.training_rows] = _weakest(solution.scores, solution)
        if len(points.test):
            values[points.is_test] = _weakest(solution.scores_on(points.test), solution)
        return values
    known = np.zeros(len(points), bool)
    known[rows := points.training_rows[fit.problem.rows]] = True
    values[rows], values[~known] = fit.decisions, fit.machine.decision(points.all.X[~known])
    return values


def _weakest(scores: Scores, solution: Solution) -> Floats:
    """Each row's least y·f, over the machines of its own class."""
    own, others = class_numbers(scores.data.y)[:, None], np.array(solution.plan.classes)
    margins = scores.answers.decisions[:, others] * np.sign(own - others)
    return np.where(own == others, np.inf, margins).min(axis=1)


def _squared_norm(fit: Fit | None) -> float:
    """‖w‖², or 0 where w means nothing."""
    is_sound = fit and fit.has_boundary and fit.problem.kernel.is_definite
    return max(fit.reading.gain**2 * fit.certificate.norm, 0.0) if fit and is_sound else 0.0


def _direction(solution: Solution, fit: Fit | None, chosen_for: tuple[object, ...]) -> Direction:
    space = solution.plan.space
    among = fit.problem.rows if fit else np.arange(len(space.data))
    chosen = np.random.default_rng(0).permutation(len(among))[:_SAMPLE]
    rows = among[chosen]
    K = kernel_matrix(space.kernel, space.X.take(rows, axis=1))
    if fit and (norm := _squared_norm(fit)):
        f = fit.decisions[chosen] - fit.decisions[chosen].mean()
        K -= np.outer(f, f) / norm
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    weights = np.linalg.eigh(K)[1][:, -1]
    trends = space.X[:, rows] @ (weights := weights - weights.mean())
    return Direction(chosen_for, rows, weights * (np.sign(trends[np.abs(trends).argmax()]) or 1))


def _height(
    solution: Solution,
    fit: Fit | None,
    direction: Direction,
    points: Points,
    f: Floats,
    earlier: Projection | None,
) -> Height:
    space, known = (
        solution.plan.space,
        earlier.height if earlier and earlier.points is points else None,
    )
    if known and known.along_r.kernel == space.kernel:
        along_r, values = known.along_r, known.values
    else:
        along_r = Machine(
            space.kernel, space.encoder, space.data.X[direction.rows], direction.weights, 0.0
        )
        values = along_r.decision(points.all.X)
    norm = _squared_norm(fit)
    lean = (
        float(direction.weights @ f[points.training_rows[direction.rows]]) / norm if norm else 0.0
    )
    rest = (values - lean * f)[points.training_rows]
    spread = max(float(rest.std()), 1e-6 * float(values.std()), 1e-300)
    return Height(along_r, values, lean, float(rest.mean()), spread)
