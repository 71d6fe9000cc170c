"""The Task panel: what is to be learnt, and which pair of classes to look at."""

from smo_gui.app.state import SessionState
from smo_gui.data.errors import InputError
from smo_gui.data.words import short_class_name
from smo_gui.language import tr
from smo_gui.svm.tasks import TASKS
from smo_gui.ui.controls.widgets import Choices, column, label, show_text
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.work.workbench import Workbench


class TaskPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, work.session.state_changed)
        titles = {name: tr(task.title) for name, task in TASKS.items()}
        self.task = Choices(tr("Task"), titles, tr("What the machine is to learn"))
        self.pair = Choices(tr("Pair of classes"), {}, tr("Look at one of the machines that vote"))
        self.fault = label(role="alert")
        self._offered: object = None
        self.lay_out(
            layout := column(label(tr("Task"), "heading"), self.task, self.fault, self.pair)
        )
        layout.setContentsMargins(10, 0, 10, 0)
        self.fault.hide()
        self.task.chosen.connect(self._choose_task)
        self.pair.chosen.connect(lambda pair: self.session.do(SessionState.choose_pair, pair))
        self.document.changed.connect(self.fault.hide)

    def refresh(self) -> None:
        state = self.session.state
        schema, pairs = state.project.points.all.schema, state.pairs
        self.task.show_value(state.project.settings.task)
        self.pair.setVisible(bool(pairs))
        if self._offered != (pairs, schema.classes):
            self._offered = (pairs, schema.classes)
            names = [short_class_name(schema, number) for number in range(len(schema.classes))]
            titles = {
                (a, b): tr("{second} against {first}", first=names[a], second=names[b])
                for a, b in pairs
            }
            self.pair.offer({None: tr("All the classes"), **titles})
        self.pair.show_value(state.pair)

    def _choose_task(self, task: str) -> None:
        try:
            self.document.change_task(task)
        except InputError as error:
            show_text(self.fault, str(error))
        self.refresh()
