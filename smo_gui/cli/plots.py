"""The pictures that `--plot` writes. Call `start_painting` before importing this."""

from dataclasses import replace
from pathlib import Path

from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.formats.animation import write_animation
from smo_gui.formats.files import write_atomically
from smo_gui.formats.pictures import ANIMATION_FORMATS, layout_for
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import LIGHT
from smo_gui.picture.viewport import Bounds, bounds_around, wants_equal_scales
from smo_gui.picture.views.data import captioned
from smo_gui.picture.views.tuning import tuning_view
from smo_gui.svm.relay import Course
from smo_gui.svm.solution import Solution
from smo_gui.svm.tuning import TuningMap
from smo_gui.teach.wording import best_of
from smo_gui.ui.plot.render import render

Pixels = tuple[int, int]
_STILL_PIXELS, _ANIMATED_PIXELS = (1600, 1200), (800, 600)


def write_plot(
    path: Path,
    points: Points,
    solution: Solution,
    rule: str,
    pixels: Pixels | None,
    progress: Progress,
) -> None:
    extension, X = path.suffix.lower(), points.kept.X
    is_animated = extension in ANIMATION_FORMATS
    width, height, ratio = layout_for(
        pixels or (_ANIMATED_PIXELS if is_animated else _STILL_PIXELS), (800, 600)
    )
    page = Page(width, height, bounds_around(X), wants_equal_scales(X), LIGHT, has_caption=True)
    scene = Scene(points, target=solution.plan.task.target)
    page = replace(page, **scene.legend_needs)
    if is_animated:
        course = Course.to(solution, solution.plan.settings.changed(solver=rule))
        return write_animation(path, scene, course, page, ratio, render, progress)
    frame = build_frame(Subject(solution, points.test), page.viewport, detail=ratio / 2)
    write_atomically(path, render(captioned(replace(scene, frame=frame), page), extension, ratio))


def write_tuning_map(path: Path, tuning: TuningMap, pixels: Pixels | None) -> None:
    width, height, ratio = layout_for(pixels or _STILL_PIXELS, (640, 480))
    page = Page(width, height, Bounds(0, 1, 0, 1), False, LIGHT, has_caption=True)
    picture = replace(tuning_view(tuning, page), caption=best_of(tuning))
    write_atomically(path, render(picture, path.suffix.lower(), ratio))
