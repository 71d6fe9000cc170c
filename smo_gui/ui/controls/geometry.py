"""The size of the main window and the widths of its panes, which are kept between launches."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from smo_gui.ui.controls.preferences import Preferences

_USUAL_SIZE = QSize(1280, 720)
_TITLE_BAR_HEIGHT = 40
_SETTINGS_WIDTH = 208
_TABS_WIDTH = 322
_LEAST_SCREEN_WIDTH_FOR_TABS = 1000


def restore_geometry(window: QMainWindow, preferences: Preferences) -> None:
    """Give the window its saved size and place, or else a size that suits the screen."""
    screen = window.screen().availableSize()
    window.resize((screen * 0.8).expandedTo(_USUAL_SIZE))
    if screen.height() < _USUAL_SIZE.height() + _TITLE_BAR_HEIGHT:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.restoreGeometry(preferences.get("geometry", QByteArray()))


class Panes(QSplitter):
    """The settings, the plot and the tabs, side by side. Only the tabs can be collapsed."""

    def __init__(self, settings: QWidget, plot: QWidget, tabs: QWidget) -> None:
        super().__init__(handleWidth=1)
        settings.setMinimumWidth(_SETTINGS_WIDTH)
        for pane in (settings, plot, tabs):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)
        self.setCollapsible(1, False)

    def restore_widths(self, preferences: Preferences) -> None:
        """Give the panes their saved widths, or else widths that suit the screen."""
        width = _USUAL_SIZE.width()
        if self.screen().availableSize().width() < _LEAST_SCREEN_WIDTH_FOR_TABS:
            self.setSizes([_SETTINGS_WIDTH, width, 0])
        else:
            self.setSizes([_SETTINGS_WIDTH, width - _SETTINGS_WIDTH - _TABS_WIDTH, _TABS_WIDTH])
        self.restoreState(preferences.get("panels", QByteArray()))
        self.setCollapsible(0, False)
        if self.sizes()[0] == 0:  # Otherwise there would be no way to see the settings again.
            self.setSizes([_SETTINGS_WIDTH, *self.sizes()[1:]])

    def save_widths(self, preferences: Preferences) -> None:
        """Keep the panes' widths for the next launch."""
        preferences.set("panels", self.saveState())

    def expand_tabs(self) -> None:
        """Show the tabs if they are collapsed."""
        settings, plot, tabs = self.sizes()
        if not tabs:
            self.setSizes([settings, plot - _TABS_WIDTH, _TABS_WIDTH])
