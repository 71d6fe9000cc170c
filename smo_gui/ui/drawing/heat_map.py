"""The tuning map: cross-validated accuracy over C × σ, or a curve over C alone."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from smo_gui.data.dataset import Floats
from smo_gui.data.words import number
from smo_gui.picture.viewport import ticks
from smo_gui.svm.tuning import TuningMap
from smo_gui.ui.drawing.axes import draw_label, paint_axes, plot_area
from smo_gui.ui.drawing.style import Style

# Five stops of viridis, whose lightness rises evenly.
_RAMP = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])
_KEY_HEIGHT = 50
_CONTRAST = 3  # spends most of the colours on the best scores


def _colour(share: float) -> QColor:
    stops = np.linspace(0, 1, len(_RAMP))
    return QColor(*(int(np.interp(share**_CONTRAST, stops, channel)) for channel in _RAMP.T))


def map_area(size: QSizeF, style: Style, captioned: bool = False) -> QRectF:
    return plot_area(QSizeF(size.width(), size.height() - _KEY_HEIGHT), style, captioned)


def cell_at(tuning: TuningMap, area: QRectF, place: QPointF) -> tuple[int, int]:
    """The nearest cell's row and column."""
    rows, columns = tuning.accuracy.shape
    row = (area.bottom() - place.y()) / area.height() * rows
    column = (place.x() - area.left()) / area.width() * columns
    return int(np.clip(row, 0, rows - 1)), int(np.clip(column, 0, columns - 1))


def _share_along(axis: Floats, value: float) -> float:
    index = np.log(value / axis[0]) / (np.log(axis[-1] / axis[0]) or 1) * (len(axis) - 1)
    return float((index + 0.5) / len(axis))


def _ticks_of(axis: Floats, length: float, room: float) -> list[tuple[float, str]]:
    every = next(step for step in (2, 5, 7) if step * length / len(axis) > room or step == 7)
    return [(length * _share_along(axis, value), number(value, 3)) for value in axis[::every]]


def _paint_marker(painter: QPainter, place: QPointF, is_best: bool) -> None:
    for colour, width in (("white", 4.5), ("black", 1.8)):  # readable on any colour
        pen = painter.pen()
        pen.setColor(colour)
        pen.setWidthF(width)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if is_best:
            painter.drawPolygon(
                [place + QPointF(*step) for step in ((0, -5), (5, 0), (0, 5), (-5, 0))]
            )
        else:
            painter.drawEllipse(place, 8.5, 8.5)


def _paint_key(
    painter: QPainter, area: QRectF, scores: Floats | None, present: bool, style: Style
) -> None:
    y = area.bottom() + 52
    painter.setFont(style.font(11))
    if scores is not None:
        bar = QRectF(area.left() + 38, y - 5, area.width() - 80, 10)
        for at in range(int(bar.width())):
            painter.fillRect(QRectF(bar.left() + at, bar.top(), 1.6, 10), _colour(at / bar.width()))
        painter.setPen(QColor(style.muted))
        draw_label(painter, area.left() + 16, y, f"{scores.min():.1%}", 60)
        draw_label(painter, area.right() - 18, y, f"{scores.max():.1%}", 60)
        y += 22
    for x, title in [(area.left() + 10, "best"), (area.left() + 70, "present setting")][
        : 1 + present
    ]:
        _paint_marker(painter, QPointF(x, y), title == "best")
        painter.setPen(QColor(style.ink))
        painter.drawText(QPointF(x + 14, y + 4), title)


def paint_tuning_map(
    painter: QPainter,
    tuning: TuningMap,
    size: QSizeF,
    style: Style,
    present: tuple[float, float | None] | None = None,
    caption: str = "",
) -> None:
    area, scores, sigmas = map_area(size, style, bool(caption)), tuning.filled, tuning.sigmas
    painter.fillRect(QRectF(QPointF(), size), QColor(style.paper))
    pad = 0.005 if sigmas is None else 1e-9
    low, high = scores.min() - pad, scores.max() + pad

    def place_of(C: float, sigma: float | None) -> QPointF:
        if sigmas is None:
            up = (np.interp(np.log(C), np.log(tuning.Cs), scores[0]) - low) / (high - low)
        else:
            up = _share_along(sigmas, sigma or 1)
        x, y = np.clip([_share_along(tuning.Cs, C), up], 0, 1)
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

    if sigmas is None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(style.pen(style.accent, 2))
        painter.drawPolyline([place_of(C, None) for C in tuning.Cs])
        up = [
            ((v / 100 - low) / (high - low) * area.height(), text)
            for v, text in ticks(100 * low, 100 * high, 6)
        ]
    else:
        xs = np.rint(np.linspace(area.left(), area.right(), len(tuning.Cs) + 1)).tolist()
        ys = np.rint(np.linspace(area.bottom(), area.top(), len(sigmas) + 1)).tolist()
        for (row, column), score in np.ndenumerate(scores):
            cell = QRectF(QPointF(xs[column], ys[row + 1]), QPointF(xs[column + 1], ys[row]))
            painter.fillRect(cell, _colour((score - low) / (high - low)))
        up = _ticks_of(sigmas, area.height(), 26)

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    both = _ticks_of(tuning.Cs, area.width(), 50), [(area.height() - at, text) for at, text in up]
    paint_axes(painter, area, both, ("C", "accuracy, %" if sigmas is None else "σ"), caption, style)
    if present:
        _paint_marker(painter, place_of(*present), is_best=False)
    _paint_marker(painter, place_of(*tuning.setting(*tuning.best)), is_best=True)
    _paint_key(painter, area, None if sigmas is None else scores, bool(present), style)
