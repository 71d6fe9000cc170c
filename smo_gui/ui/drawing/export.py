"""The same painting, sent to PNG, SVG, PDF or an animated GIF."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress, no_progress
from smo_gui.formats.files import write_atomically
from smo_gui.picture.frame import Subject, build_frame
from smo_gui.svm.fit import Status
from smo_gui.svm.problem import Problem
from smo_gui.teach.history import History
from smo_gui.teach.pace import Pace
from smo_gui.teach.wording import caption_of
from smo_gui.ui.drawing.figure import Page, paint_figure
from smo_gui.ui.drawing.scene import Scene, shade_colours

_GIF_FRAME_MS, _GIF_HOLD_MS = 60, 2500
_PIXELS_PER_INCH = 96

Paint = Callable[[QPainter], None]


def layout_for(pixels: tuple[int, int], like: QSizeF) -> tuple[QSizeF, float]:
    """A size to lay out in, and its pixels per unit, so that marks and text look as in `like`."""
    ratio = min(pixels[0] / like.width(), pixels[1] / like.height())
    return QSizeF(*pixels) / ratio, ratio


def render_image(paint: Paint, size: QSizeF, ratio: float) -> QImage:
    """`ratio` is the image's pixels for each unit of `size`."""
    image = QImage((size * ratio).toSize(), QImage.Format.Format_RGB32)
    if image.isNull():
        raise InputError("There is not enough memory for a picture of that size.")
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        paint(painter)
    dots_per_metre = round(ratio * _PIXELS_PER_INCH / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def write_picture(
    path: Path, paint: Paint, size: QSizeF, ratio: float, progress: Progress = no_progress
) -> None:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first version that can clip
        svg.setOutputDevice(buffer)
        svg.setResolution(_PIXELS_PER_INCH)
        svg.setSize(size.toSize())
        svg.setViewBox(QRectF(QPointF(), size))
        svg.setTitle("SMO Visualiser")
        svg.setDescription("")
        with QPainter(svg) as painter:
            paint(painter)
    elif path.suffix.lower() == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setCreator("SMO Visualiser")
        pdf.setResolution(_PIXELS_PER_INCH)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(size / _PIXELS_PER_INCH, QPageSize.Unit.Inch, "", exactly))
        pdf.setPageMargins(QMarginsF())
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            paint(painter)
    else:
        render_image(paint, size, ratio).save(buffer, "PNG", 60)  # type: ignore[call-overload]
    progress(1.0)
    content = bytes(buffer.data().data())
    if path.suffix.lower() == ".svg":  # for readers who lack this machine's font
        content = re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, sans-serif"', content)
    write_atomically(path, content)


def figure_painter(scene: Scene, page: Page, ratio: float) -> Paint:
    """Paints the scene with a caption, its frame rebuilt for the page."""
    caption = ""
    if scene.frame:
        frame = build_frame(scene.frame.subject, page.viewport, scene.frame, detail=ratio / 2)
        scene, caption = (
            replace(scene, frame=frame),
            caption_of(frame.subject.fit, frame.test_scores),
        )
    return lambda painter: paint_figure(painter, scene, page, caption)


def write_animation(
    path: Path,
    points: Points,
    problem: Problem,
    page: Page,
    ratio: float,
    progress: Progress = no_progress,
) -> None:
    """The training run from α = 0, at the pace of the window."""
    from PIL import Image

    history = History(problem, progress=lambda _: progress(0.0))
    while not history.is_complete:
        progress(0.3 * history.front.spent_share)
        history.record()
    final = history.front.fit()
    pace, shown, position = Pace(final.counts.iterations), [], 0.0
    while position < final.counts.iterations:
        shown.append(int(position))
        position = pace.advanced(position, _GIF_FRAME_MS / 1000)
    iterations = sorted({*shown, final.counts.iterations})

    def picture(iteration: int) -> Image.Image:
        fit = history.at_iteration(iteration)
        ghost = final.machine if fit.status is Status.RUNNING and final.has_boundary else None
        frame = build_frame(Subject(fit, points.test, ghost), page.viewport)
        image = render_image(
            lambda painter: paint_figure(
                painter, Scene(points, frame), page, caption_of(fit, frame.test_scores)
            ),
            page.size,
            ratio,
        ).convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits()))
        return pixels.convert("RGB")

    # One palette for all frames keeps colours from flickering.
    samples = [picture(iterations[len(iterations) // 2]), picture(iterations[-1])]
    sheet = Image.new("RGB", (samples[0].width, 2 * samples[0].height))
    for number, sample in enumerate(samples):
        sheet.paste(sample, (0, number * sample.height))
    marks = sheet.quantize(126, Image.Quantize.MAXCOVERAGE).getpalette() or []
    field = b"".join(rgb.to_bytes(4)[1:] for rgb in shade_colours(page.style)[::2])
    palette = Image.new("P", (1, 1))
    # Pillow matches colours by their top six bits: match the paper by those, but show it whole.
    paper = bytes.fromhex(page.style.paper[1:])
    palette.putpalette(bytes(channel & ~3 for channel in paper) + field + bytes(marks))

    def frames() -> Iterator[Image.Image]:
        for number, iteration in enumerate(iterations):
            progress(0.3 + 0.7 * number / len(iterations))
            indexed = picture(iteration).quantize(palette=palette, dither=Image.Dither.NONE)
            indexed.putpalette(paper + field + bytes(marks))
            yield indexed

    durations = [_GIF_FRAME_MS * shown.count(iteration) or _GIF_HOLD_MS for iteration in iterations]
    buffer, pictures = io.BytesIO(), frames()
    next(pictures).save(
        buffer,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=durations,
        loop=0,
        optimize=False,
    )
    progress(1.0)
    write_atomically(path, buffer.getvalue())
