"""A panel that runs one long job at a time, on the document's present problem."""

from collections.abc import Callable
from typing import Any, Self

from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress
from smo_gui.language import tr
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Pair, Problem
from smo_gui.svm.settings import Settings
from smo_gui.ui.controls.widgets import button, label, show_text
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.threads.jobs import Job
from smo_gui.ui.work.workbench import Workbench


class JobPanel(Panel):
    def __init__(self, work: Workbench, action: str, tip: str) -> None:
        super().__init__(work, work.session.state_changed, work.session.jobs.changed)
        self._action = action
        self._job: Job | None = None
        self._asked: tuple[Dataset, Settings] | None = None
        self.start_button = button(action, tip, self._start_or_cancel)
        self.fault = label(role="alert")
        self.fault.hide()

    @property
    def is_busy(self) -> bool:
        return self._job is not None and not (self._job.is_over or self._job.is_cancelled)

    @property
    def is_current(self) -> bool:
        """Whether the last job was about the present points and settings."""
        return self._asked is not None and self.session.state.is_about(*self._asked)

    @property
    def obstacle(self) -> str:
        """Why the job does not apply at present."""
        return ""

    def start(self) -> None:
        raise NotImplementedError

    def take(self, result: Any) -> None:
        """Receive the job's result, or each of them in turn."""
        raise NotImplementedError

    def take_over(self, earlier: Self) -> None:
        self._job, self._asked = earlier._job, earlier._asked
        if self._job:
            self._job.done, self._job.failed = self._take_and_refresh, self._fail
        if not earlier.fault.isHidden():
            show_text(self.fault, earlier.fault.text())

    def run(self, title: str, work: Callable[[Dataset, Settings, Progress], Any]) -> None:
        self.cancel()
        self.fault.hide()
        asked = self._asked = (self.document.points.training, self.document.project.settings)
        self._job = self.session.jobs.start(
            title, lambda progress: work(*asked, progress), self._take_and_refresh, self._fail
        )
        self.refresh()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def refresh(self) -> None:
        self.start_button.setText(tr("Cancel") if self.is_busy else self._action)
        self.start_button.setEnabled(
            self.is_busy or (self.session.state.can_train and not self.obstacle)
        )

    def _start_or_cancel(self) -> None:
        if self.is_busy:
            self.cancel()
            self.refresh()
        else:
            self.start()

    def _take_and_refresh(self, result: Any) -> None:
        self.take(result)
        self.refresh_soon()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            show_text(self.fault, str(error))
        else:
            self.session.failed.emit(error)


class MachineJobPanel(JobPanel):
    """For a job about one machine: of several, the chosen pair's."""

    _asked_pair: Pair | None = None

    @property
    def is_current(self) -> bool:
        return super().is_current and self._asked_pair == self.session.state.pair

    @property
    def obstacle(self) -> str:
        if self.session.state.pairs and not self.session.state.pair:
            return tr("This is about one machine. Choose a pair of classes, under Task.")
        return ""

    def take_over(self, earlier: Self) -> None:
        super().take_over(earlier)
        self._asked_pair = earlier._asked_pair

    def run_on_problem(self, title: str, work: Callable[[Problem, Progress], Any]) -> None:
        pair = self._asked_pair = self.session.state.pair
        self.run(
            title,
            lambda data, settings, progress: work(
                Plan.of(data, settings).problem_of(pair), progress
            ),
        )
