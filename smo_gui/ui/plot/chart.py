"""Small pyqtgraph charts in the window's style."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen, QWheelEvent

from smo_gui.picture.layers import (
    Key,
    Labels,
    Lines,
    Marks,
    Patches,
    Picture,
    Shape,
    Stroke,
    Symbol,
)
from smo_gui.picture.page import Page
from smo_gui.picture.style import LIGHT, Style
from smo_gui.picture.viewport import Bounds
from smo_gui.picture.views.sketch import Sketch, sketch_view
from smo_gui.ui.controls.widgets import named
from smo_gui.ui.plot import tools


class Chart(pg.PlotWidget):
    """Items are made once and then given new data, so redrawing leaves no garbage behind."""

    def __init__(self, name: str, height: int, across: str = "", up: str = "") -> None:
        super().__init__(enableMenu=False)
        named(self, name)
        self.title, self._titles = name, (across, up)
        self.exported_titles = self._titles  # on screen there may be no room for them
        self._sketch, self._ticks = Sketch(LIGHT), dict[str, list[tuple[float, str]]]()
        self._style: Style | None = None
        self._curves: dict[str, pg.PlotDataItem] = {}
        self._texts: dict[str, pg.TextItem] = {}
        self.setFixedHeight(height)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().ctrlMenu.setParent(self, Qt.WindowType.Popup)  # or it outlives the chart
        self.getPlotItem().setContentsMargins(0, 6, 8, 0)

    def sizeHint(self) -> object:
        return self.minimumSize()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that the panel scrolls

    def begin(self, style: Style) -> None:
        """Hide everything; what is then drawn shows again."""
        for item in (*self._curves.values(), *self._texts.values()):
            item.hide()
        self._sketch = Sketch(style)
        if style is self._style:
            return
        self._style = style
        self.setBackground(style.paper)
        for side, title in zip(("bottom", "left"), self._titles, strict=True):
            axis = self.getAxis(side)
            axis.setPen(style.rule)
            axis.setTextPen(style.muted)
            axis.setStyle(
                tickFont=tools.font(10 * style.zoom),
                tickLength=3,
                maxTickLevel=0,
                maxTextLevel=0,
                hideOverlappingLabels=10,
            )
            axis.enableAutoSIPrefix(False)
            if title:
                axis.setLabel(title, color=style.muted, **{"font-size": f"{11 * style.zoom:.0f}px"})

    def line(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        width: float = 1.5,
        dashed: bool = False,
        filling: tuple[float, str] | None = None,
        title: str = "",
    ) -> None:
        """The `title` is for the legend of an export."""
        pen: QPen = pg.mkPen(
            QColor(colour),
            width=width * self.devicePixelRatioF() * self._sketch.style.zoom,
            style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
        )
        options = {"fillLevel": filling[0], "brush": QColor(filling[1])} if filling else {}
        self._curve(name).setData(x, y, pen=pen, antialias=True, **options)
        curve, stroke = (
            np.column_stack([x, y]),
            Stroke(colour, 1.2 * width, (5, 3) if dashed else None),
        )
        if filling and len(curve):
            feet = [[curve[end, 0], filling[0]] for end in (-1, 0)]
            self._sketch.layers[f"under {name}"] = Patches([np.vstack([curve, feet])], filling[1])
        self._sketch.layers[name] = Lines([curve] * (len(curve) > 1), stroke)
        if title:
            self._sketch.legend.append(Key(Stroke(filling[1], 9) if filling else stroke, title))

    def dots(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        symbol: str,
        fill: str | None,
        outline: str,
        size: int = 8,
        in_legend: bool = False,
    ) -> None:
        style = {"symbolBrush": fill, "symbolPen": pg.mkPen(outline, width=1.4), "symbolSize": size}
        self._curve(name).setData(x, y, pen=None, symbol=symbol, antialias=True, **style)
        look = Symbol(
            Shape.CIRCLE if symbol == "o" else Shape.CROSS, 0.6 * size, outline, 1.8, fill
        )
        self._sketch.layers[name] = Marks(
            places := np.column_stack([x, y]), np.zeros(len(places), np.intp), (look,)
        )
        self._sketch.legend += [Key(look, name)] * in_legend

    def set_ticks(self, side: str, ticks: list[tuple[float, str]]) -> None:
        self._ticks[side] = ticks
        self.getAxis(side).setTicks([ticks])

    @property
    def view(self) -> Callable[[Page], Picture]:
        """Of what it shows now, for an export."""
        axes = [
            (title, self._ticks.get(side, None if self.getAxis(side).isVisible() else []))
            for side, title in zip(("bottom", "left"), self.exported_titles, strict=True)
        ]
        sketch = replace(self._sketch, layers=dict(self._sketch.layers))
        return partial(sketch_view, sketch, Bounds(*np.ravel(self.viewRange()).tolist()), axes)

    def text(self, name: str, x: float, y: float, colour: str, anchor: tuple[float, float]) -> None:
        if name not in self._texts:
            self._texts[name] = item = pg.TextItem(name)
            self.addItem(item, ignoreBounds=True)
        item = self._texts[name]
        self._sketch.layers[name] = Labels(np.array([[x, y]]), (name,), colour)
        self._sketch.anchors[name] = anchor
        item.setFont(tools.font(11 * self._sketch.style.zoom**0.5))
        item.setColor(colour)
        item.setAnchor(anchor)
        item.setPos(x, y)
        item.show()

    def _curve(self, name: str) -> pg.PlotDataItem:
        if name not in self._curves:
            self._curves[name] = self.plot()
        self._curves[name].show()
        return self._curves[name]
