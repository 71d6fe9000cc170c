"""A training run from α = 0 as a GIF, at the pace of the window."""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image

from smo_gui.data.progress import Progress
from smo_gui.formats.files import write_atomically
from smo_gui.formats.pictures import Render
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.picture.looks import shading_of
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import Style
from smo_gui.picture.surfaces import MarginGrid, Surface, surface_of
from smo_gui.picture.views.plot import captioned
from smo_gui.svm.relay import Course
from smo_gui.teach.history import History
from smo_gui.teach.pace import Pace

_FRAME_MS, _HOLD_MS = 60, 2500


def write_animation(
    path: Path,
    scene: Scene,
    course: Course,
    page: Page,
    ratio: float,
    render: Render,
    progress: Progress,
) -> None:
    history = History(course, lambda _: progress(0.0))
    while not history.is_complete:
        progress(0.3 * history.front.spent_share)
        history.record()
    final = history.front.solution()
    shown = _iterations_shown(final.counts.iterations)
    iterations = sorted({*shown, final.counts.iterations})

    pair = None if course.only is None else course.plan.problems[course.only].pair

    view = "margin" if scene.projection else "data"
    last = Subject(final, scene.points, pair=pair, view=view, cut=scene.cut)
    ending = build_frame(last, page.viewport, scene.frame)

    def picture(iteration: int) -> Image.Image:
        solution = history.at_iteration(iteration)
        subject = last._replace(solution=solution, goal=final)
        frame = build_frame(subject, page.viewport, ending)
        moment = replace(scene, frame=frame, greyed=False, at_fault=None)
        return Image.open(io.BytesIO(render(captioned(moment, page), ".ppm", ratio)))

    samples = [picture(iterations[len(iterations) // 2]), picture(iterations[-1])]
    surface = ending.surface or surface_of(final, last.fit, MarginGrid(page.bounds, 4, 4))
    matching, colours = _palette(samples, page.style, surface)

    def frames() -> Iterator[Image.Image]:
        for number, iteration in enumerate(iterations):
            progress(0.3 + 0.7 * number / len(iterations))
            indexed = picture(iteration).quantize(palette=matching, dither=Image.Dither.NONE)
            indexed.putpalette(colours)
            yield indexed

    durations = [_FRAME_MS * shown.count(iteration) or _HOLD_MS for iteration in iterations]
    buffer, later = io.BytesIO(), frames()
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
