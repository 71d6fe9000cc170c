"""The plot on screen. It paints a scene and keeps the view; `gestures.py` reads the mouse."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from smo_gui.data.dataset import MAX_MAGNITUDE, Floats
from smo_gui.picture.viewport import Bounds, Viewport, bounds_around, wants_equal_scales
from smo_gui.ui.drawing.figure import Page, paint_figure
from smo_gui.ui.drawing.scene import Scene
from smo_gui.ui.drawing.style import Style, faded

_WAIT_MS = 14
_DEEPEST_ZOOM = 1e-11  # of the coordinates' size: pixels must still differ in float64


class Canvas(QWidget):
    view_changed = Signal(object)  # the Viewport

    def __init__(self, scene: Scene, style: Style, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.scene, self.notice = scene, ""
        self.page = Page(QSizeF(self.size()), Bounds(0, 10, 0, 10), True, style)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 160)
        self.setAccessibleName("Plot")
        self._waiting = QTimer(self, interval=_WAIT_MS, singleShot=True)
        self._waiting.timeout.connect(self.update)

    @property
    def viewport(self) -> Viewport:
        return self.page.viewport

    def show_scene(self, scene: Scene, notice: str = "", frame_is_coming: bool = False) -> None:
        """Edited points wait a moment for their frame, which saves painting them twice."""
        if not scene.looks_like(self.scene) or notice != self.notice:
            if not frame_is_coming or scene.frame is not self.scene.frame:
                self.update()
            elif not self._waiting.isActive():
                self._waiting.start()
        self.scene, self.notice = scene, notice

    def set_page(self, **changes: object) -> None:
        self.page = replace(self.page, **changes)  # type: ignore[arg-type]
        self.view_changed.emit(self.viewport)
        self.update()

    def fit_to(self, X: Floats, bounds: Bounds | None = None) -> None:
        self.set_page(bounds=bounds or bounds_around(X), equal_scales=wants_equal_scales(X))

    def to_pixels(self, place: QPointF) -> Floats:
        """From the widget's coordinates to the viewport's."""
        return np.array([(place - self.page.area.topLeft()).toTuple()])

    def to_data(self, place: QPointF) -> Floats:
        return self.viewport.to_data(self.to_pixels(place))[0].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)

    def pan(self, pixels: QPointF) -> None:
        (left, right, bottom, top), (dx, dy) = self.viewport.bounds, self.viewport.pixel_size
        dx, dy = -dx * pixels.x(), dy * pixels.y()
        self._look_at(Bounds(left + dx, right + dx, bottom + dy, top + dy))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        fixed = self.to_data(about or self.page.area.center()).repeat(2)
        self._look_at(Bounds(*(fixed + (np.array(self.viewport.bounds) - fixed) / factor).tolist()))

    def _look_at(self, bounds: Bounds) -> None:
        ranges = ((bounds.left, bounds.right), (bounds.bottom, bounds.top))
        resolves = all(high - low > max(_DEEPEST_ZOOM * abs(low), 1e-100) for low, high in ranges)
        if resolves and max(map(abs, bounds)) < 10 * MAX_MAGNITUDE:
            self.set_page(bounds=bounds)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_page(size=QSizeF(event.size()))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._waiting.stop()
        with QPainter(self) as painter:
            paint_figure(painter, self.scene, self.page)
            if self.notice:
                self._paint_notice(painter)

    def _paint_notice(self, painter: QPainter) -> None:
        area, style = self.page.area, self.page.style
        painter.setFont(style.font(13))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(QRectF(0, 0, area.width() - 50, 200), flags, self.notice)
        box.adjust(-12, -5, 12, 5)
        box.moveCenter(QPointF(area.center().x(), area.bottom() - box.height() / 2 - 8))
        painter.setPen(style.pen(style.rule))
        painter.setBrush(faded(style.paper, 0.9))
        painter.drawRoundedRect(box, 12, 12)
        painter.setPen(QColor(style.ink))
        painter.drawText(box.adjusted(11, 0, -11, 0), flags, self.notice)
