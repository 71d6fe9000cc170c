"""The Check tab: judge the steps or the alphas of the user's own SMO, on the present problem."""

import html
from pathlib import Path
from typing import Self

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from smo_gui.app.state import SessionState
from smo_gui.data.progress import Progress
from smo_gui.formats.alphas import parse_bias, parse_numbers, read_alphas
from smo_gui.formats.traces import PRINTING, parse_trace, read_trace
from smo_gui.language import mark, tr
from smo_gui.svm.problem import Problem
from smo_gui.teach.check import Verdict, check, why_not_checkable
from smo_gui.teach.traces.review import Review, review
from smo_gui.teach.wording import verdict_details, verdict_title
from smo_gui.ui.controls.widgets import (
    Choices,
    button,
    column,
    form,
    holder,
    label,
    named,
    row,
    show_text,
    translated,
)
from smo_gui.ui.tabs.job_panel import MachineJobPanel
from smo_gui.ui.work.workbench import Workbench

_INTRODUCTION = mark(
    "Is your own SMO right? Open the data that you trained on, and set the same kernel, C and σ."
)
_KINDS = {"trace": mark("Each of its steps"), "alphas": mark("Its final alphas")}
_ADVICE = {
    "trace": mark("Print this line after each step. Then give all the output, other lines too."),
    "alphas": mark("Give one α for each point: a column, a row or a printed NumPy array."),
}


