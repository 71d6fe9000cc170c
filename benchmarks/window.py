"""Dragging in the real window, beside SVC + DecisionBoundaryDisplay + matplotlib."""

import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.svm import SVC

from benchmarks.desk import run_until, until_painted, window_on
from benchmarks.measure import ms, row
from benchmarks.timing import timed
from smo_gui.app.state import SessionState
from smo_gui.data.generators import Example
from smo_gui.teach.wording import SYMBOLS
from tests.ui.user import LEFT, PLAIN

MOVES = 60


def peer_frame(X, y):
    figure = Figure(figsize=(7.4, 6.1))
    axes, machine = (
        figure.add_subplot(),
        SVC(gamma=1 / X.var(axis=0).sum(), cache_size=1000).fit(X, y),
    )
    display = DecisionBoundaryDisplay.from_estimator(
        machine, X, ax=axes, grid_resolution=400, response_method="decision_function"
    )
    axes.contour(display.xx0, display.xx1, display.response, levels=[-1, 0, 1])
    axes.scatter(*X.T, c=y)
    FigureCanvasAgg(figure).draw()


def drag(user, widget, path):
    """Each move waits for its own painted frame, so nothing is skipped."""
    QTest.mousePress(widget, LEFT, PLAIN, path[0])
    moves = [
        until_painted(user, lambda place=place: QTest.mouseMove(widget, place))
        for place in path[1:]
    ]
    QTest.mouseRelease(widget, LEFT, PLAIN, path[-1])
    user.settle()
    return np.array(moves[1:])


def slider_path(slider):
    share = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
    handle = QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2)
    return [handle + QPoint(abs((k + 15) % 60 - 30) - 15, 0) for k in range(MOVES + 1)]


def gestures(user):
    solution, model = user.session.solution, user.window.model_panel
    free = solution.support[~solution.at_bound[solution.support]]
    start = user.place(user.document.points.kept.X[free[0]])
    circle = [
        start + QPoint(round(70 * np.sin(t)), round(70 * np.cos(t)) - 70)
        for t in np.arange(MOVES) / 10
    ]
    yield "point", drag(user, user.canvas, circle)
    for dial in (solution.plan.task.dials[-1], "sigma"):
        name, slider = SYMBOLS[dial], model.dials[dial].slider
        model.refresh()
        yield name, drag(user, slider, slider_path(slider))
    yield (
        "pan",
        np.array(
            [until_painted(user, lambda: user.canvas.pan(QPoint(1, 1))) for _ in range(MOVES)]
        ),
    )


def training_run(user):
    """The longest stall while Train plays, and the time for Stop to act."""
    until_painted(user, lambda: user.do("forward"))  # builds the timeline
    user.session.do(SessionState.train)
    began = time.perf_counter()
    _, stall = run_until(lambda: time.perf_counter() - began > 1.5)
    return stall, until_painted(user, lambda: user.session.do(SessionState.stop))[0]


def other_tasks():
    row("1,000 points", "Drag", "Frames a second", "Slowest, ms", heading=True)
    for shape, probability in (
        ("clusters", False),
        ("clusters", True),
        ("wave", False),
        ("cloud", False),
    ):
        with window_on(200) as (user, _):
            user.window.work.opening.example(Example(shape, 1000))
            user.document.change_settings("", probability=probability)
            user.settle()
            for name, moves in gestures(user):
                title = f"{shape}{', with probabilities' * probability}"
                row(title, name, f"{1 / moves[:, 0].mean():.0f}", ms(moves[:, 0].max()))
    print()


def lift():
    row("The Lift view, 2,000 points", "Frames a second", heading=True)
    with window_on(2000) as (user, _):
        until_painted(user, lambda: user.do("view_lift"))
        run_until(lambda: not user.canvas.is_gliding)
        slider = user.window.model_panel.dials["C"].slider
        turn = [QPoint(100 + 7 * k, 300) for k in range(MOVES)]
        for name, moves in (
            ("turn", drag(user, user.canvas, turn)),
            ("C", drag(user, slider, slider_path(slider))),
        ):
            row(name, f"{1 / moves[:, 0].mean():.0f}")
    print()


def run():
    lift()
    other_tasks()
    row(
        "Points",
        "Drag",
        "Frames a second",
        "Median, ms",
        "Slowest, ms",
        "Longest stall, ms",
        "Peer's frame, ms",
        heading=True,
    )
    runs = {}
    for count in (200, 2000, 20_000, 100_000):
        with window_on(count) as (user, _):
            peer = (
                ms(timed(lambda: peer_frame(user.points.X, user.points.y))[0])
                if count <= 20_000
                else ""
            )
            for name, moves in gestures(user):
                times, stalls = moves.T
                row(
                    f"{count:,}",
                    name,
                    f"{1 / times.mean():.0f}",
                    ms(np.median(times)),
                    ms(times.max()),
                    ms(stalls.max()),
                    peer,
                )
            runs[count] = training_run(user)
    print()
    row("Points", "Longest stall in Train, ms", "Stop to painted frame, ms", heading=True)
    for count, times in runs.items():
        row(f"{count:,}", *map(ms, times))
