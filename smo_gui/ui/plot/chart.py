"""Small pyqtgraph charts in the window's style."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen, QWheelEvent

from smo_gui.picture.style import Style
from smo_gui.ui.controls.widgets import named
from smo_gui.ui.plot import tools


class Chart(pg.PlotWidget):
    """Items are made once and then given new data, so redrawing leaves no garbage behind."""

    def __init__(self, name: str, height: int, across: str = "", up: str = "") -> None:
        super().__init__(enableMenu=False)
        named(self, name)
        self._titles = (across, up)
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
        if style is self._style:
            return
        self._style = style
        self.setBackground(style.paper)
        for side, title in zip(("bottom", "left"), self._titles, strict=True):
            axis = self.getAxis(side)
            axis.setPen(style.rule)
            axis.setTextPen(style.muted)
            axis.setStyle(
                tickFont=tools.font(10),
                tickLength=3,
                maxTickLevel=0,
                maxTextLevel=0,
                hideOverlappingLabels=10,
            )
            axis.enableAutoSIPrefix(False)
            if title:
                axis.setLabel(title, color=style.muted, **{"font-size": "11px"})

    def line(
        self,
        name: str,
        x: object,
        y: object,
        colour: str,
        width: float = 1.5,
        dashed: bool = False,
        filling: tuple[float, str] | None = None,
    ) -> None:
        pen: QPen = pg.mkPen(
            QColor(colour),
            width=width * self.devicePixelRatioF(),
            style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
        )
        options = {"fillLevel": filling[0], "brush": QColor(filling[1])} if filling else {}
        self._curve(name).setData(x, y, pen=pen, antialias=True, **options)

    def dots(
        self,
        name: str,
        x: object,
        y: object,
        symbol: str,
        fill: str | None,
        outline: str,
        size: int = 8,
    ) -> None:
        style = {"symbolBrush": fill, "symbolPen": pg.mkPen(outline, width=1.4), "symbolSize": size}
        self._curve(name).setData(x, y, pen=None, symbol=symbol, antialias=True, **style)

    def text(self, name: str, x: float, y: float, colour: str, anchor: tuple[float, float]) -> None:
        if name not in self._texts:
            self._texts[name] = item = pg.TextItem(name)
            item.setFont(tools.font(11))
            self.addItem(item, ignoreBounds=True)
        item = self._texts[name]
        item.setColor(colour)
        item.setAnchor(anchor)
        item.setPos(x, y)
        item.show()

    def _curve(self, name: str) -> pg.PlotDataItem:
        if name not in self._curves:
            self._curves[name] = self.plot()
        self._curves[name].show()
        return self._curves[name]