class CheckPanel(MachineJobPanel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(
            work, tr("Check again"), tr("Read it again, and judge it by the present settings")
        )
        self._source: Path | str | None = None  # a file, or pasted text
        self.verdict: Verdict | None = None
        self.review: Review | None = None
        self.kind = Choices(tr("What to check"), translated(_KINDS))
        self.language = Choices(tr("Your programming language"), {name: name for name in PRINTING})
        self.line = label(role="card")
        self.line.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy_button = button(
            tr("Copy"),
            tr("Copy the line"),
            lambda: QApplication.clipboard().setText(self.line.text()),
        )
        self.from_one = named(QCheckBox(tr("Rows count from 1")), tr("Rows count from 1"))
        self._printing = holder(
            column(row(self.language, self.copy_button), self.line, self.from_one)
        )
        self.open_button = button(tr("Open…"), tr("Read it from a file"), self._open)
        self.paste_button = button(tr("Paste"), tr("Take it from the clipboard"), self._paste)
        self.bias = named(
            QLineEdit(placeholderText=tr("optional")), tr("Your b"), tr("b in f = Σ αyK + b")
        )
        self._bias_row, self._advice = holder(form({tr("Your b"): self.bias})), label(role="muted")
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
        self.show_button = button(
            tr("Show that step's formulas"),
            tr("With your values beside the right ones"),
            self._show_step,
        )
        self.play_button = button(tr("Play my run"), tr("From its first step"), self._play)
        top = (
            self.kind,
            self._advice,
            self._printing,
            self._bias_row,
            row(self.open_button, self.paste_button, self.start_button),
        )
        result = (
            self.fault,
            self.title,
            self.hints,
            self.carry_on,
            row(self.show_button, self.play_button),
            self.details,
        )
        self._controls = holder(column(*top))
        self.lay_out(column(self._controls, *result, None))
        self.bias.returnPressed.connect(self.start)
        self.kind.chosen.connect(self._forget)
        self.language.chosen.connect(self._choose_language)
        self.from_one.clicked.connect(self.start)
        self._choose_language(self.language.value)

    @property
    def obstacle(self) -> str:
        return why_not_checkable(self.document.project.settings) or super().obstacle

    def start(self) -> None:
        source, bias, first = self._source, self.bias.text(), int(self.from_one.isChecked())
        if source is None or self.obstacle:
            return
        name, is_trace = tr("The clipboard"), self.kind.value == "trace"

        def work(problem: Problem, progress: Progress) -> Verdict | Review:
            count = len(problem)
            if is_trace:
                trace = (
                    read_trace(source, count, first)
                    if isinstance(source, Path)
                    else parse_trace(source, name, count, first)
                )
                return review(problem, trace, progress)
            alphas = (
                read_alphas(source, count)
                if isinstance(source, Path)
                else parse_numbers(source, name, count)
            )
            return check(problem, alphas, parse_bias(bias), progress)

        self.verdict = self.review = None
        self.session.do(SessionState.show_checked, None)
        self.run_on_problem(tr("Checking"), work)

    def take(self, result: Verdict | Review) -> None:
        if isinstance(result, Review):
            self.review = result
            self._go_to(result.wrong_step or len(result.trace))
        elif self.is_current:
            self.verdict = result
            self.session.do(SessionState.show_checked, result)

    def take_over(self, earlier: Self) -> None:
        super().take_over(earlier)
        self._source, self.verdict, self.review = earlier._source, earlier.verdict, earlier.review
        self.kind.show_value(earlier.kind.value)
        self.language.show_value(earlier.language.value)
        self._choose_language(self.language.value)
        self.from_one.setChecked(earlier.from_one.isChecked())
        self.bias.setText(earlier.bias.text())

    def refresh(self) -> None:
        super().refresh()
        is_trace, style = self.kind.value == "trace", self.theme.style
        self._advice.setText(tr(_ADVICE[self.kind.value]))
        self._controls.setVisible(self.is_busy or not self.obstacle)
        self._printing.setVisible(is_trace)
        self._bias_row.setVisible(not is_trace)
        self.start_button.setVisible(self._source is not None)
        for control in (self.open_button, self.paste_button, self.bias):
            control.setEnabled(self.session.state.can_train and not self.obstacle)
        verdict, found = (self.verdict, self.review) if self.is_current else (None, None)
        self.carry_on.setVisible(bool(verdict and verdict.feasible and not verdict.optimal))
        self.show_button.setVisible(bool(found and found.wrong_step))
        self.play_button.setVisible(found is not None)
        title, hints, colour = "", [], style.alert
        details = tr("Out of date: the points or settings have changed. Check again.")
        if verdict:
            title, hints, details = (
                verdict_title(verdict),
                list(verdict.hints.values()),
                "\n".join(verdict_details(verdict, 8)),
            )
            colour = style.good if verdict.optimal else style.alert
        elif found:
            title, hints, details = found.title, found.explanation, self._renumbering(found)
            colour = (
                style.good if found.optimal else style.alert if found.wrong_step else style.accent
            )
        elif self.obstacle or not (self.verdict or self.review):
            details = self.obstacle or tr(_INTRODUCTION)
        show_text(
            self.title, title and f"<big><b style='color:{colour}'>{html.escape(title)}</b></big>"
        )
        show_text(self.hints, "\n\n".join(hints))
        self.details.setText(details)

    def _renumbering(self, found: Review) -> str:
        if not found.wrong_step or self.from_one.isChecked():
            return ""
        i, j = found.trace.pairs[found.wrong_step - 1].tolist()
        return tr(
            "Rows count from 1 here, so your {i} and {j} are {first} and {second}.",
            i=i,
            j=j,
            first=i + 1,
            second=j + 1,
        )

    def _choose_language(self, language: str) -> None:
        line, first = PRINTING[language]
        self.line.setText(line)
        self.from_one.setChecked(bool(first))

    def _forget(self, _: object) -> None:
        self._source = self.verdict = self.review = None
        self.fault.hide()
        self.refresh()

    def _open(self) -> None:
        if path := self.work.prompts.file_to_open(tr("Open your solver's output")):
            self._source = path
            self.start()

    def _paste(self) -> None:
        self._source = QApplication.clipboard().text()
        self.start()

    def _go_to(self, step: int) -> None:
        if self.review and self.is_current:
            self.session.do(SessionState.play_script, self.review.script, step, None, self.review)

    def _show_step(self) -> None:
        self._go_to(self.review.wrong_step or 0 if self.review else 0)
        self.session.tab_wanted.emit("step")

    def _play(self) -> None:
        self._go_to(0)
        self.session.do(SessionState.play_or_pause)

    def _carry_on(self) -> None:
        if self.verdict and self.is_current:
            self.session.do(SessionState.train, self.verdict.start)
