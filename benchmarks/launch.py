"""Starting the program, and its memory. Each figure comes from a fresh process."""

import os
import subprocess
import sys
import tempfile
import time

FIRST_BOUNDARY = """
import os
from smo_gui.cli.main import main
from smo_gui.ui.plot.figure import Figure

paint, seen = Figure.paintEvent, set()

def report(self, event):
    paint(self, event)
    stage = "boundary" if "boundary" in self.layers else "window"
    if not seen or stage == "boundary":
        print(stage, flush=True)
    seen.add(stage)
    if stage == "boundary":
        os._exit(0)

Figure.paintEvent = report
main([])
"""

MEMORY = """
import resource
import numpy as np
from benchmarks.desk import until_painted, window_on

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() / 1e6

with window_on(200) as (user, _):
    marks = []
    for refit in range(10_001):
        moved = user.document.points.moved(refit % 200, np.sin([refit, 2 * refit]) * 3)
        until_painted(user, lambda: user.document.edit("Move", points=moved))
        marks += [resident()] * (refit in (1000, 10_000))
    print("After 1,000 refits: {:.0f} MB. After 10,000: {:.0f} MB.".format(*marks))

"""

LARGE = """
from PySide6.QtCore import QPoint
from benchmarks.desk import until_painted, window_on

with window_on(100_000) as (user, folder):
    opened, stall = until_painted(user, lambda: user.do("open", folder / "data.txt"))
    for _ in range(5):
        until_painted(user, lambda: user.canvas.pan(QPoint(20, 10)))
        until_painted(user, lambda: user.canvas.zoom(1.3))
    user.train()
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1e3
    print(f"100,000 points: opened and drawn in {opened:.2f} s (stall {1000 * stall:.0f} ms).")
    print(f"Peak memory, with panning, zooming and a whole Train: {peak:.0f} MB.")
"""


def launch(folder):
    environment = os.environ | {"SMO_GUI_HOME": folder, "NUMBA_CACHE_DIR": folder}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", FIRST_BOUNDARY], env=environment, stdout=subprocess.PIPE, text=True
    ) as program:
        return ", ".join(
            f"{stage.strip()} after {time.perf_counter() - start:.2f} s" for stage in program.stdout
        )


def run():
    with tempfile.TemporaryDirectory() as folder:
        print(f"First launch, which compiles: {launch(folder)}.")
        warm = "from smo_gui.ui.launch import warm_up; warm_up()"
        subprocess.run(
            [sys.executable, "-c", warm], env=os.environ | {"NUMBA_CACHE_DIR": folder}, check=True
        )
        for _ in range(3):
            print(f"Later launch: {launch(folder)}.", flush=True)
    if sys.platform == "linux":
        for program in (MEMORY, LARGE):
            subprocess.run([sys.executable, "-c", program], check=True)
