"""A widget that shows whichever Picture a function makes for its size."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from smo_gui.picture.layers import Picture
from smo_gui.picture.page import Page
from smo_gui.picture.style import Style
from smo_gui.picture.viewport import Bounds
from smo_gui.ui.controls.widgets import named
from smo_gui.ui.plot.figure import Figure


class PictureBox(QWidget):
    def __init__(self, name: str, height: int, tip: str = "") -> None:
        super().__init__(minimumHeight=height)
        named(self, name, tip)
        self.figure, self.title = Figure(self), name
        self._shown: tuple[Callable[[Page], Picture], Style] | None = None

    @property
    def picture(self) -> Picture:
        assert self._shown is not None
        view, style = self._shown
        return view(Page(self.width(), self.height(), Bounds(0, 1, 0, 1), False, style))

    @property
    def view(self) -> Callable[[Page], Picture] | None:
        return self._shown[0] if self._shown else None

    def show_view(self, view: Callable[[Page], Picture], style: Style) -> None:
        self._shown = view, style
        self.figure.show_soon(lambda: self.picture)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.figure.resize(event.size())
        if self._shown:
            self.show_view(*self._shown)
