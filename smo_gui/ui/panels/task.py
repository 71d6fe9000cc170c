"""The Task panel: what is to be learnt, and which pair of classes to look at."""

from smo_gui.app.state import SessionState
from smo_gui.data.errors import InputError
from smo_gui.data.words import short_class_name
from smo_gui.language import tr
from smo_gui.svm.tasks import TASKS
from smo_gui.ui.controls.widgets import Choices, column, label, show_text
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import Session
from smo_gui.ui.work.workbench import Workbench


class PairChoices(Choices):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Pair of classes"), {}, tr("Look at one of the machines that vote"))
        self._session, self._offered_for = session, object()
        self.chosen.connect(lambda pair: session.do(SessionState.choose_pair, pair))

    def refresh(self, is_wanted: bool = True) -> None:
        state = self._session.state
        schema, pairs = state.project.points.all.schema, state.pairs
        self.setVisible(is_wanted and bool(pairs))
        if self._offered_for != (pairs, schema.classes):
            self._offered_for = (pairs, schema.classes)
            names = [short_class_name(schema, number) for number in range(len(schema.classes))]
            titles = {
                (a, b): tr("{second} against {first}", first=names[a], second=names[b])
                for a, b in pairs
            }
            self.offer({None: tr("All the classes"), **titles})
        self.show_value(state.pair)


class TaskPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, work.session.state_changed)
        titles = {name: tr(task.title) for name, task in TASKS.items()}
        self.task = Choices(tr("Task"), titles, tr("What the machine is to learn"))
        self.pair, self.fault = PairChoices(work.session), label(role="alert")
        self.lay_out(
            layout := column(label(tr("Task"), "heading"), self.task, self.fault, self.pair)
        )
        layout.setContentsMargins(10, 0, 10, 0)
        self.fault.hide()
        self.task.chosen.connect(self._choose_task)
        self.session.document_changed.connect(self.fault.hide)

    def refresh(self) -> None:
        self.task.show_value(self.session.state.project.settings.task)
        self.pair.refresh()

    def _choose_task(self, task: str) -> None:
        try:
            self.document.change_task(task)
        except InputError as error:
            show_text(self.fault, str(error))
        self.refresh()
