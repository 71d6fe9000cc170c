"""The pictures that `--plot` writes. Call `start_painting` before importing this."""

from pathlib import Path

from PySide6.QtCore import QSizeF

from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.viewport import bounds_around, wants_equal_scales
from smo_gui.svm.fit import Fit
from smo_gui.svm.tuning import TuningMap
from smo_gui.ui.drawing import export
from smo_gui.ui.drawing.figure import Page
from smo_gui.ui.drawing.heat_map import paint_tuning_map
from smo_gui.ui.drawing.scene import Scene
from smo_gui.ui.drawing.style import LIGHT

Pixels = tuple[int, int]
_DEFAULT_PIXELS = (1600, 1200)
_LAYOUT = QSizeF(800, 600)


def write_plot(
    path: Path, points: Points, fit: Fit, rule: str, pixels: Pixels | None, progress: Progress
) -> None:
    animated = path.suffix.lower() == ".gif"
    size, ratio = export.layout_for(
        pixels or ((800, 600) if animated else _DEFAULT_PIXELS), _LAYOUT
    )
    page = Page(size, bounds_around(points.all.X), wants_equal_scales(points.all.X), LIGHT, True)
    if animated:
        export.write_animation(
            path, points, fit.problem.with_settings(solver=rule), page, ratio, progress
        )
    else:
        scene = Scene(points, build_frame(Subject(fit, points.test), page.viewport))
        export.write_picture(path, export.figure_painter(scene, page, ratio), size, ratio)


def write_tuning_map(path: Path, tuning: TuningMap, caption: str, pixels: Pixels | None) -> None:
    size, ratio = export.layout_for(pixels or _DEFAULT_PIXELS, _LAYOUT * 0.8)
    export.write_picture(
        path,
        lambda painter: paint_tuning_map(painter, tuning, size, LIGHT, None, caption),
        size,
        ratio,
    )
