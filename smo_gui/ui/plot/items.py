"""pyqtgraph's image, curve and scatter items, and two of ours. Each takes one kind of layer."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from smo_gui.data.dataset import Floats
from smo_gui.picture.layers import Field, Labels, Lines, Marks, Patches, Shape
from smo_gui.picture.style import faded
from smo_gui.picture.viewport import Bounds, Viewport
from smo_gui.ui.plot import tools

_PIECE, _OVERLAP = 5.0, 0.4  # pixels: short enough to look smooth, and enough to hide the seams
_FARTHEST = 50  # views; an old frame that reaches farther is under a far deeper zoom


class Stage(NamedTuple):
    """What the items stand on: the ViewBox's coordinates, and the device."""

    viewport: Viewport
    zoom: float  # of every size
    is_vector: bool  # for SVG or PDF
    pixel_ratio: float = 1.0

    @property
    def is_in_pixels(self) -> bool:
        """The box has the data's own units, unless Qt's transforms would lose their digits.

        Vector formats take pixels too, since their pens stretch with any transform.
        """
        left, right, bottom, top = self.viewport.bounds
        spans = ((right - left, abs(left)), (top - bottom, abs(bottom)))
        return self.is_vector or not all(max(1e-4, 1e-5 * far) < span < 1e6 for span, far in spans)

    def placed(self, X: Floats) -> Floats:
        if not self.is_in_pixels:
            return X
        bounds = self.viewport.bounds
        return (X - (bounds.left, bounds.bottom)) / self.viewport.pixel_size

    def rectangle(self, bounds: Bounds) -> QRectF:
        (left, bottom), (right, top) = self.placed(np.reshape(bounds, (2, 2)).T).tolist()
        return QRectF(left, bottom, right - left, top - bottom)


class _FillsTheView:
    """A view leaves out what is far outside it, so an item need not measure what it holds."""

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()  # type: ignore[attr-defined]
        return (
            box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()
        )  # the item's own is cached


