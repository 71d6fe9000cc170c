"""The plot on screen. It shows a scene and keeps the view; `gestures.py` reads the mouse."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from smo_gui.data.dataset import MAX_MAGNITUDE, Floats
from smo_gui.language import tr
from smo_gui.picture.glide import glide
from smo_gui.picture.layers import Picture
from smo_gui.picture.page import Page
from smo_gui.picture.scene import Scene
from smo_gui.picture.style import Style, faded
from smo_gui.picture.viewport import Bounds, Viewport
from smo_gui.picture.views.plot import ends_of_glide, plot_view
from smo_gui.ui.controls.widgets import configured, label
from smo_gui.ui.plot import tools
from smo_gui.ui.plot.figure import Figure

_WAIT_MS, _WAIT_MS_A_POINT = 14, 0.0004
GLIDE_MS, _MOST_GLIDING = 800, 30_000
_DEEPEST_ZOOM = 1e-11  # of the coordinates' size: pixels must still differ in float64
_NOTICE_SHEET = """
color: {ink}; background: {veil}; border: 1px solid {rule}; border-radius: 11px; padding: 3px 10px;
"""


class Canvas(QWidget):
    view_changed = Signal(object)  # the Viewport

    def __init__(self, scene: Scene, style: Style, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.scene, self.notice = scene, ""
        self.data_page = Page(
            self.width(), self.height(), Bounds(0, 10, 0, 10), True, style, **scene.legend_needs
        )
        self._margin_bounds: Bounds | None = (
            None  # they follow the points until the user moves them
        )
        self._glide = QVariantAnimation(self, duration=GLIDE_MS, startValue=0.0, endValue=1.0)
        self._glide.valueChanged.connect(self._redraw)
        self._glide.finished.connect(self._redraw)
        self.figure = Figure(self)
        self._notice = configured(label(), parent=self, alignment=Qt.AlignmentFlag.AlignCenter)
        self._notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._noticed_for: object = None
        self.setMinimumSize(240, 180)
        self.setAccessibleName(tr("Plot"))
        self._waiting = QTimer(self, singleShot=True)
        self._waiting.timeout.connect(self._redraw)
        self._redraw()

    @property
    def viewport(self) -> Viewport:
        return self.page.viewport

    @property
    def area(self) -> QRectF:
        return QRectF(*self.page.area)

    @property
    def page(self) -> Page:
        """Of the view that is shown."""
        if not (projection := self.scene.projection):
            return self.data_page
        bounds = self._margin_bounds or projection.bounds
        return replace(self.data_page, bounds=bounds, equal_scales=False)

    @property
    def is_gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    def show_scene(self, scene: Scene, notice: str = "", frame_is_coming: bool = False) -> None:
        before, page = self.scene, self.page
        if scene.looks_like(before) and notice == self.notice:
            return
        self.scene, self.notice = scene, notice
        if scene.cut.axes != before.cut.axes and not scene.points.is_planar:
            self.fit_data()
        if scene.view != before.view:
            self._begin_glide(before, page)
        if scene.legend_needs != before.legend_needs:
            self.set_page(**scene.legend_needs)
        elif frame_is_coming and scene.frame is before.frame:
            self._redraw_with_next_frame()
        else:
            self._redraw()

    def translate(self) -> None:
        """Show its name, its legend and its axes in the present language."""
        self.setAccessibleName(tr("Plot"))
        self._redraw()

    def set_page(self, **changes: Any) -> None:
        self.data_page = replace(self.data_page, **changes)
        self.view_changed.emit(self.data_page.viewport)
        if self.scene.frame and changes.keys() == {"bounds"}:
            self._redraw_with_next_frame()
        else:
            self._redraw()

    def fit_data(self, bounds: Bounds | None = None) -> None:
        """Both views, around the points; or the Data view to the given `bounds`."""
        self._margin_bounds, window = None, replace(self.scene, frame=None).usual_window
        self.set_page(**window | ({"bounds": bounds} if bounds else {}))

    def to_pixels(self, place: QPointF) -> Floats:
        """From the widget's coordinates to the viewport's."""
        return np.array([(place - self.area.topLeft()).toTuple()])

    def to_data(self, place: QPointF) -> Floats:
        return self.viewport.to_data(self.to_pixels(place))[0].clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)

    def pan(self, pixels: QPointF) -> None:
        (left, right, bottom, top), (dx, dy) = self.viewport.bounds, self.viewport.pixel_size
        dx, dy = -dx * pixels.x(), dy * pixels.y()
        self._look_at(Bounds(left + dx, right + dx, bottom + dy, top + dy))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        fixed = self.to_data(about or self.area.center()).repeat(2)
        self._look_at(Bounds(*(fixed + (np.array(self.viewport.bounds) - fixed) / factor).tolist()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.figure.resize(event.size())
        self.set_page(width=self.width(), height=self.height())

    def _look_at(self, bounds: Bounds) -> None:
        ranges = ((bounds.left, bounds.right), (bounds.bottom, bounds.top))
        resolves = all(high - low > max(_DEEPEST_ZOOM * abs(low), 1e-100) for low, high in ranges)
        if resolves and max(map(abs, bounds)) < 10 * MAX_MAGNITUDE:
            self._move_to(bounds)

    def _move_to(self, bounds: Bounds) -> None:
        if self.scene.view == "data":
            self.set_page(bounds=bounds)
        elif self.scene.view == "margin":  # the Lift view only turns
            self._margin_bounds = bounds
            self._redraw()

    def _begin_glide(self, before: Scene, page: Page) -> None:
        self._glide.stop()
        self._margin_bounds, points = None, self.scene.points
        if points is before.points and len(points) <= _MOST_GLIDING:
            self._ends = ends_of_glide((before, page), (self.scene, self.page))
            self._glide.start()

    def _picture(self) -> Picture:
        if self.is_gliding and self._ends[1].page.area == self.page.area:
            return glide(*self._ends, self._glide.currentValue())
        return plot_view(self.scene, self.page)

    def _redraw_with_next_frame(self) -> None:
        """It is a moment away, and waiting for it saves painting twice."""
        if not self._waiting.isActive():
            self._waiting.start(int(_WAIT_MS + _WAIT_MS_A_POINT * len(self.scene.points)))

    def _redraw(self, _: object = None) -> None:
        self._waiting.stop()
        self.figure.show_soon(self._picture)
        if self._noticed_for != (wanted := (self.notice, self.area, self.page.style)):
            self._noticed_for = wanted
            self._place_notice()

    def _place_notice(self) -> None:
        notice, area, style = self._notice, self.area.toRect(), self.page.style
        notice.setVisible(bool(self.notice))
        if self.notice:
            notice.setText(self.notice)
            notice.setFont(tools.font(13 * style.zoom))
            notice.setStyleSheet(_NOTICE_SHEET.format(veil=faded(style.paper, 0.9), **vars(style)))
            width = min(notice.fontMetrics().horizontalAdvance(self.notice) + 36, area.width() - 24)
            height = notice.heightForWidth(width)
            notice.setGeometry(
                area.center().x() - width // 2, area.bottom() - height - 8, width, height
            )
