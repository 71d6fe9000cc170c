"""A Frame: the shading, the lines and the scores of one solution, for one viewport."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset
from smo_gui.data.points import Points
from smo_gui.language import mark
from smo_gui.picture.projection import Projection, project
from smo_gui.picture.relief import Relief, can_lift, relief_of
from smo_gui.picture.slices import Slice
from smo_gui.picture.surfaces import Curves, Grid, Surface, ghost_of, surface_of
from smo_gui.picture.viewport import Viewport
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.machine import Machine
from smo_gui.svm.problem import Pair
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks.scores import Scores

_LEAST_GRID, _MOST_GRID = 400, 1600

VIEWS = {"data": mark("Data"), "margin": mark("Margin"), "lift": mark("Lift")}
GHOSTS = ("optimum", "previous", "theirs", "training")


class Subject(NamedTuple):
    """What a frame shows."""

    solution: Solution
    points: Points | None = None  # the document's, for its test rows
    goal: Solution | None = None  # of a run
    previous: Machine | None = None  # the boundary before the last pair step
    theirs: Machine | None = None  # a checked solution
    pair: Pair | None = None  # the classes to look at, of several
    view: str = "data"
    cut: Slice = Slice()

    @property
    def test(self) -> Dataset | None:
        return self.points.test if self.points else None

    @property
    def fit(self) -> Fit | None:
        """The one machine that is drawn. None shows the vote of all."""
        return self.solution.alone(self.pair)

    @property
    def optimum(self) -> Machine | None:
        """Drawn faintly, for the fit to close in on."""
        goal = self.goal and self.goal.alone(self.pair)
        has_ghost = goal and goal.has_boundary and self.solution.status is not Status.CONVERGED
        return goal.machine if goal and has_ghost else None

    @property
    def training(self) -> Machine | None:
        """Among the regions, the machine that a run has come to."""
        active = None if self.fit else self.solution.fit_of()
        is_on_its_way = active and active.status is Status.RUNNING and active.has_boundary
        return active.machine if active and is_on_its_way else None


@dataclass(frozen=True, eq=False)
class Frame:
    subject: Subject
    viewport: Viewport
    surface: Surface | None
    ghosts: dict[str, Curves]
    test_scores: Scores | None
    projection: Projection | None = None  # in place of a surface, in the Margin view
    relief: Relief | None = None  # and in the Lift view

    @property
    def lines(self) -> dict[str, Curves]:
        return (self.surface.lines if self.surface else {}) | self.ghosts


def build_frame(
    subject: Subject, viewport: Viewport, earlier: Frame | None = None, detail: float = 0.5
) -> Frame:
    """`detail` is in samples per pixel. What is unchanged since the `earlier` frame is reused."""
    solution, test = subject.solution, subject.test
    scores = None
    if earlier and earlier.subject.solution is solution and earlier.subject.test is test:
        scores = earlier.test_scores
    elif test and not solution.has_failed:
        scores = solution.scores_on(test)
    _ = solution.scores  # here, and not on the thread that paints
    if subject.view == "margin" and subject.points and not solution.has_failed:
        before = earlier.projection if earlier else None
        projection = project(solution, subject.points, subject.pair, subject.goal, before)
        return Frame(subject, viewport, None, {}, scores, projection)
    fit, points = subject.fit, subject.points
    if subject.view == "lift" and fit and points and can_lift(points) and not fit.has_failed:
        goal = subject.goal.alone(subject.pair) if subject.optimum and subject.goal else None
        return Frame(subject, viewport, None, {}, scores, relief=relief_of(fit, points, goal))

    columns, rows = (int(np.clip(detail * side, _LEAST_GRID, _MOST_GRID)) for side in viewport[1:])
    grid, ghosts = Grid(viewport.bounds, columns, rows, subject.cut), {}
    is_same_view = earlier and (earlier.viewport, earlier.subject.cut) == (viewport, subject.cut)
    known = earlier.ghosts if earlier and is_same_view else {}
    for name in GHOSTS:
        machine = getattr(subject, name)
        if earlier and name in known and getattr(earlier.subject, name) is machine:
            ghosts[name] = known[name]
        elif machine:
            ghosts[name] = ghost_of(machine, grid, solution.plan.task.target)
    return Frame(subject, viewport, surface_of(solution, subject.fit, grid), ghosts, scores)
