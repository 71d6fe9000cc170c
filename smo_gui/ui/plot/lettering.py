"""What stands around a plot: its frame, its caption, its legend and the titles of its axes."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from smo_gui.picture.layers import Field, Key, Picture, Stroke, Symbol
from smo_gui.picture.page import CAPTION_ROW, LEGEND_ROW, Page
from smo_gui.ui.plot import tools

_SAMPLE, _BAR, _GAP, _LONGEST_TITLE = 20, 84, 9, 170
_SHRINKS = (1.0, 0.92, 0.84, 0.76, 0.68, 0.6)  # a long legend gets smaller, and never more room


class Lettering(pg.GraphicsObject):
    def __init__(self) -> None:
        super().__init__()
        self._picture: Picture | None = None
        self._scale = 1.0
        self._laid_out_for: object = None

    def show_picture(self, picture: Picture, scale: float) -> None:
        self.prepareGeometryChange()
        self._picture, self._scale = picture, scale

    def boundingRect(self) -> QRectF:
        page = self._picture and self._picture.page
        return (
            QRectF(0, 0, page.width * self._scale, page.height * self._scale) if page else QRectF()
        )

    def paint(self, painter: QPainter, *arguments: object) -> None:
        if not (picture := self._picture):
            return
        page, zoom = picture.page, picture.page.style.zoom
        area = QRectF(*page.area)
        painter.scale(self._scale, self._scale)
        _paint_surround(painter, page)
        painter.setFont(tools.font(12 * zoom))
        painter.setPen(page.style.ink)

        def title(text: str, x: float, y: float, room: float) -> None:
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(room))
            tools.draw_centred(painter, x, y, fitted)

        title(picture.axes[0].title, area.center().x(), area.bottom() + 29 * zoom, area.width())
        if picture.caption:
            room = 2 * (page.width - area.center().x()) - 4
            # A long caption is set smaller before any of it is left out.
            fits = room / max(painter.fontMetrics().horizontalAdvance(picture.caption), room, 1)
            painter.setFont(
                tools.font(12 * zoom if fits == 1 else int(12 * zoom * max(fits, 0.75)))
            )
            title(picture.caption, area.center().x(), (CAPTION_ROW / 2 + 4) * zoom, room)
            painter.setFont(tools.font(12 * zoom))
        painter.save()
        painter.rotate(-90)
        digits = max([4, *(len(label) for _, label in picture.axes[1].ticks)])
        title(
            picture.axes[1].title,
            -area.center().y(),
            area.left() - (16 + 7 * digits) * zoom,
            area.height(),
        )
        painter.restore()
        if page.has_legend:
            self._paint_legend(painter, picture, area)

    def _paint_legend(self, painter: QPainter, picture: Picture, area: QRectF) -> None:
        page = picture.page
        if self._laid_out_for != (
            wanted := ([(type(k.sample), k.title) for k in picture.legend], area, page.style)
        ):
            self._laid_out_for, self._layout = wanted, _lay_out(picture, area)
        zoom, boxes = self._layout
        painter.setFont(tools.font(11 * zoom))
        for key, (title, box) in zip(picture.legend, boxes, strict=True):
            sample = QRectF(box.left(), box.top(), _sample_width(key) * zoom, box.height())
            _paint_sample(painter, key, sample, zoom)
            painter.setPen(page.style.ink)
            painter.drawText(
                box.adjusted(sample.width(), 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, title
            )


def _paint_surround(painter: QPainter, page: Page) -> None:
    """Paper around the area. It covers what reaches past the edge where a format cannot clip."""
    area, paper = QRectF(*page.area), QColor(page.style.paper)
    painter.fillRect(QRectF(0, 0, page.width, area.top()), paper)
    painter.fillRect(QRectF(0, area.bottom(), page.width, page.height), paper)
    painter.fillRect(QRectF(0, 0, area.left(), page.height), paper)
    painter.fillRect(QRectF(area.right(), 0, page.width, page.height), paper)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(tools.pen(Stroke(page.style.rule, 1), page.style.zoom))
    painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))


def _sample_width(key: Key) -> int:
    return 0 if key.sample is None else _BAR if isinstance(key.sample, Field) else _SAMPLE


def _lay_out(picture: Picture, area: QRectF) -> tuple[float, list[tuple[str, QRectF]]]:
    """The zoom at which the legend fits above the area, and each entry's title and box."""
    page = picture.page
    height = LEGEND_ROW * page.style.zoom
    margin = 6 * page.style.zoom
    for left, shrink in [(area.left(), 1.0), *((margin, shrink) for shrink in _SHRINKS)]:
        zoom, x, row = page.style.zoom * shrink, left, 0
        boxes: list[tuple[str, QRectF]] = []
        metrics = QFontMetrics(tools.font(11 * zoom))
        for key in picture.legend:
            title = metrics.elidedText(
                key.title, Qt.TextElideMode.ElideMiddle, int(_LONGEST_TITLE * zoom)
            )
            width = _sample_width(key) * zoom + metrics.horizontalAdvance(title)
            if boxes and x + width > area.right():
                x, row = left, row + 1
            boxes.append((title, QRectF(x, row * height, width, height)))
            x += width + _GAP * zoom
        if row < page.legend_rows:
            break
    top = area.top() - 3 * page.style.zoom - (row + 1) * height
    return zoom, [(title, box.translated(0, top)) for title, box in boxes]


def _paint_sample(painter: QPainter, key: Key, box: QRectF, zoom: float) -> None:
    sample, x, y = key.sample, box.center().x() - 2 * zoom, box.center().y()
    if isinstance(sample, Symbol):
        path, pen, brush = tools.symbol_tools(sample, zoom)
        painter.setPen(pen)
        painter.setBrush(brush)
        painter.drawPath(path.translated(x, y))
    elif isinstance(sample, Stroke):
        painter.setPen(tools.pen(sample, zoom))
        painter.drawLine(QLineF(x - 8 * zoom, y, x + 8 * zoom, y))
    elif isinstance(sample, Field):
        colours = np.ascontiguousarray(tools.lookup_table(sample.palette)[sample.shades[:1]])
        image = pg.functions.ndarray_to_qimage(colours, pg.QtGui.QImage.Format.Format_RGB888)
        painter.drawImage(
            QRectF(box.left(), y - 5 * zoom, box.width() - 8 * zoom, 10 * zoom), image.copy()
        )
