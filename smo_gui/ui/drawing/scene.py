"""What the plot shows, and the painting of its inside: the field, the lines and the marks."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.points import Points
from smo_gui.picture.frame import FIELD_RANGE, Frame
from smo_gui.picture.viewport import Viewport
from smo_gui.ui.drawing.lines import STROKES, draw_lines
from smo_gui.ui.drawing.marks import RING_WEIGHTS, Mark, draw_marks, mark_radius
from smo_gui.ui.drawing.style import NEGATIVE, POSITIVE, Style

_GREYED = 0.3
_CROWD = 600  # beyond this many, rings and crosses fade
_THRONG = 30_000  # beyond this, marks that would hide each other are drawn once


@dataclass(frozen=True, eq=False)
class Scene:
    points: Points
    frame: Frame | None = None
    greyed: bool = False  # the frame is of earlier points or settings
    selection: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    violators: Floats | None = None  # places to mark

    def looks_like(self, other: "Scene") -> bool:
        same_marks = self.selection is other.selection and (self.violators is None) == (
            other.violators is None
        )
        return (
            self.points is other.points
            and self.frame is other.frame
            and self.greyed == other.greyed
            and same_marks
        )


@lru_cache(maxsize=4)
def shade_colours(style: Style) -> list[int]:
    """Nearly clear between the margins, and deeper beyond them."""
    f = (np.arange(256) - 127.5) * FIELD_RANGE / 128
    depth = np.interp(np.abs(f), [0, 0.9, 1.1, FIELD_RANGE], [0.13, 0.24, 0.56, 1.0])
    paper, negative, positive = (
        np.array(list(bytes.fromhex(name[1:]))) for name in (style.paper, NEGATIVE, POSITIVE)
    )
    hues = np.where(f[:, None] > 0, positive, negative)
    colours = np.rint(paper + (hues - paper) * depth[:, None] * style.field_strength).astype(int)
    return [QColor(*colour).rgb() for colour in colours.tolist()]


def _paint_field(painter: QPainter, frame: Frame, viewport: Viewport, style: Style) -> None:
    left, right, bottom, top = frame.viewport.bounds
    (x1, y1), (x2, y2) = viewport.to_pixels(np.array([[left, top], [right, bottom]]))
    if not x2 - x1 < 50 * viewport.width:  # an old frame under a far deeper zoom
        return
    rows, columns = frame.shades.shape
    image = QImage(frame.shades.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(shade_colours(style))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(
        QRectF(x1, y1, x2 - x1, y2 - y1), image.convertToFormat(QImage.Format.Format_RGB32)
    )


def _paint_pair(painter: QPainter, pixels: Floats, radius: float, style: Style) -> None:
    painter.setFont(style.font(12, bold=True))
    size, offset = 9 * style.zoom, (radius + 11) * style.zoom
    painter.setPen(style.pen(style.other, 1.6))
    for letter, (x, y) in zip("AB", pixels.tolist(), strict=True):
        centre = QPointF(x + (offset if letter == "B" else -offset), y - offset)
        painter.setPen(style.pen(style.other, 1.6))
        painter.drawLine(QPointF(x, y), centre)
        painter.setBrush(QColor(style.other))
        painter.drawEllipse(centre, size, size)
        painter.setPen(QColor(style.paper))
        box = QRectF(centre.x() - size, centre.y() - size, 2 * size, 2 * size)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter)


def _paint_lines(
    painter: QPainter, frame: Frame, viewport: Viewport, style: Style, halo: bool
) -> None:
    named = {**frame.ghosts, "margins": frame.margins, "boundary": frame.boundary}
    for name, lines in named.items():
        pixels, stroke = [viewport.to_pixels(line) for line in lines], STROKES[name]
        if halo and name == "boundary":
            draw_lines(painter, pixels, stroke._replace(colour="paper", width=4.5), style)
        draw_lines(painter, pixels, stroke, style)


def _paint_marks(painter: QPainter, scene: Scene, viewport: Viewport, style: Style) -> None:
    points, frame, radius = scene.points, scene.frame, mark_radius(len(scene.points))

    def marks(X: Floats, shapes: Indices | int, fade: bool = True) -> None:
        pixels, shapes = viewport.to_pixels(X), np.broadcast_to(shapes, len(X))
        rows = np.flatnonzero(viewport.shows(pixels, 12 * style.zoom))
        if len(rows) > _THRONG:
            cells = (pixels[rows] / 2).astype(np.int64) @ [1 << 24, 1 << 6] + shapes[rows]
            rows = rows[np.sort(np.unique(cells, return_index=True)[1])]
        # Thousands of rings or crosses would merge into a black blot.
        painter.setOpacity(min(_CROWD / (len(rows) or 1), 1) ** 0.7 if fade else 1)
        draw_marks(painter, pixels[rows], shapes[rows], radius, style)
        painter.setOpacity(1)

    marks(points.all.X[scene.selection], Mark.SELECTED)
    marks(points.all.X, (points.all.y < 0) + 2 * points.is_test, fade=False)
    if scene.violators is not None and not scene.greyed:
        marks(scene.violators, Mark.VIOLATOR)
    if not frame or scene.greyed or not len(frame.subject.fit.support):
        return
    fit, test = frame.subject.fit, frame.subject.test
    X, alpha, at_bound = fit.problem.data.X, fit.alpha[fit.support], fit.at_bound[fit.support]
    weights = np.rint((RING_WEIGHTS - 1) * alpha / alpha.max()).astype(np.intp)
    marks(X[fit.support[at_bound]], Mark.BOUND_RING + weights[at_bound])
    marks(X[fit.misclassified], Mark.CROSS)
    if test and frame.test_scores:
        marks(test.X[frame.test_scores.wrong], Mark.CROSS)
    marks(X[fit.support[~at_bound]], Mark.FREE_RING + weights[~at_bound])
    if frame.subject.previous and fit.record is not None:
        pair = viewport.to_pixels(X[[fit.record["first"], fit.record["second"]]])
        _paint_pair(painter, pair.clip(-1e4, 1e4), radius, style)


def paint_scene(painter: QPainter, scene: Scene, viewport: Viewport, style: Style) -> None:
    """In the viewport's pixels. A frame built for an earlier viewport is moved into place."""
    frame, is_crowded = scene.frame, len(scene.points) > 2 * _CROWD
    painter.setOpacity(_GREYED if scene.greyed else 1)
    if frame:
        _paint_field(painter, frame, viewport, style)
    if frame and not is_crowded:
        _paint_lines(painter, frame, viewport, style, halo=False)
    _paint_marks(painter, scene, viewport, style)
    if frame and is_crowded:  # on top, where the points would bury them
        painter.setOpacity(_GREYED if scene.greyed else 1)
        _paint_lines(painter, frame, viewport, style, halo=True)
    painter.setOpacity(1)