class FieldItem(pg.ImageItem):
    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self._layer: Field | None = None

    def show_layer(self, layer: Field, stage: Stage) -> None:
        shown, self._layer = self._layer, layer
        if not shown or shown.shades is not layer.shades or shown.palette != layer.palette:
            self.setImage(layer.shades, autoLevels=False, lut=tools.lookup_table(layer.palette))
        area = stage.rectangle(layer.bounds)
        self.setRect(area)
        self.setVisible(area.width() < _FARTHEST * stage.rectangle(stage.viewport.bounds).width())

    def paint(self, painter: QPainter, *arguments: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        super().paint(painter, *arguments)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


class LinesItem(_FillsTheView, pg.PlotCurveItem):
    def __init__(self) -> None:
        super().__init__(antialias=True, skipFiniteCheck=True)
        self._shown: object = None

    def show_layer(self, layer: Lines, stage: Stage) -> None:
        if self._shown == (shown := (id(layer.curves), layer.stroke, stage)):
            return
        self._shown, self._curves = shown, layer.curves  # kept, so that its id is not used again
        stroke = layer.stroke
        is_whole = stage.is_vector or not (stroke.dashes or stroke.is_opaque)  # or the seams show
        self.setSegmentedLineMode("off" if is_whole else "on")
        if is_whole:
            parts = [stage.placed(curve) for curve in layer.curves if _is_near(curve, stage)]
            joins = np.concatenate([[], *(np.arange(len(part))[::-1] > 0 for part in parts)])
            connect = joins.astype(bool)
        else:  # Qt fills separate short pieces many times faster than one long antialiased path
            on, off = (length * stage.zoom for length in stroke.dashes or (_PIECE, 0))
            parts = [_pieces(layer.curves, stage, on, off)] if layer.curves else []
            stroke, connect = stroke._replace(dashes=None), "pairs"  # type: ignore[assignment]
        pen = tools.pen(stroke, stage.zoom * stage.pixel_ratio)
        pen.setCosmetic(not stage.is_vector)
        x, y = np.vstack([np.empty((0, 2)), *parts]).T
        self.setData(x, y, pen=pen, connect=connect)


def _is_near(curve: Floats, stage: Stage) -> bool:
    viewport = stage.viewport
    return bool(np.abs(viewport.to_pixels(curve)).max() < _FARTHEST * max(viewport[1:]))


def _pieces(curves: list[Floats], stage: Stage, on: float, off: float) -> Floats:
    """The two ends of each dash, or of each short stretch of a solid line."""
    viewport, X = stage.viewport, np.vstack(curves)
    along = np.append(0, np.cumsum(np.hypot(*(np.diff(X, axis=0) / viewport.pixel_size).T)))
    lasts = np.cumsum([len(curve) for curve in curves]) - 1
    starts, stops = along[np.append(0, lasts[:-1] + 1)], along[lasts]
    if not (stops - starts).sum() < 20 * _FARTHEST * (viewport.width + viewport.height):
        return np.empty((0, 2))
    lengths = (
        np.full(len(curves), on) if off else ((stops - starts) / 12).clip(0.1, on)
    )  # a tiny loop stays round
    counts = np.ceil((stops - starts) / (lengths + off)).astype(np.intp)
    curve = np.arange(len(curves)).repeat(counts)
    number = np.arange(len(curve)) - (np.cumsum(counts) - counts)[curve]
    begin = starts[curve] + number * (lengths + off)[curve]
    end = np.minimum(begin + lengths[curve] + (0 if off else _OVERLAP), stops[curve])
    ends = np.column_stack([begin, end]).ravel()
    return np.column_stack([np.interp(ends, along, axis) for axis in stage.placed(X).T])


class MarksItem(_FillsTheView, pg.ScatterPlotItem):
    """`setData` styles each spot in Python. So it gets one of each kind, and those are copied."""

    def __init__(self) -> None:
        super().__init__(antialias=True)
        self._styled_for: object = None

    def show_layer(self, layer: Marks, stage: Stage) -> None:
        self._layer, self._stage = layer, stage
        self.setVisible(len(layer.X) > 0)
        if self._styled_for != (style := (layer.symbols, stage.zoom, stage.pixel_ratio)):
            self._styled_for, self._one_of_each = style, self._style_spots(layer, stage)
            self._kinds = np.arange(len(layer.symbols))
        if not np.array_equal(self._kinds, layer.kinds):
            self.data, self._kinds = self._one_of_each.take(layer.kinds), layer.kinds
        self.prepareGeometryChange()
        self.data["x"], self.data["y"] = stage.placed(layer.X).T
        self.bounds = [None, None]

    def paint(self, painter: QPainter, *arguments: object) -> None:
        if not self._stage.is_vector:
            return super().paint(painter, *arguments)
        # pyqtgraph's own export wraps every spot in several transforms, which bloats the file.
        symbols, zoom, last = self._layer.symbols, self._stage.zoom, None
        places = pg.transformCoordinates(painter.transform(), np.vstack(self.getData())).T
        kit = [tools.symbol_tools(symbol, zoom) for symbol in symbols]
        painter.resetTransform()
        for (x, y), kind in zip(places.tolist(), self._layer.kinds.tolist(), strict=True):
            path, pen, brush = kit[kind]
            if kind != last:
                painter.setPen(pen)
                painter.setBrush(brush)
            if symbols[last := kind].shape is Shape.CIRCLE:
                painter.drawEllipse(path.boundingRect().translated(x, y))
            else:
                painter.drawPath(path.translated(x, y))

    def _style_spots(self, layer: Marks, stage: Stage) -> np.ndarray:
        self.fragmentAtlas.setDevicePixelRatio(stage.pixel_ratio)
        self.fragmentAtlas.clear()
        spots = []
        for symbol in layer.symbols:
            size = (
                2 * np.ceil((tools.FARTHEST_CORNER * symbol.radius + symbol.width) * stage.zoom) + 1
            )
            path, pen, brush = tools.symbol_tools(symbol, stage.zoom / size)  # in a unit square
            spots.append({"pos": (0, 0), "symbol": path, "size": size, "pen": pen, "brush": brush})
        self.setData(spots)
        return self.data


class LabelsItem(_FillsTheView, pg.GraphicsObject):
    def show_layer(self, layer: Labels, stage: Stage) -> None:
        self.prepareGeometryChange()
        self._layer, self._stage = layer, stage

    def paint(self, painter: QPainter, *arguments: object) -> None:
        places = pg.transformCoordinates(painter.transform(), self._stage.placed(self._layer.X).T).T
        painter.resetTransform()
        painter.setFont(tools.font(12 * self._stage.zoom, bold=True))
        painter.setPen(self._layer.colour)
        for (x, y), text in zip(places.tolist(), self._layer.texts, strict=True):
            if backing := self._layer.backing:
                box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-4, -1, 4, 1)
                box.moveCenter(QPointF(x, y))
                painter.fillRect(box, QColor(faded(backing, 0.85)))
            tools.draw_centred(painter, x, y, text)


class PatchesItem(_FillsTheView, pg.GraphicsObject):
    def show_layer(self, layer: Patches, stage: Stage) -> None:
        self.prepareGeometryChange()
        self._layer, self._stage = layer, stage

    def paint(self, painter: QPainter, *arguments: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in self._layer.curves:
            if _is_near(curve, self._stage):
                outline = pg.arrayToQPath(*self._stage.placed(curve).T)
                painter.fillPath(outline, QColor(self._layer.colour))


ITEMS = {
    Field: FieldItem,
    Lines: LinesItem,
    Marks: MarksItem,
    Labels: LabelsItem,
    Patches: PatchesItem,
}
