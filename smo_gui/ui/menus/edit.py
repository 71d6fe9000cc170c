"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from smo_gui.language import tr
from smo_gui.ui.menus.classes import ClassCommands
from smo_gui.ui.menus.commands import Commands, Key
from smo_gui.ui.work.gestures import Tool
from smo_gui.ui.work.workbench import Workbench

BRUSH_KEY = "B"


def fill_edit_menu(commands: Commands, work: Workbench, menu: QMenu) -> None:
    def choose_tool(tool: Tool, is_on: bool) -> None:
        work.gestures.set_tool(tool if is_on else Tool.POINT)

    add, editing = commands.add, work.editing
    add(menu, "undo", tr("&Undo"), work.document.undo, Key.Undo).setIconText(tr("Undo"))
    add(menu, "redo", tr("&Redo"), work.document.redo, "Ctrl+Shift+Z Ctrl+Y").setIconText(
        tr("Redo")
    )
    menu.addSeparator()
    add(menu, "copy", tr("&Copy plot"), work.exporting.copy_plot, "Ctrl+Shift+C")
    add(menu, "paste", tr("&Paste table"), work.opening.paste, Key.Paste)
    menu.addSeparator()
    ClassCommands(commands, menu, work)
    tools = QActionGroup(menu)
    tools.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
    for name, tool, caption, key, tip in (
        ("brush", Tool.BRUSH, tr("&Brush"), BRUSH_KEY, tr("Drag to spray points")),
        ("eraser", Tool.ERASER, tr("&Eraser"), "E", tr("Drag to erase points")),
    ):
        is_chosen = work.gestures.tool is tool
        tools.addAction(add(menu, name, caption, partial(choose_tool, tool), key, tip, is_chosen))
    menu.addSeparator()
    add(menu, "lock", tr("Loc&k the points"), work.document.lock, "Ctrl+K", checked=False)
    add(menu, "add", tr("&Add point…"), editing.add_point, "A")
    on_a_point = [
        add(menu, "move", tr("&Move point…"), editing.move_point, "M"),
        add(menu, "flip", tr("&Flip class"), editing.flip, "F"),
        add(menu, "delete", tr("&Delete"), editing.delete, "Del Backspace"),
    ]
    work.point_menu.addActions(on_a_point)
    add(menu, "clear", tr("C&lear all points"), editing.clear, "Ctrl+L")
    menu.addSeparator()
    add(menu, "note", tr("&Note…"), editing.edit_note)
