"""The commands that choose the class to place. They follow the document's classes."""

import html
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu

from smo_gui.data.targets import Target
from smo_gui.data.words import short_class_name
from smo_gui.language import tr
from smo_gui.picture.layers import Symbol
from smo_gui.picture.looks import point_symbols
from smo_gui.ui.menus.commands import Commands
from smo_gui.ui.plot import tools
from smo_gui.ui.work.workbench import Workbench

CLASS_COMMANDS = tuple(f"class_{key}" for key in range(1, 10))
_MOST_NAMED = 3  # with more, the toolbar shows their keys and not their names


class ClassCommands(QObject):
    def __init__(self, commands: Commands, menu: QMenu, work: Workbench) -> None:
        super().__init__(menu)
        self._commands, self._work, group = commands, work, QActionGroup(self)
        for place, name in enumerate(CLASS_COMMANDS):
            choose = partial(self._choose, place)
            group.addAction(commands.add(menu, name, "", choose, str(place + 1), checked=False))
        commands.add(menu, "add_class", tr("Add a cla&ss"), self._add_class, "C")
        self._shown: object = None
        work.session.state_changed.connect(self._refresh)
        work.theme.changed.connect(self._refresh)
        self._refresh()

    def _choose(self, place: int, _: bool = True) -> None:
        self._work.gestures.chosen = self._work.document.points.kept.schema.shown_order[place]
        self._commands[CLASS_COMMANDS[place]].setChecked(True)
        if self._commands["eraser"].isChecked():
            self._commands["eraser"].trigger()

    def _add_class(self) -> None:
        self._work.document.add_class()
        self._choose(len(self._work.document.points.kept.schema.classes) - 1)

    def _refresh(self) -> None:
        state, style, gestures = (
            self._work.session.state,
            self._work.theme.style,
            self._work.gestures,
        )
        schema, is_open = state.project.points.kept.schema, not state.project.is_locked
        applies = state.task.target is Target.CLASSES and is_open and state.project.points.is_planar
        if self._shown == (shown := (schema.classes, applies, style)):
            return
        self._shown, order = shown, schema.shown_order if applies else []
        if gestures.chosen not in order[: len(CLASS_COMMANDS)]:
            gestures.chosen = order[0] if order else 1
        self._commands["add_class"].setVisible(applies and len(order) < len(CLASS_COMMANDS))
        symbols = point_symbols(max(len(order), 2), False, 5.0, style)
        for place, name in enumerate(CLASS_COMMANDS):
            action = self._commands[name]
            action.setVisible(place < len(order))
            if place >= len(order):
                continue
            title = short_class_name(schema, order[place]).replace("&", "&&")
            is_named = schema.is_signed or len(order) <= _MOST_NAMED
            short = short_class_name(schema, order[place], 10).replace("&", "&&")
            action.setText(tr("Place {name}", name=title))
            action.setIconText(short if is_named else str(place + 1))
            tip = tr(
                "A click places {name}", name=html.escape(short_class_name(schema, order[place]))
            )
            action.setToolTip(f"<nobr>{tip} ({place + 1})</nobr>")
            action.setIcon(_icon(symbols[order[place]]))
            action.setChecked(order[place] == gestures.chosen)


def _icon(symbol: Symbol) -> QIcon:
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    path, pen, brush = tools.symbol_tools(symbol, 4.0)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(brush)
        painter.drawPath(path.translated(36, 37))
    return QIcon(pixmap)
