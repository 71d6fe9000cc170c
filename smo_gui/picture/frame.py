"""A Frame: the field, the lines and the marks of one fit, for one viewport."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import contourpy
import numpy as np
from numpy.typing import NDArray

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.picture.field import decision_field
from smo_gui.picture.viewport import Bounds, Viewport
from smo_gui.svm.fit import Fit
from smo_gui.svm.machine import Machine
from smo_gui.svm.tasks.scores import Scores

FIELD_RANGE = 4.0  # the shades 0 to 255 stand for f from −4 to 4, whatever the fit
_LEAST_GRID, _MOST_GRID = 400, 1600

Curves = list[Floats]
GHOSTS = ("optimum", "previous", "theirs")


class Subject(NamedTuple):
    """What a frame shows."""

    fit: Fit
    test: Dataset | None = None
    optimum: Machine | None = None  # drawn faintly, for the fit to close in on
    previous: Machine | None = None  # the boundary before the last pair step
    theirs: Machine | None = None  # a checked solution


@dataclass(frozen=True, eq=False)
class Frame:
    subject: Subject
    viewport: Viewport
    shades: NDArray[np.uint8]  # row 0 is at the bottom; the outer samples lie on the edges
    lines: dict[str, Curves]  # by the names of the task's levels, and of the subject's ghosts
    test_scores: Scores | None


def _contours(f: Floats, bounds: Bounds, *levels: float) -> list[Curves]:
    generator = contourpy.contour_generator(z=f, corner_mask=False, line_type="Separate")
    corner, steps = np.array([bounds.left, bounds.bottom]), np.array(f.shape[::-1]) - 1
    cell = (np.array([bounds.right, bounds.top]) - corner) / steps
    return [[corner + cell * line for line in generator.lines(level)] for level in levels]


def build_frame(
    subject: Subject, viewport: Viewport, earlier: Frame | None = None, detail: float = 0.5
) -> Frame:
    """`detail` is in samples per pixel. What is unchanged since the `earlier` frame is reused."""
    fit, bounds = subject.fit, viewport.bounds
    columns, rows = (int(np.clip(detail * side, _LEAST_GRID, _MOST_GRID)) for side in viewport[1:])

    def lines_of(machine: Machine, f: Floats | None, *levels: float) -> list[Curves]:
        if machine.is_linear:  # a plane is exact from its four corners
            f = decision_field(machine, bounds, 2, 2)
        return _contours(
            decision_field(machine, bounds, columns, rows) if f is None else f, bounds, *levels
        )

    levels = fit.problem.task.levels
    if fit.has_boundary:
        f = decision_field(fit.machine, bounds, columns, rows)
        found = iter(lines_of(fit.machine, f, *chain(*levels.values())))
        lines = {name: [c for _ in each for c in next(found)] for name, each in levels.items()}
    else:
        f, lines = np.full((2, 2), fit.decisions[0] * fit.is_flat), {name: [] for name in levels}
    shades = (f * (128 / FIELD_RANGE) + 128).clip(0, 255).astype(np.uint8)

    is_same_view = earlier is not None and earlier.viewport == viewport
    for name in GHOSTS:
        machine = getattr(subject, name)
        if machine and earlier and is_same_view and getattr(earlier.subject, name) is machine:
            lines[name] = earlier.lines[name]
        elif machine:
            lines[name] = lines_of(machine, None, 0)[0]

    scores, test = None, subject.test
    if earlier and earlier.subject.fit is fit and earlier.subject.test is test:
        scores = earlier.test_scores
    elif test:
        scores = fit.scores_on(test)
    return Frame(subject, viewport, shades, lines, scores)
