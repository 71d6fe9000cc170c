"""GIFs: a training run from α = 0 at the pace of the window, and the glide between two views."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from smo_gui.data.progress import Progress, still_at
from smo_gui.formats.files import write_atomically
from smo_gui.formats.pictures import Render
from smo_gui.language import tr
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.glide import glide
from smo_gui.picture.layers import Picture
from smo_gui.picture.looks import shading_of
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import Style
from smo_gui.picture.surfaces import MarginGrid, Surface, surface_of
from smo_gui.picture.views.plot import captioned, ends_of_glide, title_of
from smo_gui.svm.relay import Course
from smo_gui.svm.solution import Solution
from smo_gui.teach.explanation import explain
from smo_gui.teach.history import History
from smo_gui.teach.pace import Pace
from smo_gui.teach.wording import parameters_of

_FRAME_MS, _HOLD_MS = 60, 2500
_FIRST_STEPS, _STEP_MS = 5, 900  # these are shown one by one
_GLIDE_FRAMES = 30


class Shot(NamedTuple):
    picture: Callable[[], Picture]
    duration: int  # in milliseconds


def write_animation(
    path: Path,
    scene: Scene,
    course: Course,
    page: Page,
    ratio: float,
    render: Render,
    progress: Progress,
) -> None:
    history = History(course, still_at(progress, 0.0))
    while not history.is_complete:
        progress(0.3 * history.front.spent_share)
        history.record()
    final = history.front.solution()
    pair = None if course.only is None else course.plan.problems[course.only].pair
    last = Subject(final, scene.points, pair=pair, view=scene.view, cut=scene.cut)
    ending = build_frame(last, page.viewport, scene.frame)

    def picture(solution: Solution, is_step: bool = False) -> Picture:
        subject, title = last._replace(solution=solution, goal=final), scene.title
        if is_step and (fit := solution.fit_of(pair)) and (step := explain(fit)):
            subject = subject._replace(previous=step.before)
            count = tr("Step {step:,}", step=solution.counts.steps)
            title = f"{parameters_of(solution.plan) if title is None else title} · {count}"
        frame = build_frame(subject, page.viewport, ending)
        return captioned(
            replace(scene, frame=frame, greyed=False, at_fault=None, title=title), page
        )

    def at_step(step: int) -> Picture:
        return picture(history.at_step(step), is_step=step > 0)

    def at_iteration(iteration: int) -> Picture:
        return picture(history.at_iteration(iteration))

    steps = min(_FIRST_STEPS, max(final.counts.steps - 1, 0)) * (
        course.plan.settings.solver != "fast"
    )
    passed = history.at_step(steps).counts.iterations
    shown = [each for each in _iterations_shown(final.counts.iterations) if each > passed]
    shots = [
        *(Shot(partial(at_step, step), _STEP_MS) for step in range(steps + 1)),
        *(Shot(partial(at_iteration, each), _FRAME_MS * n) for each, n in Counter(shown).items()),
        Shot(partial(picture, final), _HOLD_MS),
    ]
    surface = ending.surface or surface_of(final, last.fit, MarginGrid(page.bounds, 4, 4))
    _write_gif(path, shots, surface, partial(_image, render, ratio), progress)


def write_glide(
    path: Path, scene: Scene, page: Page, ratio: float, render: Render, progress: Progress
) -> None:
    """From the Data view on that `page` to the scene's own view, or else to Margin, and back."""
    assert scene.frame is not None
    ends = []
    for view in ("data", "margin" if scene.view == "data" else scene.view):
        frame = build_frame(scene.frame.subject._replace(view=view), page.viewport, scene.frame)
        staged = replace(scene, frame=frame)
        ends.append((staged, replace(page, **staged.usual_window) if staged.projection else page))
    start, end = ends_of_glide(*ends)

    def between(share: float) -> Picture:
        return replace(glide(start, end, share), caption=title_of(scene))

    moving = [Shot(partial(between, k / _GLIDE_FRAMES), _FRAME_MS) for k in range(1, _GLIDE_FRAMES)]
    first, last = (Shot(partial(captioned, *each), _HOLD_MS) for each in ends)
    surface = ends[0][0].frame.surface  # type: ignore[union-attr]
    _write_gif(
        path,
        [first, *moving, last, *moving[::-2]],
        surface,
        partial(_image, render, ratio),
        progress,
    )


def _image(render: Render, ratio: float, picture: Picture) -> Image.Image:
    return Image.open(io.BytesIO(render(picture, ".ppm", ratio)))


def _write_gif(
    path: Path,
    shots: list[Shot],
    surface: Surface | None,
    image: Callable[[Picture], Image.Image],
    progress: Progress,
) -> None:
    longest = max(reversed(shots), key=lambda shot: shot.duration)
    samples = [shot.picture() for shot in (shots[0], shots[1], shots[len(shots) // 2], longest)]
    matching, colours = _palette(list(map(image, samples)), samples[0].page.style, surface)

    def frames() -> Iterator[Image.Image]:
        for number, shot in enumerate(shots):
            progress(0.3 + 0.7 * number / len(shots))
            indexed = image(shot.picture()).quantize(palette=matching, dither=Image.Dither.NONE)
            indexed.putpalette(colours)
            yield indexed

    buffer, later = io.BytesIO(), frames()
    durations = [shot.duration for shot in shots]
    next(later).save(
        buffer,
        "GIF",
        save_all=True,
        append_images=later,
        duration=durations,
        loop=0,
        optimize=False,
    )
    progress(1.0)
    write_atomically(path, buffer.getvalue())


def _iterations_shown(total: int) -> list[int]:
    """One for each frame's time."""
    pace, shown, position = Pace(total), [], 0.0
    while position < total:
        shown.append(int(position))
        position = pace.advanced(position, _FRAME_MS / 1000)
    return shown


def _palette(
    samples: list[Image.Image], style: Style, surface: Surface | None
) -> tuple[Image.Image, bytes]:
    """The one to match by, and the one to show. All frames share them, so that none flickers."""
    sheet = Image.new("RGB", (samples[0].width, len(samples) * samples[0].height))
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * sample.height))
    marks = bytes(sheet.quantize(126, Image.Quantize.MAXCOVERAGE).getpalette() or [])
    shading = shading_of(style, surface.scheme, surface.classes) if surface else shading_of(style)
    paper = bytes.fromhex(style.paper[1:])
    field = b"".join(shading[start : start + 3] for start in range(0, len(shading), 6))
    matching = Image.new("P", (1, 1))
    # Pillow matches colours by their top six bits: match the paper by those, but show it whole.
    matching.putpalette(bytes(channel & ~3 for channel in paper) + field + marks)
    return matching, paper + field + marks
