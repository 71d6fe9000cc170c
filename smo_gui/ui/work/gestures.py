"""What the mouse does on the canvas. Edits go to the document; the canvas changes nothing."""

import html
import time
from collections.abc import Callable
from enum import Enum

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QMouseEvent, QNativeGestureEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from smo_gui.app.viewing import row_name
from smo_gui.data.dataset import Floats, class_code, class_numbers
from smo_gui.data.targets import Target
from smo_gui.data.words import class_titles, feature_titles, number, one_line, value_text
from smo_gui.language import tr
from smo_gui.picture.layers import Stroke
from smo_gui.picture.looks import mark_radius
from smo_gui.picture.scene import Scene
from smo_gui.picture.views.geometry import rival_ends
from smo_gui.teach.pointing import answer_at, facts_of_point
from smo_gui.ui.plot import tools
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.session import NO_ROWS, Session

_TOOL_RADIUS = 26  # pixels
_SPRAY_EVERY_MS = 45
_DEGREES_A_PIXEL = 0.35
_HANDLE_REACH, _LINE_REACH = 12, 5  # pixels
_CLICK_SLOP = 5  # a press that moves less than this is a click


class Tool(Enum):
    POINT, BRUSH, ERASER = range(3)


class Gestures(QObject):
    pointed = Signal(str)  # the place under the mouse, in words

    def __init__(self, canvas: Canvas, session: Session, menu: QMenu) -> None:
        """`menu` opens on a right-clicked point."""
        super().__init__(canvas)
        self._canvas, self._session, self._menu = canvas, session, menu
        self._document = session.document
        self.tool, self.chosen = Tool.POINT, 1  # the number of a class
        self._rng = np.random.default_rng(0)
        self._spray = QTimer(self, interval=_SPRAY_EVERY_MS)
        self._spray.timeout.connect(self._use_tool)
        self._gesture: object | None = None  # one for each press, to make it one undo step
        self._pressed = self._last = QPointF()
        self._row: int | None = None
        self._handles: list[int] = []  # of the rival line, that are held
        self._is_other = self._is_drag = False
        self._button = Qt.MouseButton.NoButton
        self._placed_at = -np.inf
        self._handlers: dict[QEvent.Type, Callable] = {
            QEvent.Type.MouseButtonPress: self._press,
            QEvent.Type.MouseButtonDblClick: self._press,  # fast clicks each count
            QEvent.Type.MouseMove: self._move,
            QEvent.Type.MouseButtonRelease: self._release,
            QEvent.Type.Wheel: self._wheel,
            QEvent.Type.NativeGesture: self._pinch,
            QEvent.Type.Leave: lambda _: self.pointed.emit(""),
        }
        canvas.setMouseTracking(True)
        canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        canvas.installEventFilter(self)
        session.selection_changed.connect(self._drop_stale_row)
        self.set_tool(Tool.POINT)

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self._canvas.setCursor(
            Qt.CursorShape.CrossCursor if tool is Tool.POINT else self._ring_cursor()
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        handler = self._handlers.get(event.type())
        if handler:
            handler(event)
        return handler is not None

    def _press(self, event: QMouseEvent) -> None:
        place, self._button = event.position(), event.button()
        if not self._canvas.area.contains(place):
            return
        self._canvas.setFocus()
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._is_other = self._button == Qt.MouseButton.RightButton or shift
        self._gesture, self._pressed, self._last = object(), place, place
        self._row, self._is_drag = self._row_at(place), False
        self._handles = self._rival_handles_at(place)
        if self._uses_tool:
            self._use_tool()
            self._spray.start()

    @property
    def _uses_tool(self) -> bool:
        is_middle = self._button == Qt.MouseButton.MiddleButton
        has_tool = self.tool is not Tool.POINT and not self._handles
        return has_tool and not is_middle and self._session.can_draw

    def _move(self, event: QMouseEvent) -> None:
        place = event.position()
        if self._gesture is None:
            return self._hover(event)
        self._is_drag |= (place - self._pressed).manhattanLength() > _CLICK_SLOP
        if self._uses_tool:
            before, self._last = self._last, place
            if self.tool is Tool.ERASER:
                self._erase(before, place)
        elif self._is_drag and self._button != Qt.MouseButton.RightButton:
            is_middle = self._button == Qt.MouseButton.MiddleButton
            if self._handles and not is_middle:
                self._move_rival(self._canvas.to_data(place) - self._canvas.to_data(self._last))
            elif self._scene.view == "lift":
                moved = (place - self._last) * _DEGREES_A_PIXEL
                self._session.restage(turn=self._session.staging.turn.by(moved.x(), moved.y()))
            elif self._row is None or is_middle or not self._session.can_draw:
                self._canvas.pan(place - self._last)
            else:
                points = self._document.points.moved(self._row, self._aimed_at(place))
                self._document.edit(tr("Move point"), self._gesture, points=points)
            self._last = place

    def _release(self, event: QMouseEvent) -> None:
        self._spray.stop()
        was_pressed, self._gesture = self._gesture is not None, None
        is_drag = self._is_drag and self._button != Qt.MouseButton.RightButton
        if (
            not was_pressed
            or is_drag
            or self._handles
            or self._uses_tool
            or self._button == Qt.MouseButton.MiddleButton
        ):
            return
        in_a_burst = time.monotonic() - self._placed_at < QApplication.doubleClickInterval() / 1000
        if self._row is None and not self._session.can_draw:
            self._session.select(NO_ROWS)
        elif self._row is None or (in_a_burst and self._session.can_draw):
            self._placed_at = time.monotonic()
            self._add(tr("Add point"), self._aimed_at(self._pressed)[None])
        else:
            self._session.click(self._row)
            if self._is_other:
                self._menu.popup(event.globalPosition().toPoint())

    def _wheel(self, event: QWheelEvent) -> None:
        self._canvas.zoom(1.0015 ** max(min(event.angleDelta().y(), 1200), -1200), event.position())
        self._hover(event)

    def _pinch(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._canvas.zoom(max(1 + event.value(), 0.1), event.position())

    def _add(self, title: str, X: Floats) -> None:
        if not self._document.points.kept.schema.classes:
            return self.pointed.emit(tr("A point here needs a target too: use Edit ▸ Add point."))
        is_other = self._is_other and self._session.state.task.target is Target.CLASSES
        y = np.full(len(X), class_code(int(self.chosen == 0) if is_other else self.chosen))
        self._document.edit(title, self._gesture, points=self._document.points.added(X, y))

    def _rival_handles_at(self, place: QPointF) -> list[int]:
        """One turns the line. Held anywhere else, both move."""
        if (ends := rival_ends(self._scene)) is None:
            return []
        offsets = self._canvas.viewport.to_pixels(ends) - self._canvas.to_pixels(place)
        distances, zoom = np.hypot(*offsets.T), self._canvas.page.style.zoom
        if distances.min() <= _HANDLE_REACH * zoom:
            return [int(distances.argmin())]
        apart = abs(np.linalg.det(offsets)) / np.hypot(*(offsets[1] - offsets[0]))
        return [0, 1] if self._row is None and apart <= _LINE_REACH * zoom else []

    def _move_rival(self, shift: Floats) -> None:
        if (ends := rival_ends(self._scene)) is not None:
            ends[self._handles] += shift
            if np.hypot(*np.diff(self._canvas.viewport.to_pixels(ends), axis=0)[0]) > 1:
                self._session.restage(rival=tuple(ends.ravel().tolist()))

    def _aimed_at(self, place: QPointF) -> Floats:
        x = self._canvas.to_data(place)
        return x if "grid" in self._session.hidden else self._canvas.viewport.snapped(x)

    def _use_tool(self) -> None:
        if self.tool is Tool.ERASER:
            return self._erase(self._last, self._last)
        radius, angle = _TOOL_RADIUS * np.sqrt(self._rng.random()), self._rng.uniform(0, 2 * np.pi)
        offset = QPointF(radius * np.cos(angle), radius * np.sin(angle))
        self._add(tr("Spray"), self._canvas.to_data(self._last + offset)[None])

    def _erase(self, start: QPointF, end: QPointF) -> None:
        """Everything along the stroke, however fast the mouse went."""
        offsets = self._offsets_from(start)
        stroke = np.array((end - start).toTuple())
        along = (offsets @ stroke / (stroke @ stroke or 1)).clip(0, 1)
        near = np.hypot(*(offsets - along[:, None] * stroke).T) <= _TOOL_RADIUS
        self._document.edit(tr("Erase"), self._gesture, points=self._document.points.without(near))

    @property
    def _scene(self) -> Scene:
        return self._canvas.scene

    def _offsets_from(self, place: QPointF) -> Floats:
        pixels = self._canvas.viewport.to_pixels(self._scene.places)
        hidden = self._session.hidden  # what cannot be seen cannot be picked or erased
        if not hidden.isdisjoint(("points", "test")):
            is_hidden = np.where(self._scene.points.is_test, "test" in hidden, "points" in hidden)
            pixels = np.where(is_hidden[:, None], np.inf, pixels)
        return (pixels - self._canvas.to_pixels(place)).clip(-1e6, 1e6)

    def _row_at(self, place: QPointF) -> int | None:
        projection = self._scene.projection
        if projection and projection.points is not self._document.points:
            return None
        offsets = self._offsets_from(place)
        squares = np.einsum("ij,ij->i", offsets, offsets)
        reach = (
            mark_radius(len(squares)) + (2.5 if self._session.can_draw else 8)
        ) * self._canvas.page.style.zoom
        return int(squares.argmin()) if len(squares) and squares.min() <= reach**2 else None

    def _drop_stale_row(self) -> None:
        if self._session.selection is NO_ROWS:  # the rows were renumbered, perhaps in mid-drag
            self._row = None

    def _hover(self, event: QMouseEvent | QWheelEvent) -> None:
        place, session = event.position(), self._session
        if not self._canvas.area.contains(place):
            return self.pointed.emit("")
        x = self._canvas.to_data(place)
        answer = ""
        tells = not session.staging.hides_answer
        if session.current and tells and not self._scene.projection:
            answer = answer_at(session.cut.rows_at(x[None])[0], session.current, session.fit)
        where = f"({number(x[0])}, {number(x[1])})   {answer}".strip()
        self.pointed.emit(tr("Drag to turn it") if self._scene.view == "lift" else where)
        row = self._row_at(place) if self.tool is Tool.POINT else None
        QToolTip.showText(
            event.globalPosition().toPoint(),
            "" if row is None else self.describe(row),
            self._canvas,
        )

    def describe(self, row: int) -> str:
        points, session, data = self._document.points, self._session, self._document.points.kept
        name = tr("point") if data.schema.classes else f"y = {number(data.y[row])}"
        if session.state.task.target is Target.CLASSES:
            name = class_titles(data.schema)[class_numbers(data.y)[row]]
        name, cut = f"<b>{html.escape(name)}</b>", session.cut
        if points.is_planar:
            lines = [
                tr(
                    "{name} at ({x}, {y})",
                    name=name,
                    x=number(data.X[row, 0]),
                    y=number(data.X[row, 1]),
                )
            ]
        else:
            titles, axes = feature_titles(data.schema), [k for k in cut.axes if k is not None]
            values = (f"{titles[k]} = {value_text(data.schema, k, data.X[row, k])}" for k in axes)
            lines = [name, *map(html.escape, values)]
        if data.ids is not None and (data.schema.id_name or not points.is_planar):
            lines[0] = f"{html.escape(one_line(row_name(points, row), 40))}: {lines[0]}"
        if session.current and not (session.current.has_failed or session.staging.hides_answer):
            lines += map(html.escape, facts_of_point(points, row, session.current, session.fit))
        return "<p style='white-space:pre'>" + "<br>".join(lines) + "</p>"

    def _ring_cursor(self) -> QCursor:
        ratio, side = self._canvas.devicePixelRatioF(), 2 * _TOOL_RADIUS + 4
        pixmap = QPixmap(round(side * ratio), round(side * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(tools.pen(Stroke(self._canvas.page.style.muted, 1.5)))
            for radius in (_TOOL_RADIUS, 1):
                painter.drawEllipse(QPointF(side / 2, side / 2), radius, radius)
        return QCursor(pixmap)
