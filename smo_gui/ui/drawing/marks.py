"""The marks on the plot: points, rings and crosses.

Each shape is drawn by one function. Vector formats call it for every mark. Raster images call it
once for each shape, into an atlas, and then stamp copies: that is fifty times faster.
"""

import math
from enum import IntEnum
from functools import lru_cache

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPixmap

from smo_gui.data.dataset import Floats, Indices
from smo_gui.ui.drawing.style import NEGATIVE, POSITIVE, Style, faded

RING_WEIGHTS = 4


class Mark(IntEnum):
    POSITIVE = 0
    NEGATIVE = 1
    TEST_POSITIVE = 2
    TEST_NEGATIVE = 3
    CROSS = 4
    VIOLATOR = 5
    SELECTED = 6
    BOUND_RING = 7  # and the next few numbers, for heavier rings
    FREE_RING = 7 + RING_WEIGHTS


_SHAPES = Mark.FREE_RING + RING_WEIGHTS


def mark_radius(count: int) -> float:
    """Smaller in a crowd."""
    sizes = ((300, 4.6), (1000, 3.7), (4000, 2.8), (30_000, 1.9))
    return next((radius for most, radius in sizes if count <= most), 1.3)


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def _ring_radius(shape: int, radius: float) -> float:
    return 1.45 * radius + (2.4 if shape >= Mark.FREE_RING else 0.5 * radius)


def _reach(shape: int, radius: float) -> float:
    if shape <= Mark.CROSS:
        return 1.4 * radius + 1
    return radius * 1.6 + 6 if shape < Mark.BOUND_RING else _ring_radius(shape, radius) + 1.6


def _choose_tools(painter: QPainter, shape: int, radius: float, style: Style) -> None:
    thin = min(radius / 4.6, 1) ** 0.7
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if shape <= Mark.NEGATIVE:
        painter.setPen(style.pen(style.point_outlines[shape], 0.9 * thin**2))
        painter.setBrush(QColor((POSITIVE, NEGATIVE)[shape]))
    elif shape <= Mark.TEST_NEGATIVE:
        painter.setPen(style.pen((style.accent, NEGATIVE)[shape % 2], 1.5 * thin))
        painter.setBrush(QColor(style.paper))
    elif shape == Mark.CROSS:
        painter.setPen(style.pen(style.ink, 1.5 * thin**1.5))
    elif shape == Mark.VIOLATOR:
        painter.setPen(style.pen(style.alert, 1.4 * thin))
    elif shape == Mark.SELECTED:
        painter.setPen(style.pen(style.good, 1.6))
        painter.setBrush(faded(style.good, 0.2))
    elif shape >= Mark.FREE_RING:
        painter.setPen(style.pen(style.ink, (1.4 + 0.4 * (shape - Mark.FREE_RING)) * thin**0.5))
    else:
        width = (1.0 + 0.2 * (shape - Mark.BOUND_RING)) * thin
        pen = style.pen(faded(style.ink, 0.8 * thin), width)
        dash = math.pi * _ring_radius(shape, radius) / width / 4  # eight dashes around the ring
        pen.setDashPattern([0.6 * dash, 0.4 * dash])
        painter.setPen(pen)


def _trace(painter: QPainter, shape: int, x: float, y: float, radius: float, zoom: float) -> None:
    r = radius * zoom
    if shape in (Mark.NEGATIVE, Mark.TEST_NEGATIVE):
        corners = ((0, -1.3), (1.13, 0.72), (-1.13, 0.72))
        painter.drawPolygon([QPointF(x + r * dx, y + r * dy) for dx, dy in corners])
    elif shape == Mark.CROSS:
        r *= 1.25  # the arms reach out from under the point
        painter.drawLines([QLineF(x - r, y - side, x + r, y + side) for side in (r, -r)])
    elif shape == Mark.VIOLATOR:
        half = 1.6 * r + 2 * zoom
        painter.drawRect(QRectF(x - half, y - half, 2 * half, 2 * half))
    else:
        if shape == Mark.SELECTED:
            r = 1.6 * r + 4.5 * zoom
        elif shape >= Mark.BOUND_RING:
            r = _ring_radius(shape, radius) * zoom
        painter.drawEllipse(QPointF(x, y), r, r)


@lru_cache(maxsize=16)
def _atlas(radius: float, style: Style, ratio: float) -> tuple[QImage, Floats, Floats]:
    """Every shape side by side, with each one's left edge and size in device pixels."""
    sizes = np.array(
        [2.0 * math.ceil(_reach(s, radius) * style.zoom * ratio) for s in range(_SHAPES)]
    )
    lefts = np.cumsum(sizes) - sizes
    image = QImage(int(sizes.sum()), int(sizes.max()), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for shape, (left, size) in enumerate(zip(lefts / ratio, sizes / ratio, strict=True)):
            _choose_tools(painter, shape, radius, style)
            _trace(painter, shape, left + size / 2, size / 2, radius, style.zoom)
    return image, lefts, sizes


def draw_marks(
    painter: QPainter, pixels: Floats, shapes: Indices, radius: float, style: Style
) -> None:
    if not len(shapes):
        return
    painter.save()
    if is_raster(painter):
        _stamp(painter, pixels, shapes, radius, style)
    else:
        last = None
        for (x, y), shape in zip(pixels.tolist(), shapes.tolist(), strict=True):
            if shape != last:
                _choose_tools(painter, last := shape, radius, style)
            _trace(painter, shape, x, y, radius, style.zoom)
    painter.restore()


def _stamp(painter: QPainter, pixels: Floats, shapes: Indices, radius: float, style: Style) -> None:
    to_device = painter.deviceTransform()
    ratio = to_device.m11()
    atlas, lefts, sizes = _atlas(radius, style, ratio)
    painter.scale(1 / ratio, 1 / ratio)
    painter.setRenderHints(painter.renderHints(), False)  # whole pixels need no smoothing
    # A row has the memory layout of QPainter.PixmapFragment: x, y, source left, top, width,
    # height, scale x, scale y, rotation, opacity.
    fragments = np.zeros((len(shapes), 10))
    fragments[:, :2] = np.rint(pixels * ratio)
    fragments[:, 2], fragments[:, 4:6] = lefts[shapes], sizes[shapes, None]
    fragments[:, 6:] = 1, 1, 0, 1
    first = shiboken6.wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(shapes), QPixmap.fromImage(atlas))  # type: ignore[arg-type]
