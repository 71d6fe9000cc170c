"""Wide tables in the real window: the Margin view's frame rate, stalls, stopping and memory."""

import resource
import time

import numpy as np

from benchmarks.desk import run_until, until_painted, window_on
from benchmarks.measure import ms, row
from benchmarks.window import drag, slider_path
from smo_gui.app.state import SessionState


def write_table(path, count, width):
    """Two overlapping classes, from a few hidden factors."""
    rng = np.random.default_rng(count)
    hidden = rng.normal(size=(count, 6))
    X = hidden @ rng.normal(size=(6, width)) + rng.normal(size=(count, width))
    y = hidden[:, 0] * hidden[:, 1] + hidden[:, 2] + rng.normal(size=count) / 2 > 0
    names = ",".join([*(f"x{k}" for k in range(width)), "label"])
    np.savetxt(path, np.column_stack([X, y]), "%.5g", ",", header=names, comments="")


def measures(user, path, count):
    def timing(act):
        return "{} ({})".format(*map(ms, until_painted(user, act)))

    def stopping(begin):
        begin()
        began = time.perf_counter()
        run_until(lambda: time.perf_counter() - began > 0.3)
        return timing(lambda: user.session.do(SessionState.stop))

    yield "open, to the first picture, ms (stall)", timing(lambda: user.do("open", path))
    run_until(lambda: not user.canvas.is_gliding)
    user.window.model_panel.refresh()
    slider = user.window.model_panel.dials["C"].slider
    moves = drag(user, slider, slider_path(slider)[: 60 if count < 5000 else 6])
    yield "C slider, frames a second", f"{1 / moves[:, 0].mean():.3g}"
    yield "to the slice", timing(lambda: user.do("view_data"))
    yield "to the Margin view", timing(lambda: user.do("view_margin"))
    yield "cross-validate and rank", timing(user.tab("result").appraisal.start)
    yield "Stop, in Train", stopping(lambda: user.do("play"))
    yield "Stop, in a refit", stopping(lambda: user.document.change_settings("", C=100.0))
    yield "peak memory, MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def run():
    columns = {}
    for count, width in ((2000, 30), (20_000, 100)):
        with window_on(200) as (user, folder):
            write_table(path := folder / "table.csv", count, width)
            columns[f"{count:,} × {width}"] = dict(measures(user, path, count))
    row("", *columns, heading=True)
    for name in next(iter(columns.values())):
        row(name, *(column[name] for column in columns.values()))
