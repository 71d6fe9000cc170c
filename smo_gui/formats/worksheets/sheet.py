"""What a worksheet says. All its text is plain, and is escaped by whatever sets it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.data.words import class_titles, feature_titles, number, without_dust
from smo_gui.language import tr, trn
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.layers import Picture
from smo_gui.picture.page import Page
from smo_gui.picture.scene import HIDDEN_AT_FIRST, Scene
from smo_gui.picture.style import LIGHT
from smo_gui.picture.viewport import bounds_around
from smo_gui.picture.views.plot import plot_view
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course
from smo_gui.svm.settings import Settings
from smo_gui.svm.solution import Solution
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import task_of
from smo_gui.teach.explanation import PairStep, explain
from smo_gui.teach.history import History
from smo_gui.teach.wording import parameters_of, remark_on

MOST_POINTS, WORKED_STEPS = 30, 3
_PICTURE_SIZE, _COLUMNS = (520, 380), 10


class Heading(NamedTuple):
    text: str
    is_title: bool = False  # of a new page


class Questions(NamedTuple):
    texts: list[str]


class Table(NamedTuple):
    rows: list[list[str]]  # each starts with its name


Block = str | Heading | Questions | Table | PairStep | Picture


def check_exercise(data: Dataset, settings: Settings) -> None:
    is_textbook = task_of(settings).is_textbook
    if not (is_textbook and len(data.schema.classes) == 2 and Points.of(data).is_planar):
        raise InputError(tr("A worksheet needs two numeric features and two classes, with C."))
    if len(data) > MOST_POINTS:
        raise InputError(
            tr(
                "A worksheet is worked by hand, so it takes at most {limit} points, not {count:,}.",
                limit=MOST_POINTS,
                count=len(data),
            )
        )


def worksheet(data: Dataset, settings: Settings, note: str, progress: Progress) -> list[Block]:
    check_exercise(data, settings)
    settings = settings.changed(probability=False, max_iter=None)
    optimum = solve_all(Plan.of(data, settings.quick), progress=progress)
    if optimum.status is not Status.CONVERGED:
        raise InputError(tr("This problem has no solution to work out.") + " " + remark_on(optimum))
    history = History(Course.to(optimum, settings.changed(solver="platt")), progress)
    while not history.is_complete:
        history.record()
    total = history.front.solution().counts.steps
    fits = [history.at_step(step + 1).fits[0] for step in range(min(total, WORKED_STEPS))]
    steps = [(fit, step) for fit in fits if (step := explain(fit))]

    blocks = [*_problem(optimum, note, [step for _, step in steps]), Heading(tr("Solution"), True)]
    for count, (fit, step) in enumerate(steps, 1):
        blocks += [
            Heading(tr("Step {step:,}", step=count)),
            f"{step.why_first} {step.why_second}",
            step,
            tr("The dual objective is now {value}.", value=number(fit.certificate.dual)),
        ]
    return [*blocks, *_answer(optimum, total)]


def _problem(optimum: Solution, note: str, steps: list[PairStep]) -> list[Block]:
    plan, [fit] = optimum.plan, optimum.fits
    data, kernel = plan.data, plan.space.kernel.type
    given = dict(zip(feature_titles(data.schema), data.X.T, strict=True))
    columns = [(name, [number(x, 12) for x in values]) for name, values in given.items()]
    columns.append(("y", ["+1" if y > 0 else "−1" for y in data.y]))
    if np.ptp(fit.cost) > 0 and math.isfinite(plan.settings.C):
        columns.append(("C", _numbers(fit.cost)))
    setting = tr(
        "Train a support vector machine, f(x) = Σ αyK + b, on these points. {model}, so K = "
        "{formula}.",
        model=parameters_of(plan),
        formula=kernel.formula,
    )
    if not data.schema.is_signed:
        negative, positive = class_titles(data.schema)
        setting += " " + tr(
            "The classes are {first} and {second}.", first=positive, second=negative
        )
    pairs = "; ".join(f"{step.first.row + 1}\xa0&\xa0{step.second.row + 1}" for step in steps)
    questions = [
        tr("Mark the points on the grid. Which do you expect to be support vectors?"),
        tr(
            "From α = 0 and b = 0, take an SMO step with each of these pairs of rows in turn: "
            "{pairs}. Give E₁, E₂, η, L, H, both new alphas and b.",
            pairs=pairs,
        ),
        tr("Find the optimal α and b, and check the KKT condition of every point."),
        tr("Find w. Draw the boundary and both margins, and give the margin's width.")
        if kernel.is_linear
        else tr("Sketch the boundary and both margins."),
    ]
    return [
        Heading(tr("Worksheet: an SVM by hand"), True),
        *filter(None, note.splitlines()),
        setting,
        *_tables(columns),
        Questions([text for text in questions if steps or text is not questions[1]]),
        _picture(optimum, is_blank=True),
    ]


def _answer(optimum: Solution, steps: int) -> list[Block]:
    [fit] = optimum.fits
    rows = ", ".join(str(row + 1) for row in fit.support)
    return [
        Heading(tr("The optimum")),
        trn("The run ends after {count:,} step.", "The run ends after {count:,} steps.", steps)
        + " "
        + tr("The support vectors are the rows {rows}.", rows=rows),
        *_tables([("α", _numbers(fit.alpha)), ("y·f", _numbers(fit.margins))]),
        _function(fit),
        _picture(optimum, is_blank=False),
    ]


def _function(fit: Fit) -> str:
    machine = fit.machine
    b = number(without_dust(machine.b, 1e3))
    if not machine.is_linear:
        return f"b = {b}"
    w, width = (
        ", ".join(_numbers(machine.w)),
        2 / np.hypot(*machine.w) if fit.has_boundary else math.inf,
    )
    return f"w = ({w}),  b = {b},  2/‖w‖ = {number(width)}"


def _numbers(values: Floats) -> list[str]:
    return [number(without_dust(value, 1e3 * np.abs(values).max())) for value in values]


def _tables(columns: list[tuple[str, list[str]]]) -> list[Table]:
    """With the points side by side, as many as fit."""
    count, longest = len(columns[0][1]), max(len(cell) for _, cells in columns for cell in cells)
    lines = [(tr("row"), [str(row + 1) for row in range(count)]), *columns]
    width = min(_COLUMNS, 80 // (longest + 2))
    return [
        Table([[name[:16], *cells[start : start + width]] for name, cells in lines])
        for start in range(0, count, width)
    ]


def _picture(optimum: Solution, is_blank: bool) -> Picture:
    points = Points.of(optimum.plan.data)
    scene = Scene(points, hidden=HIDDEN_AT_FIRST - {"grid", "rows"} | {"field"})
    X, room = scene.places, 0.25 * np.ptp(scene.places, axis=0)
    bounds = bounds_around(np.vstack([X - room, X + room]))
    page = Page(*_PICTURE_SIZE, bounds, scene.usual_window["equal_scales"], LIGHT, not is_blank)
    if is_blank:
        return plot_view(replace(scene, hidden=scene.hidden | {"points", "rows"}), page)
    frame = build_frame(Subject(optimum, points), page.viewport)
    return plot_view(replace(scene, frame=frame), page)
