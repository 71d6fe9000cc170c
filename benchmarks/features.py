"""Every feature, through each interface that has it, at 100 and 20,000 points."""

import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

import smo_gui
from benchmarks.desk import run_until, until_painted, window_on
from benchmarks.measure import ms, row
from benchmarks.shapes import clinic, sample
from benchmarks.timing import timed
from smo_gui.app.state import SessionState
from smo_gui.data.dataset import Dataset
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.relay import Course
from smo_gui.svm.run import Run
from smo_gui.svm.settings import Settings
from smo_gui.teach.history import History

COUNTS = (100, 20_000)


def write_trace(data, settings, path):
    """Up to 5,000 steps of a correct SMO, as a student's program prints them."""
    run, lines = Run(Problem.of(data, settings.changed(solver="second-order"))), []
    while run.is_running and len(lines) < 5000:
        run.advance(until_step=len(lines) + 1)
        if step := run.is_running and run.fit().record:
            alphas = (f"{abs(step[name]):.12g}" for name in ("new1", "new2"))
            lines.append(" ".join([str(step["first"]), str(step["second"]), *alphas]))
    path.write_text("\n".join(lines))


def in_the_window(user, folder):
    def timing(act):
        return until_painted(user, act)

    data, alphas = folder / "data.txt", user.session.fit.alpha
    np.savetxt(folder / "alphas.txt", alphas)
    write_trace(user.points, user.document.project.settings, folder / "trace.txt")
    np.savetxt(folder / "exercise.txt", np.column_stack([user.points.X, user.points.y])[:30])
    wide = np.column_stack([user.points.X, user.points.X**2, user.points.y])
    np.savetxt(folder / "wide.csv", wide, "%.9g", ",", header="a,b,c,d,class", comments="")
    user.dialog_steps.append(lambda dialog: bool(dialog.grab()) and False)
    yield "import preview", timing(partial(user.do, "open", folder / "wide.csv"))
    yield "open", timing(partial(user.do, "open", data))
    user.do("brush")
    yield "brush", timing(partial(user.click, (0, 0)))
    yield "undo", timing(partial(user.do, "undo"))
    yield "save project", timing(partial(user.do, "save_as", folder / "p.smo"))
    yield "open project", timing(partial(user.do, "open", folder / "p.smo"))
    exports = {"plot": "png svg pdf", "model": "json model py", "points": "csv", "run": "gif"}
    for what, kinds in exports.items():
        for kind in kinds.split():
            yield (
                f"export .{kind}",
                timing(partial(user.do, f"export_{what}", folder / f"out.{kind}")),
            )
    yield "copy plot", timing(partial(user.do, "copy"))
    table = user.tab("points").table
    yield (
        "sort the table",
        timing(partial(table.sortByColumn, 3, table.horizontalHeader().sortIndicatorOrder())),
    )
    user.files.append(folder / "trace.txt")
    yield "check a trace", timing(user.tab("check").open_button.click)
    assert user.tab("check").review
    user.files.append(folder / "alphas.txt")
    user.choose(user.tab("check").kind, "alphas")
    yield "check", timing(user.tab("check").open_button.click)
    yield "race", timing(user.tab("race").start_button.click)
    yield "tune", timing(user.tab("tune").start_button.click)
    user.tab("step")
    user.do("forward")
    run_until(lambda: user.session.state.moment and user.session.state.moment.is_complete)
    user.settle()
    steps = np.random.default_rng(0).integers(user.session.state.moment.steps, size=20).tolist()
    seek = partial(user.session.do, SessionState.seek)
    yield "seek, slowest of 20", max(timing(partial(seek, step)) for step in steps)


def on_the_command_line(folder, sigma):
    def timing(line):
        command = [sys.executable, "-m", "smo_gui", *line.replace("@", f"{folder}/").split()]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]

    yield "--help", timing("--help")
    yield "train", timing("train @data.txt")
    for option, kind in [
        *(("model", k) for k in ("json", "model", "py")),
        *(("plot", k) for k in ("png", "svg", "pdf", "gif")),
    ]:
        yield f"train, with .{kind}", timing(f"train @data.txt --{option} @out.{kind}")
    yield "predict", timing("predict @out.json @data.txt")
    settings = f"--kernel rbf -C 1 --sigma {sigma}"
    yield "check", timing(f"check @data.txt @alphas.txt {settings}")
    yield "check a trace", timing(f"check @data.txt @trace.txt --trace {settings}")
    for kind in ("pdf", "tex"):  # of the most points that one may have
        yield f"worksheet .{kind}", timing(f"train @exercise.txt --worksheet @sheet.{kind}")
    yield "tune", timing("tune @data.txt")


def through_the_api(data, folder):
    seconds, model = timed(lambda: smo_gui.train(data.X, data.y))
    yield "train", seconds
    yield "predict", timed(lambda: model.predict(data.X))[0]
    yield "save .json", timed(lambda: model.save(folder / "api.json"))[0]
    yield "load_model", timed(lambda: smo_gui.load_model(folder / "api.json"))[0]


def long_history():
    course = Course(Plan.of(Dataset(*sample(clinic, 2000)), Settings("linear", 10, solver="platt")))
    History(course).record()
    tracemalloc.start()
    history = History(course)
    while not history.is_complete:
        history.record()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    total = history.front.counts.steps
    steps = np.random.default_rng(0).integers(total, size=100).tolist()
    slowest = max(timed(partial(history.at_step, step), budget=1e-9)[0] for step in steps)
    print(
        f"\nA run of {total:,} steps on 2,000 points holds {held / 1e6:.1f} MB; the slowest "
        f"of 100 seeks takes {ms(slowest)} ms."
    )


def run():
    table = {}
    for count in COUNTS:
        with window_on(count) as (user, folder):
            data, sigma = user.points, user.document.project.settings.sigma
            for name, (seconds, stall) in in_the_window(user, folder):
                table.setdefault(("window", name), []).append(f"{ms(seconds)} ({ms(stall)})")
            for interface, times in (
                ("command line", on_the_command_line(folder, sigma)),
                ("API", through_the_api(data, folder)),
            ):
                for name, seconds in times:
                    table.setdefault((interface, name), []).append(ms(seconds))
            QApplication.clipboard().clear()
    row(
        "Interface", "Feature", *(f"{count:,} points, ms (stall)" for count in COUNTS), heading=True
    )
    for names, cells in table.items():
        row(*names, *cells)
    long_history()
