"""The commands for a lecture: the lessons, the further layers, and what a presentation offers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from smo_gui.app.lessons import LECTURES
from smo_gui.formats.stored.staging import CONTROLS
from smo_gui.language import tr
from smo_gui.picture.scene import IDEAS, PARTS
from smo_gui.picture.views.geometry import linear_fit
from smo_gui.teach.objective import has_objective
from smo_gui.ui.menus.commands import Commands
from smo_gui.ui.work.workbench import Workbench


class TeachingCommands(QObject):
    def __init__(
        self, parent: QObject, commands: Commands, work: Workbench, turn_page: Callable[[int], None]
    ) -> None:
        super().__init__(parent)
        self._commands, self._work, self._session = commands, work, work.session
        self._turn_page = turn_page

    def fill_lessons(self, menu: QMenu) -> None:
        add, number = self._commands.add, 0
        for lecture, lessons in LECTURES.items():
            menu.addAction(tr(lecture)).setEnabled(False)
            for name, lesson in lessons.items():
                number += 1
                caption = f"{'&' * (number < 10)}{number}  {tr(lesson.title)}"
                add(menu, f"lesson_{name}", caption, partial(self._work.opening.lesson, name))
            menu.addSeparator()
        add(menu, "next_scene", tr("&Next"), partial(self._turn_page, 1))
        add(menu, "previous_scene", tr("&Previous"), partial(self._turn_page, -1))

    def add_ideas(self, menu: QMenu) -> None:
        add, session, ideas = self._commands.add, self._session, menu.addMenu(tr("E&xplain"))
        for part, caption in IDEAS.items():
            add(ideas, f"show_{part}", tr(caption), partial(session.show_part, part), checked=False)
        ideas.addSeparator()
        add(
            ideas,
            "answer",
            tr("Hide the &answer"),
            lambda on: session.restage(hides_answer=on),
            "H",
            checked=False,
        )
        ideas.aboutToShow.connect(self._enable_ideas)

    def add_controls(self, menu: QMenu) -> None:
        controls = menu.addMenu(tr("P&resentation offers"))
        for name, caption in CONTROLS.items():
            self._commands.add(
                controls, f"offer_{name}", tr(caption), partial(self._offer, name), checked=False
            )
        self._session.parts_changed.connect(self._check)
        self._check()

    def _offer(self, control: str, is_on: bool) -> None:
        controls = self._session.staging.controls
        self._session.restage(controls=controls | {control} if is_on else controls - {control})

    def _enable_ideas(self) -> None:
        scene, fit = self._session.scene, self._session.fit
        has_loss, is_linear = bool(fit and has_objective(fit)), linear_fit(scene) is not None
        applies = {
            "normal": is_linear,
            "slack": is_linear,
            "rival": is_linear and has_loss,
            "loss": has_loss,
        }
        for part in IDEAS:
            action = self._commands[f"show_{part}"]
            action.setEnabled(applies[part] or action.isChecked())

    def _check(self) -> None:
        staging, commands = self._session.staging, self._commands
        for part in PARTS | IDEAS:
            commands[f"show_{part}"].setChecked(part not in staging.hidden)
        for name in CONTROLS:
            commands[f"offer_{name}"].setChecked(name in staging.controls)
        commands["answer"].setChecked(staging.hides_answer)
        commands["answer"].setIconText(
            tr("Show the answer") if staging.hides_answer else tr("Hide the answer")
        )
