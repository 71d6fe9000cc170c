"""The Check tab: judge alphas from the user's own SMO, on the present points and settings."""

import html
from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QLineEdit

from smo_gui.app.state import SessionState
from smo_gui.data.progress import Progress
from smo_gui.formats.alphas import parse_bias, parse_numbers, read_alphas
from smo_gui.language import mark, tr
from smo_gui.svm.problem import Problem
from smo_gui.teach.check import Verdict, check, why_not_checkable
from smo_gui.teach.judgement import Printed
from smo_gui.teach.wording import verdict_details, verdict_title
from smo_gui.ui.controls.widgets import button, column, form, label, named, row, show_text
from smo_gui.ui.tabs.job_panel import MachineJobPanel
from smo_gui.ui.work.workbench import Workbench

_INTRODUCTION = mark(
    "Is your own SMO right? Open the data that you trained on, and set the same kernel, C and σ. "
    "Then give your alphas, one for each point: a column, a row or a printed NumPy array."
)


class CheckPanel(MachineJobPanel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(
            work,
            tr("Check again"),
            tr("Read the alphas again, and judge them by the present settings"),
        )
        self._read: Callable[[int], Printed] | None = None
        self.verdict: Verdict | None = None
        self.open_button = button(tr("Open alphas…"), tr("Read them from a file"), self._open)
        self.paste_button = button(
            tr("Paste alphas"), tr("Take them from the clipboard"), self._paste
        )
        self.bias = named(
            QLineEdit(placeholderText=tr("optional")), tr("Your b"), tr("b in f = Σ αyK + b")
        )
        self.title, self.hints, self.details = (
            label(rich=True),
            label(role="card"),
            label(role="muted"),
        )
        self.carry_on = button(
            tr("Continue SMO from these alphas"),
            tr("Train, starting from your alphas"),
            self._carry_on,
        )
        self.lay_out(
            column(
                row(self.open_button, self.paste_button),
                row(form({tr("Your b"): self.bias}), self.start_button),
                self.fault,
                self.title,
                self.hints,
                self.carry_on,
                self.details,
                None,
            )
        )
        self.bias.returnPressed.connect(self.start)

    @property
    def obstacle(self) -> str:
        return why_not_checkable(self.document.project.settings) or super().obstacle

    def start(self) -> None:
        read, bias = self._read, self.bias.text()
        if read is None or self.obstacle:
            return

        def work(problem: Problem, progress: Progress) -> Verdict:
            return check(problem, read(len(problem)), parse_bias(bias), progress)

        self.verdict = None
        self.session.do(SessionState.show_checked, None)
        self.run_on_problem(tr("Checking"), work, self._take)

    def refresh(self) -> None:
        super().refresh()
        self.start_button.setVisible(self._read is not None)
        for control in (self.open_button, self.paste_button, self.bias):
            control.setEnabled(self.session.state.can_train and not self.obstacle)
        verdict = self.verdict if self.is_current else None
        self.carry_on.setVisible(bool(verdict and verdict.feasible and not verdict.optimal))
        show_text(self.hints, "\n\n".join(verdict.hints.values()) if verdict else "")
        if verdict is None:
            self.title.hide()
            is_old = tr("Out of date: the points or settings have changed. Check again.")
            return self.details.setText(
                self.obstacle or (is_old if self.verdict else tr(_INTRODUCTION))
            )
        colour = self.theme.style.good if verdict.optimal else self.theme.style.alert
        show_text(
            self.title,
            f"<big><b style='color:{colour}'>{html.escape(verdict_title(verdict))}</b></big>",
        )
        self.details.setText("\n".join(verdict_details(verdict, 8)))

    def _open(self) -> None:
        if path := self.work.prompts.file_to_open(tr("Open your alphas")):
            self._read = lambda count: read_alphas(path, count)
            self.start()

    def _paste(self) -> None:
        text = QApplication.clipboard().text()
        self._read = lambda count: parse_numbers(text, tr("The clipboard"), count)
        self.start()

    def _take(self, verdict: Verdict) -> None:
        self.verdict = verdict
        if self.is_current:
            self.session.do(SessionState.show_checked, verdict)

    def _carry_on(self) -> None:
        if self.verdict and self.is_current:
            self.session.do(SessionState.train, self.verdict.start)
