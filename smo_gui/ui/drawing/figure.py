"""The whole plot: the scene with its axes, legend and caption."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from smo_gui.picture.viewport import Bounds, Viewport, ticks
from smo_gui.ui.drawing.axes import paint_axes, plot_area
from smo_gui.ui.drawing.legend import paint_legend
from smo_gui.ui.drawing.scene import Scene, paint_scene
from smo_gui.ui.drawing.style import Style


@dataclass(frozen=True)
class Page:
    """A part of the plane, laid out on a surface of some size."""

    size: QSizeF
    bounds: Bounds  # at least this much is shown
    equal_scales: bool
    style: Style
    captioned: bool = False

    @property
    def area(self) -> QRectF:
        return plot_area(self.size, self.style, self.captioned)

    @property
    def viewport(self) -> Viewport:
        viewport = Viewport(self.bounds, self.area.width(), self.area.height())
        return viewport.with_equal_scales() if self.equal_scales else viewport


def _ticks_that_fit(low: float, high: float, length: float, zoom: float) -> list[tuple[float, str]]:
    """Each tick's distance from the low end, and its label."""
    longest = max((len(label) for _, label in ticks(low, high, 5)), default=1)
    found = ticks(low, high, length / (zoom * max(55, 9 * longest + 15)))
    return [((value - low) / (high - low) * length, label) for value, label in found]


def paint_figure(painter: QPainter, scene: Scene, page: Page, caption: str = "") -> None:
    area, viewport, style = page.area, page.viewport, page.style
    painter.fillRect(QRectF(0, 0, page.size.width(), page.size.height()), QColor(style.paper))
    painter.save()
    painter.setClipRect(area.toRect())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(area.topLeft())
    paint_scene(painter, scene, viewport, style)
    paint_legend(painter, scene, area.width(), style)
    painter.restore()

    left, right, bottom, top = viewport.bounds
    across = _ticks_that_fit(left, right, area.width(), style.zoom)
    up = [
        (area.height() - at, label)
        for at, label in _ticks_that_fit(bottom, top, area.height(), style.zoom)
    ]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_axes(painter, area, (across, up), scene.points.all.schema.features, caption, style)
