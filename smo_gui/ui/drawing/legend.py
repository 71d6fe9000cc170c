"""The legend: a strip along the top of the plot that names what is in the scene."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from smo_gui.data.words import class_titles, one_line
from smo_gui.ui.drawing.lines import STROKES, Stroke, draw_lines
from smo_gui.ui.drawing.marks import Mark, draw_marks
from smo_gui.ui.drawing.scene import Scene
from smo_gui.ui.drawing.style import Style, faded


def _entries(scene: Scene) -> list[tuple[int | Stroke, str]]:
    positive, negative = class_titles(scene.points.all.schema)
    entries: list[tuple[int | Stroke, str]] = [(Mark.POSITIVE, positive), (Mark.NEGATIVE, negative)]
    if len(scene.points.test):
        entries.append((Mark.TEST_POSITIVE, "test"))
    if scene.frame and not scene.greyed:
        entries += [(Mark.FREE_RING + 1, "support vector"), (Mark.BOUND_RING + 2, "at C")]
        entries.append((Mark.CROSS, "wrong"))
        entries += [
            (STROKES[n], STROKES[n].title) for n in ("boundary", "margins", *scene.frame.ghosts)
        ]
        if scene.violators is not None:
            entries.append((Mark.VIOLATOR, "breaks KKT"))
    return entries


def paint_legend(painter: QPainter, scene: Scene, width: float, style: Style) -> None:
    zoom = style.zoom
    painter.setFont(style.font(11))
    metrics, inset, line, sample = painter.fontMetrics(), 6 * zoom, 22 * zoom, 22 * zoom
    placed: list[tuple[int | Stroke, str, QRectF]] = []
    x, y = inset + 3 * zoom, inset
    for symbol, title in _entries(scene):
        title = metrics.elidedText(one_line(title), Qt.TextElideMode.ElideMiddle, int(170 * zoom))
        needed = sample + metrics.horizontalAdvance(title) + 9 * zoom
        if placed and x + needed > width - inset:
            x, y = inset + 3 * zoom, y + line
        placed.append((symbol, title, QRectF(x, y, needed, line)))
        x += needed

    right = max(box.right() for *_, box in placed)
    painter.setPen(style.pen(style.rule))
    painter.setBrush(faded(style.paper, 0.94))
    painter.drawRoundedRect(
        QRectF(inset + 0.5, inset + 0.5, round(right - inset), y + line - inset), 5, 5
    )
    for symbol, title, box in placed:
        middle = np.array([[box.left() + sample / 2 - zoom, box.center().y()]])
        if isinstance(symbol, Stroke):
            ends = middle + np.array([[-8, 0], [8, 0]]) * zoom
            draw_lines(painter, [ends], symbol, style)
        else:
            draw_marks(
                painter, middle, np.array([symbol]), 3.0 if symbol > Mark.CROSS else 4.6, style
            )
        painter.setPen(QColor(style.ink))
        painter.drawText(box.adjusted(sample, 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, title)
