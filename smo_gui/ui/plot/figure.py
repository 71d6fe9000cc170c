"""A Picture on pyqtgraph's ViewBox and axes. The screen and every export are this one widget."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QWidget

from smo_gui.picture.layers import Axis, Picture, Stroke
from smo_gui.picture.page import LEFT_MARGIN, RIGHT_MARGIN
from smo_gui.picture.style import Style
from smo_gui.ui.plot import tools
from smo_gui.ui.plot.items import ITEMS, Stage
from smo_gui.ui.plot.lettering import Lettering

_GAP, _TITLE = 8, 16  # pixels beside a label, and across an axis title


class Figure(pg.GraphicsView):
    """It takes no input: the widget that holds it knows what a click means."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)  # see `show_soon`
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.axes = [pg.AxisItem(side, linkView=self.box) for side in ("bottom", "left")]
        self.layers: dict[str, Any] = {}  # an item for each name, kept and fed again
        self._lettering = Lettering()
        for height, item in enumerate((self.box, self._lettering, *self.axes)):
            item.setZValue(height)
            self.addItem(item)
        self._coming: Callable[[], Picture] | None = None
        self._dressed_for: object = None
        self._axes_for: object = None

    def show_soon(self, picture: Callable[[], Picture]) -> None:
        """It is asked for just before the next paint, so that several changes cost one."""
        self._coming = picture
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if coming := self._coming:
            self._coming = None
            self.show_picture(coming())
        super().paintEvent(event)

    @property
    def is_painted(self) -> bool:
        return self._coming is None

    def show_picture(self, picture: Picture, scale: float = 1.0, is_vector: bool = False) -> None:
        """`scale` is the device's pixels for each of the page's units."""
        page = picture.page
        area = QRectF(*(length * scale for length in page.area))
        viewport = page.viewport._replace(width=area.width(), height=area.height())
        pixel_ratio = self.devicePixelRatioF() if self.isVisible() else 1.0
        stage = Stage(viewport, page.style.zoom * scale, is_vector, pixel_ratio)
        if self._dressed_for != (dress := (area, page.style, stage.zoom)):
            self._dressed_for = dress
            self._dress(area, page.style, stage.zoom)
        if self._axes_for != (axes := (stage, picture.axes)):
            self._axes_for = axes
            self._look_at(stage, picture.axes)
        self._lettering.show_picture(picture, scale)

        for name, item in self.layers.items():
            item.setVisible(name in picture.layers)
        for height, (name, layer) in enumerate(picture.layers.items()):
            if is_new := name not in self.layers:
                self.layers[name] = ITEMS[type(layer)]()
            item = self.layers[name]
            item.show_layer(layer, stage)
            if is_new:
                self.box.addItem(item, ignoreBounds=True)
            item.setZValue(height)
            item.setOpacity(layer.opacity)

    def _dress(self, area: QRectF, style: Style, zoom: float) -> None:
        self.setBackground(style.paper)
        self.box.setGeometry(area)
        across, up = self.axes
        for axis in self.axes:
            axis.setPen(None)
            axis.setTickPen(tools.pen(Stroke(style.muted, 1), zoom))
            axis.setTextPen(style.muted)
            axis.setStyle(
                tickFont=tools.font(11 * zoom),
                tickLength=round(4 * zoom),
                tickTextOffset=round(3 * zoom),
                hideOverlappingLabels=round(30 * zoom),
            )
        across.setHeight(24 * zoom)
        across.setGeometry(area.left(), area.bottom(), area.width(), 24 * zoom)
        up.setWidth(area.left())
        up.setGeometry(0, area.top(), area.left(), area.height())

    def _look_at(self, stage: Stage, axes: tuple[Axis, Axis]) -> None:
        bounds = stage.viewport.bounds
        self.box.setRange(stage.rectangle(bounds), padding=0)
        for direction, (item, axis) in enumerate(zip(self.axes, axes, strict=True)):
            places = np.tile(np.array([bounds.left, bounds.bottom], float), (len(axis.ticks), 1))
            places[:, direction] = [value for value, _ in axis.ticks]
            positions = stage.placed(places)[:, direction].tolist()
            item.setTicks([list(zip(positions, _labels(axis, stage, direction), strict=True))])


def _labels(axis: Axis, stage: Stage, direction: int) -> list[str]:
    """Without any that the page's right edge would cut."""
    viewport, metrics = stage.viewport, QFontMetrics(tools.font(11 * stage.zoom))
    if axis.has_names:  # pyqtgraph would let wide ones overlap, or drop them
        width = int(_room_for_names(axis, stage, direction))
        return [metrics.elidedText(t, Qt.TextElideMode.ElideRight, width) for _, t in axis.ticks]

    def fits(value: float, label: str) -> bool:
        room = (viewport.bounds.right - value) / viewport.pixel_size[0] + RIGHT_MARGIN * stage.zoom
        return direction == 1 or metrics.horizontalAdvance(label) / 2 <= room

    return [label * fits(value, label) for value, label in axis.ticks]


def _room_for_names(axis: Axis, stage: Stage, direction: int) -> float:
    if direction:
        return (LEFT_MARGIN - _GAP - _TITLE * bool(axis.title)) * stage.zoom
    bounds, places = stage.viewport.bounds, [value for value, _ in axis.ticks]
    spacing = np.abs(np.diff(places)).min(initial=bounds.right - bounds.left)
    return float(spacing / stage.viewport.pixel_size[0] - _GAP / 2 * stage.zoom)
