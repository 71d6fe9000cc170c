"""The look of the widgets, light or dark, from the same colours as the plot."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from smo_gui.language import mark
from smo_gui.picture.style import DARK, LIGHT, Style

THEMES = {"system": mark("&System"), "light": mark("&Light"), "dark": mark("&Dark")}

_SHEET = """
QToolBar {{ border: none; border-bottom: 1px solid {rule}; padding: 3px 6px; spacing: 2px; }}
QToolBar::separator {{ background: {rule}; width: 1px; margin: 5px 7px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; }}
QToolButton:hover, QToolButton:focus {{ border-color: {rule}; background: {paper}; }}
QToolButton:checked {{ border-color: {accent}; background: {paper}; }}
QToolButton[role="disclosure"]:checked {{ border-color: transparent; background: none; }}
QToolButton[role="primary"] {{
    background: {accent}; color: {paper}; font-weight: bold; min-width: 68px;
}}
QToolButton[role="primary"]:disabled {{ background: {rule}; }}
QToolButton::menu-indicator {{ image: none; }}
QSplitter::handle {{ background: {rule}; }}
QStatusBar {{ border-top: 1px solid {rule}; }}
QStatusBar::item {{ border: none; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {rule}; }}
QTabBar::tab {{
    padding: 7px 3px; border: none; border-bottom: 2px solid transparent; color: {muted};
}}
QTabBar::tab:selected {{ border-bottom-color: {accent}; color: {ink}; }}
QTabBar::tab:selected:focus {{ background: {paper}; }}
QLabel[role="heading"] {{ color: {muted}; font-weight: bold; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="alert"] {{ color: {alert}; }}
QLabel[role="card"] {{
    background: {paper}; border: 1px solid {rule}; border-radius: 5px; padding: 6px;
}}
QLabel[role="note"] {{
    border-bottom: 1px solid {rule}; border-left: 3px solid {accent}; padding: 7px 10px;
}}
"""
# The style's own outline would be darker than the panel, and so unseen.
_DARK_SHEET = "QCheckBox::indicator:unchecked {{ border: 1px solid {muted}; background: {paper}; }}"


class Theme(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, choice: str) -> None:
        super().__init__(window)
        self._window, self.style = window, LIGHT
        self.choice = choice if choice in THEMES else "system"
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._apply()

    def set_zoom(self, zoom: float) -> None:
        self.style = replace(self.style, zoom=zoom)
        self.changed.emit()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = self.choice == "dark" or (self.choice != "light" and system_is_dark)
        colours = DARK if is_dark else LIGHT
        self.style = replace(colours, zoom=self.style.zoom)
        QApplication.setPalette(_palette(colours))
        self._window.setStyleSheet((_SHEET + _DARK_SHEET * is_dark).format(**vars(self.style)))
        self.changed.emit()


def _palette(style: Style) -> QPalette:
    palette, role = QPalette(QColor(style.panel)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText)
    colours = {
        style.panel: (role.Window, role.AlternateBase),
        style.paper: (role.Base, role.HighlightedText, role.ToolTipBase),
        style.ink: (*texts, role.ToolTipText),
        style.muted: (role.PlaceholderText,),
        style.accent: (role.Highlight, role.Accent, role.Link),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(role.Button, QColor(style.rule if style is DARK else style.panel))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Button, QColor(style.panel))
    for each in texts:
        palette.setColor(
            QPalette.ColorGroup.Disabled, each, QColor("#8792a1" if style is DARK else "#a0a8b3")
        )
    return palette
