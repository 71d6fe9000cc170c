"""The frame around a plot: its ticks, names and caption. All text is drawn as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from smo_gui.data.words import one_line
from smo_gui.ui.drawing.style import Style

Ticks = Sequence[tuple[float, str]]  # each a distance from the plot's left or top edge, and a label

_LEFT, _RIGHT, _TOP, _BOTTOM, _CAPTION = 58, 12, 10, 40, 24


def plot_area(size: QSizeF, style: Style, captioned: bool = False) -> QRectF:
    """The margins never depend on what is shown, so that the plot holds still."""
    margins = (_LEFT, _TOP + _CAPTION * captioned, _RIGHT, _BOTTOM)
    left, top, right, bottom = (round(margin * style.zoom) for margin in margins)
    width, height = size.width() - left - right, size.height() - top - bottom
    return QRectF(left, top, max(width, 20), max(height, 20))


def draw_label(
    painter: QPainter, x: float, y: float, text: str, room: float, upright: bool = True
) -> None:
    """One line centred on (x, y), shortened to fit in `room`."""
    text = painter.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, int(room))
    painter.save()
    painter.translate(x, y)
    painter.rotate(0 if upright else -90)
    painter.drawText(QRectF(-room, -40, 2 * room, 80), Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def paint_axes(
    painter: QPainter,
    area: QRectF,
    ticks: tuple[Ticks, Ticks],
    names: Sequence[str],
    caption: str,
    style: Style,
) -> None:
    zoom, (across, up) = style.zoom, ticks
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(style.pen(style.rule))
    painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
    painter.setPen(style.pen(style.muted))
    painter.setFont(style.font(11))
    width_of = painter.fontMetrics().horizontalAdvance
    for offset, label in across:
        x = round(area.left() + offset) + 0.5
        painter.drawLine(QLineF(x, area.bottom(), x, area.bottom() + 4 * zoom))
        if x + width_of(label) / 2 < area.right() + _RIGHT * zoom:
            draw_label(painter, x, area.bottom() + 13 * zoom, label, 200 * zoom)
    upright = all(width_of(label) <= 34 * zoom for _, label in up)
    for offset, label in up:
        y = round(area.top() + offset) + 0.5
        painter.drawLine(QLineF(area.left() - 4 * zoom, y, area.left(), y))
        x = area.left() - (7 * zoom + width_of(label) / 2 if upright else 14 * zoom)
        if upright or y > width_of(label) / 2:
            draw_label(painter, x, y, label, 200 * zoom, upright)
    painter.setPen(QColor(style.ink))
    painter.setFont(style.font(12))
    draw_label(painter, area.center().x(), area.bottom() + 29 * zoom, names[0], area.width())
    draw_label(painter, area.left() - 48 * zoom, area.center().y(), names[1], area.height(), False)
    if caption:
        draw_label(painter, area.center().x(), area.top() - 16 * zoom, caption, area.width())
