"""All that commands and gestures act through, made once for a window."""

from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from smo_gui.app.document import Document
from smo_gui.ui.controls.preferences import Preferences
from smo_gui.ui.controls.theme import Theme
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.plot.canvas import Canvas
from smo_gui.ui.session import Session
from smo_gui.ui.work.editing import Editing
from smo_gui.ui.work.exporting import Exporting
from smo_gui.ui.work.gestures import Gestures
from smo_gui.ui.work.opening import Opening
from smo_gui.ui.work.recovery import Recovery
from smo_gui.ui.work.saving import Saving


class Workbench:
    def __init__(self, window: QWidget, document: Document, home: Path) -> None:
        """`home` is the folder for preferences and recovery copies."""
        self.document, self.preferences = document, Preferences(home, window)
        self.theme = Theme(window, self.preferences.get("theme", "system"))
        self.prompts = Prompts(window, self.preferences)
        self.session = Session(document, window)
        self.canvas, self.point_menu = Canvas(self.session.scene, self.theme.style), QMenu(window)
        self.gestures = Gestures(self.canvas, self.session, self.point_menu)
        self.saving = Saving(self.session, self.canvas, self.prompts)
        self.recovery = Recovery(home / "recovery", self.session, self.canvas)
        self.opening = Opening(self.session, self.prompts, self.saving, self.recovery)
        self.exporting = Exporting(self.session, self.canvas, self.prompts, self.saving)
        self.editing = Editing(self.session, self.prompts)
