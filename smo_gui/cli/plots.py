"""The pictures that `--plot` writes. Call `start_painting` before importing this."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from smo_gui.app.viewing import Slicer, usual_view
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.data.words import one_line
from smo_gui.formats.animation import write_animation
from smo_gui.formats.files import write_atomically
from smo_gui.formats.pictures import ANIMATION_FORMATS, layout_for
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import LIGHT
from smo_gui.picture.viewport import Bounds
from smo_gui.picture.views.plot import captioned
from smo_gui.picture.views.tuning import tuning_view
from smo_gui.svm.assessment.tuning import TuningMap
from smo_gui.svm.relay import Course
from smo_gui.svm.solution import Solution
from smo_gui.teach.wording import best_of
from smo_gui.ui.plot.render import render

Pixels = tuple[int, int]
_STILL_PIXELS, _ANIMATED_PIXELS = (1600, 1200), (800, 600)


def write_plot(
    path: Path, points: Points, solution: Solution, options: Namespace, progress: Progress
) -> None:
    extension, slicer = path.suffix.lower(), Slicer(points)
    is_animated = extension in ANIMATION_FORMATS
    pixels = options.size or (_ANIMATED_PIXELS if is_animated else _STILL_PIXELS)
    width, height, ratio = layout_for(pixels, (800, 600))
    scene = Scene(
        points,
        target=solution.plan.task.target,
        cut=slicer.cut(slicer.usual_axes),
        title=options.title and one_line(options.title),
    )
    page = Page(
        width, height, style=LIGHT, has_caption=True, **scene.usual_window, **scene.legend_needs
    )
    subject = Subject(solution, points, view=options.view or usual_view(points), cut=scene.cut)
    scene = replace(scene, frame=build_frame(subject, page.viewport, detail=ratio / 2))
    page = replace(page, **scene.usual_window)
    if is_animated:
        course = Course.to(
            solution, solution.plan.settings.changed(solver=options.solver or "platt")
        )
        return write_animation(path, scene, course, page, ratio, render, progress)
    write_atomically(path, render(captioned(scene, page), extension, ratio))


def write_tuning_map(path: Path, tuning: TuningMap, pixels: Pixels | None) -> None:
    width, height, ratio = layout_for(pixels or _STILL_PIXELS, (640, 480))
    page = Page(width, height, Bounds(0, 1, 0, 1), False, LIGHT, has_caption=True)
    picture = replace(tuning_view(tuning, page), caption=best_of(tuning))
    write_atomically(path, render(picture, path.suffix.lower(), ratio))
