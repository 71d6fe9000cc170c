"""The toolbar: the commonest commands, with icons in the theme's colours."""

import re
from functools import partial
from itertools import chain

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from smo_gui.app.state import Mode
from smo_gui.language import tr
from smo_gui.ui.controls.icons import icon
from smo_gui.ui.controls.theme import Theme
from smo_gui.ui.controls.widgets import configured
from smo_gui.ui.menus.classes import CLASS_COMMANDS
from smo_gui.ui.menus.commands import Commands, without_mnemonic
from smo_gui.ui.session import Session

# Each command has the icon of its own name.
_GROUPS = (
    ("open", "save", "export"),
    (*CLASS_COMMANDS, "add_class"),
    ("brush", "eraser"),
    ("undo", "redo", "fit"),
    ("play", "iterate", "stop"),
)
_ROOMY, _CLASS_WIDTH = 1130, 60  # pixels
_ON_THE_TIMELINE = ("forward", "back")


def _show_with(separator: QAction, first: QAction) -> None:
    separator.setVisible(first.isVisible())


class Toolbar(QToolBar):
    def __init__(self, commands: Commands, session: Session, theme: Theme) -> None:
        super().__init__(tr("Tools"))
        configured(self, movable=False, iconSize=QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self._commands, self._session, self._theme = commands, session, theme
        self._train = QAction(self)  # a twin of "play", whose icon stands on the accent colour
        self._train.triggered.connect(commands["play"].trigger)
        self._train.setToolTip(commands["play"].toolTip())
        for group in _GROUPS:
            self.addActions([self._train if name == "play" else commands[name] for name in group])
            if group is not _GROUPS[-1]:
                separator, first = self.addSeparator(), commands[group[0]]
                first.visibleChanged.connect(partial(_show_with, separator, first))
        for action in self.actions():  # Chinese writes a menu's key in brackets
            has_own_caption = not re.search(r"\(\w\)", action.iconText())
            if "(&" in action.text() and not has_own_caption:
                action.setIconText(without_mnemonic(action.text()).rstrip("…"))
        buttons = {button.defaultAction(): button for button in self.findChildren(QToolButton)}
        buttons[commands["export"]].setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        buttons[self._train].setProperty("role", "primary")
        self._familiar = [buttons[commands[name]] for name in (*_GROUPS[0], *_GROUPS[3])]
        buttons[commands["add_class"]].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self._shown: object = None
        commands["play"].changed.connect(self._refresh)
        for name in CLASS_COMMANDS:
            commands[name].visibleChanged.connect(self._make_room)
        theme.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()
        super().resizeEvent(event)

    def _make_room(self) -> None:
        """On a small screen the familiar commands give up their names, so that the rest fit."""
        styles = Qt.ToolButtonStyle
        further = sum(self._commands[name].isVisible() for name in CLASS_COMMANDS[2:])
        is_tight = self.width() < _ROOMY + _CLASS_WIDTH * further
        style = styles.ToolButtonIconOnly if is_tight else self.toolButtonStyle()
        for button in self._familiar:
            button.setToolButtonStyle(style)

    def _refresh(self) -> None:
        play, style = self._commands["play"], self._theme.style
        if self._shown == (shown := (play.text(), play.isEnabled(), style)):
            return
        self._shown, title = shown, without_mnemonic(play.text())
        shape = "pause" if self._session.state.mode is Mode.PLAYING else "play"
        for name in set(chain(*_GROUPS, _ON_THE_TIMELINE)) - set(CLASS_COMMANDS):
            self._commands[name].setIcon(icon(shape if name == "play" else name, style.ink))
            self._commands[name].setIconVisibleInMenu(False)
        configured(self._train, text=title, icon=icon(shape, style.paper), enabled=play.isEnabled())
