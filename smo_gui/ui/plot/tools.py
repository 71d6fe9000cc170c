"""Qt's pens, fonts and outlines for what the layers describe."""

import math
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontInfo, QPainter, QPainterPath, QPen

from smo_gui.picture.layers import Palette, Shape, Stroke, Symbol


def _around(outer: float, count: int, inner: float = 0.0) -> tuple[tuple[float, float], ...]:
    radii = [inner if inner and k % 2 else outer for k in range(count)]
    turn = 2 * math.pi / count
    return tuple((r * math.sin(k * turn), -r * math.cos(k * turn)) for k, r in enumerate(radii))


_CORNERS = {
    Shape.TRIANGLE: ((0, -1.3), (1.13, 0.72), (-1.13, 0.72)),
    Shape.SQUARE: ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    Shape.DIAMOND: ((0, -1), (1, 0), (0, 1), (-1, 0)),
    Shape.WEDGE: ((0, 1.3), (1.13, -0.72), (-1.13, -0.72)),
    Shape.PENTAGON: _around(1.12, 5),
    Shape.STAR: _around(1.3, 10, inner=0.65),
}
FARTHEST_CORNER = 1.3  # in radii


@lru_cache(maxsize=32)
def font(pixels: float, bold: bool = False) -> QFont:
    result = QFont(QFontInfo(QFont()).family())  # a real name, which an SVG can ask for
    result.setPixelSize(max(round(pixels), 1))
    result.setBold(bold)
    return result


def pen(stroke: Stroke, zoom: float = 1.0) -> QPen:
    result = QPen(QColor(stroke.colour), stroke.width * zoom)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if stroke.dashes:
        result.setDashPattern([length / stroke.width for length in stroke.dashes])
    return result


@lru_cache(maxsize=128)
def symbol_tools(symbol: Symbol, zoom: float) -> tuple[QPainterPath, QPen, QBrush]:
    """Its outline around (0, 0), and what to draw that with."""
    path, radius = QPainterPath(), symbol.radius * zoom
    if symbol.shape is Shape.CIRCLE:
        path.addEllipse(QPointF(), radius, radius)
    elif symbol.shape is Shape.CROSS:
        for side in (radius, -radius):
            path.moveTo(-radius, -side)
            path.lineTo(radius, side)
    else:
        path.addPolygon([QPointF(x, y) * radius for x, y in _CORNERS[symbol.shape]])
        path.closeSubpath()
    eighth = math.pi * symbol.radius / 4  # of the way around a ring
    dashes = (0.6 * eighth, 0.4 * eighth) if symbol.is_dashed else None
    brush = QBrush(QColor(symbol.fill)) if symbol.fill else QBrush()
    return path, pen(Stroke(symbol.outline, symbol.width, dashes), zoom), brush


@lru_cache(maxsize=8)
def lookup_table(palette: Palette) -> np.ndarray:
    if isinstance(palette, str):
        return pg.colormap.get(palette).getLookupTable(nPts=256, alpha=False)
    return np.frombuffer(palette, np.uint8).reshape(-1, 3)


def draw_centred(painter: QPainter, x: float, y: float, text: str) -> None:
    """Always as plain text, whatever a user's name holds."""
    reach = painter.fontMetrics().horizontalAdvance(text) + painter.fontMetrics().height()
    painter.drawText(
        QRectF(x - reach, y - reach, 2 * reach, 2 * reach), Qt.AlignmentFlag.AlignCenter, text
    )
