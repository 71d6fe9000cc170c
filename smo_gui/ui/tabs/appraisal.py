"""The parts of the Result tab that take further work: cross-validation, and the features' ranks."""

from collections.abc import Callable
from functools import partial
from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from smo_gui.data.dataset import Dataset
from smo_gui.data.errors import InputError
from smo_gui.data.words import Figure, number, one_line
from smo_gui.language import tr
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.assessment.importance import Ranking, assess
from smo_gui.svm.assessment.validation import Validation, why_not_scorable
from smo_gui.svm.solution import Solution
from smo_gui.ui.controls.widgets import (
    Figures,
    button,
    column,
    configured,
    holder,
    label,
    show_text,
)
from smo_gui.ui.session import Session
from smo_gui.ui.threads.jobs import Job

_CALM_MS = 300  # without a change, so that it never competes with a slider
_UNASKED = 400_000  # rows × features, up to which it begins by itself
_MOST_RANKED = 30


def _are_comparable(one: Solution, other: Solution) -> bool:
    return one.plan.data is other.plan.data and one.plan.task.target is other.plan.task.target


class Appraisal(QWidget):
    """`follow` is told of each solution. The owner lays out the two parts."""

    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._changed = session, changed
        self._solution: Solution | None = None
        self._test: Dataset | None = None
        self._job: Job | None = None
        self.validation: Validation | None = None
        # The newest scores for these rows, which stand greyed while a slider moves.
        self.last_validation: Validation | None = None
        self.ranking: Ranking | None = None
        self.scores, self.ranks = Figures(), Figures()
        self._fault, self._meaning = label(role="muted"), label(role="muted")
        self.start_button = button(
            tr("Cross-validate and rank the features"),
            tr("This trains five more models"),
            self.start,
        )
        self._validated = holder(
            configured(
                column(label(tr("Cross-validated"), "heading"), self.scores, self._fault), spacing=3
            )
        )
        self.ranked = holder(
            configured(
                column(label(tr("Features"), "heading"), self._meaning, self.ranks), spacing=3
            )
        )
        self.setLayout(column(self.start_button, self._validated))
        self.calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self.calm.timeout.connect(self.start)

    def follow(self, solution: Solution | None, test: Dataset | None) -> None:
        """Only a table is appraised, and only at its optimum.

        The `test` rows come with the solution, since the document may change in the meantime.
        """
        self._test = test
        data = solution.plan.data if solution else None
        is_table = data is not None and (data.schema.has_names or data.X.shape[1] > 2)
        applies = bool(solution and is_table and not solution.given)
        is_final = solution is not None and solution.status not in (Status.RUNNING, Status.ENDED)
        final = solution if applies and is_final else None
        if final is not self._solution:
            if not (final and self._solution and _are_comparable(final, self._solution)):
                self.last_validation = None
            self._solution = final
            if self._job:
                self._job.cancel()
            self.calm.stop()
            self._job, self.validation, self.ranking = None, None, None
            self._fault.hide()
            if final and final.plan.data.X.size <= _UNASKED:
                self.calm.start()
        is_scorable = applies and not why_not_scorable(self._session.document.project.settings)
        is_wide = applies and data is not None and data.X.shape[1] > 2
        is_large = data is not None and data.X.size > _UNASKED
        self.start_button.setVisible(
            applies and is_large and (self._job is None or self._job.is_cancelled)
        )
        self.start_button.setEnabled(final is not None)
        self.setVisible(applies)
        # Old figures stay, greyed, so that nothing jumps while a slider moves.
        self._validated.setVisible(
            is_scorable and bool(self.scores.values or self._fault.isVisibleTo(self._validated))
        )
        self.ranked.setVisible(is_wide and bool(self._meaning.text()))
        self.scores.setEnabled(self.validation is not None)
        self.ranks.setEnabled(self.ranking is not None)

    def forget(self) -> None:
        self.follow(None, None)  # a hidden tab is not refreshed, so it would go on working
        self.scores.show_figures({})
        self._meaning.clear()

    def start(self) -> None:
        if not (solution := self._solution):
            return
        self.calm.stop()
        is_scorable = not why_not_scorable(solution.plan.settings)
        title = tr("Cross-validating") if is_scorable else tr("Ranking the features")
        work = partial(assess, solution, self._test)
        self._job = self._session.jobs.start(title, work, self._take, self._fail)
        self._changed()

    def take_over(self, earlier: Self) -> None:
        """Carry on with its jobs and its results, which can take minutes for a large table."""
        if not earlier._job:
            return
        self.calm.stop()
        self._solution, self._test, self._job = earlier._solution, earlier._test, earlier._job
        self._job.done, self._job.failed = self._take, self._fail
        if not earlier._fault.isHidden():
            show_text(self._fault, earlier._fault.text())
        if earlier.validation:
            self._take_validation(earlier.validation)
        if earlier.ranking:
            self._take_ranking(earlier.ranking)

    def _take(self, result: Validation | Ranking) -> None:
        if isinstance(result, Ranking):
            self._take_ranking(result)
        else:
            self._take_validation(result)

    def _take_validation(self, validation: Validation) -> None:
        self.validation = self.last_validation = validation
        self.scores.show_figures(validation.figures)
        self._changed()

    def _take_ranking(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._meaning.setText(tr(ranking.meaning))
        values = (
            f"{round(v, 3) + 0:.1%}".replace("-", "−") if ranking.are_shares else number(v, 3)
            for v in ranking.values
        )
        figures = (
            Figure(one_line(name, 34), value, "")
            for name, value in zip(ranking.names, values, strict=True)
        )
        self.ranks.show_figures(
            {str(k): each for k, each in zip(range(_MOST_RANKED), figures, strict=False)}
        )
        self._changed()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            return self._session.failed.emit(error)
        self.last_validation = None
        show_text(self._fault, str(error))
        self._changed()
