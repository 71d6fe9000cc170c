"""The primal objective ½‖w‖² + CΣξ in its two parts: of a fit, and of a line that someone drew."""

import math
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.svm.fit import Fit


class Objective(NamedTuple):
    half_norm: float
    loss: float  # infinite if a hard margin is broken

    @property
    def total(self) -> float:
        return self.half_norm + self.loss


class Rival(NamedTuple):
    """At the width of margin that suits it best."""

    normal: Floats  # of unit length, towards the later class
    width: float  # between its margins
    objective: Objective


def has_objective(fit: Fit) -> bool:
    return fit.problem.task.is_textbook and not fit.has_failed


def objective_of(fit: Fit) -> Objective:
    slack = (1 - fit.margins).clip(min=0)
    if math.isinf(fit.problem.settings.C):
        return Objective(fit.certificate.norm / 2, math.inf if slack.max() > 0.01 else 0.0)
    return Objective(fit.certificate.norm / 2, float(fit.cost @ slack))


def rival_through(fit: Fit, ends: Floats) -> Rival:
    """The line through two places, with whichever class on each side costs less."""
    along = ends[1] - ends[0]
    normal = np.array([-along[1], along[0]]) / np.hypot(*along)
    return min(
        (_at_its_best(fit, ends[0], side * normal) for side in (1, -1)),
        key=lambda rival: rival.objective.total,
    )


def _at_its_best(fit: Fit, origin: Floats, normal: Floats) -> Rival:
    """With w = s·normal and signed distances d, minimise ½ks² + ΣC·max(0, 1 − s·d) over s."""
    problem = fit.problem
    d = problem.y * ((problem.points - origin) @ normal)
    k = float(np.sum((normal * fit.machine.encoder.divisor) ** 2))  # ‖w‖² is in scaled units
    if math.isinf(problem.settings.C):
        nearest = float(d.min())
        if nearest <= 0:
            return Rival(normal, 0.0, Objective(0.0, math.inf))
        return Rival(normal, 2 * nearest, Objective(k / nearest**2 / 2, 0.0))
    # As s grows the points leave the margin, the farthest first, and the slope rises at each.
    order = np.argsort(-d)
    pulls = np.append(np.cumsum((fit.cost * d)[order][::-1])[::-1], 0)
    with np.errstate(divide="ignore", over="ignore"):
        exits = np.append(np.where(d[order] > 0, 1 / d[order], np.inf), np.inf)
    s = max(float(np.minimum(pulls / k, exits).max()), 0.0)
    loss = float(fit.cost @ (1 - s * d).clip(min=0))
    return Rival(normal, 2 / s if s else math.inf, Objective(k * s * s / 2, loss))
