"""The Result tab: what the drawn fit consists of, and how well it does on the test points."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from smo_gui.formats.wording import number
from smo_gui.svm.fit import Fit, Status
from smo_gui.svm.scores import Scores
from smo_gui.ui.drawing.legend import class_titles
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import Session
from smo_gui.ui.status import state_of
from smo_gui.ui.theme import Theme
from smo_gui.ui.widgets import column, configured, holder, label, show_text

if TYPE_CHECKING:
    from smo_gui.ui.panels.charts import Chart

_ROWS = {
    "Support vectors": "Points with α > 0. They alone shape the boundary",
    "    free": "0 < α < C: these lie on the margin",
    "    at C": "α = C: these are inside the margin or misclassified",
    "On or outside the margin": "y·f ≥ 1, so no slack",
    "Inside the margin": "On the right side, with slack between 0 and 1",
    "Misclassified": "The training errors: slack above 1",
    "w": "f(x) = w·x + b, in the data's own units",
    "b": "f(x) = Σ αᵢyᵢK(xᵢ, x) + b",
    "Margin width": "2/‖w‖, in the data's own units",
    "Dual objective": "What SMO maximises",
    "Duality gap": "(primal − dual) / primal: how far from the optimum this can be",
    "Training accuracy": "On the points that were trained on",
    "Test accuracy": "On the hollow points",
}
_GROUP_STARTS = ("On or outside the margin", "w", "b", "Dual objective", "Training accuracy")
_NEED_ALL_POINTS = ("On or outside the margin", "Duality gap", "Training accuracy")
_ROC_POINTS = 300


def facts_of(fit: Fit, test: Scores | None) -> dict[str, str]:
    total, at_bound = len(fit.beta), int(fit.at_bound.sum())
    inside, wrong = int(fit.inside_margin.sum()), int(fit.misclassified.sum())
    counts = (
        len(fit.support),
        len(fit.support) - at_bound,
        at_bound,
        total - inside - wrong,
        inside,
        wrong,
    )
    facts = {title: f"{count:,}" for title, count in zip(_ROWS, counts, strict=False)}
    machine = fit.machine
    if machine.is_linear:
        w = machine.w * (not fit.is_flat)
        facts["w"] = f"({number(w[0])}, {number(w[1])})"
        facts["Margin width"] = number(2 / np.hypot(*w)) if w.any() else "none"
    facts["b"] = number(machine.b)
    facts["Dual objective"] = number(fit.certificate.dual, 6)
    if fit.problem.kernel.is_definite:
        gap = fit.certificate.gap
        facts["Duality gap"] = (
            f"{gap:.1%}" if gap > 0.001 else number(gap, 2) if gap > 1e-12 else "< 1e−12"
        )
    facts["Training accuracy"] = f"{1 - wrong / total:.1%}"
    if test:
        facts["Test accuracy"] = f"{test.accuracy:.1%}"
    unknown = _NEED_ALL_POINTS if fit.status is Status.GIVEN else ()
    return {title: value for title, value in facts.items() if title not in unknown}


def _value() -> QLabel:
    value = label(wrap=False)
    value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
    value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return value


class ResultPanel(Panel):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.title, self.remark = label(rich=True, wrap=False), label(role="muted")
        self.values = {title: _value() for title in _ROWS}
        self._titles = {title: label(title, "muted", wrap=False) for title in _ROWS}
        grid = configured(QGridLayout(), verticalSpacing=2)
        for at, (title, tip) in enumerate(_ROWS.items()):
            self._titles[title].setToolTip(tip)
            self._titles[title].setContentsMargins(
                0, 8 * (title in _GROUP_STARTS and title != "b"), 0, 0
            )
            grid.addWidget(self._titles[title], at, 0)
            grid.addWidget(self.values[title], at, 1)
        grid.setColumnStretch(1, 1)
        self._facts = holder(grid)

        self._truths = [label(role="muted", wrap=False) for _ in range(2)]
        self.confusion = [[_value(), _value()], [_value(), _value()]]
        matrix = configured(QGridLayout(), verticalSpacing=2)
        matrix.addWidget(label("Test points", "heading", wrap=False), 0, 0)
        for at, sign in enumerate(("+1", "−1")):
            matrix.addWidget(
                label(f"called {sign}", "muted", wrap=False), 0, at + 1, Qt.AlignmentFlag.AlignRight
            )
            matrix.addWidget(self._truths[at], at + 1, 0)
            for place, cell in enumerate(self.confusion[at]):
                matrix.addWidget(cell, at + 1, place + 1)
        self.area = label(role="muted")
        self._roc: Chart | None = None
        self._test_layout = column(matrix, self.area)
        self._test = holder(self._test_layout)
        self._test_layout.setContentsMargins(0, 6, 0, 0)
        self.lay_out(column(self.title, self._facts, self._test, self.remark, None))

    def refresh(self) -> None:
        state, frame = state_of(self.session), self.session.frames.frame
        colour = getattr(self.theme.style, state.colour)
        self.title.setText(f"<big><b style='color:{colour}'>{state.title}</b></big>")
        show_text(self.remark, state.remark)
        test = frame.test_scores if frame else None
        self._facts.setVisible(frame is not None)
        self._test.setVisible(test is not None)
        for part in (self._facts, self._test):
            part.setEnabled(not self.session.is_out_of_date)
        if frame:
            facts = facts_of(frame.subject.fit, test)
            self._titles["b"].setContentsMargins(0, 8 * ("w" not in facts), 0, 0)
            for title, value in self.values.items():
                show_text(value, facts.get(title, ""))
                self._titles[title].setVisible(title in facts)
        if test:
            self._show_test(test)

    def _show_test(self, test: Scores) -> None:
        from smo_gui.ui.panels.charts import Chart

        for truth, title in zip(
            self._truths, class_titles(self.document.points.all.schema), strict=True
        ):
            truth.setText(
                truth.fontMetrics().elidedText(f"truly {title}", Qt.TextElideMode.ElideMiddle, 150)
            )
        for (actual, call), count in np.ndenumerate(test.confusion):
            self.confusion[actual][call].setText(f"{count:,}")
        if not self._roc:
            self._roc = Chart("ROC curve", 165, "false positive rate", "true positive rate")
            self._roc.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
            self._test_layout.addWidget(self._roc)
        self._roc.setVisible(test.roc is not None)
        self.area.setText(
            "An ROC curve needs test points of both classes."
            if test.roc is None
            else f"Area under the ROC curve: {test.auc:.3f}"
        )
        if test.roc is not None:
            style, kept = (
                self.theme.style,
                np.linspace(0, test.roc.shape[1] - 1, _ROC_POINTS).round().astype(int),
            )
            rates = test.confusion[:, 0] / test.confusion.sum(axis=1)
            self._roc.begin(style)
            self._roc.line("chance", [0, 1], [0, 1], style.rule, 1, dashed=True)
            self._roc.line("roc", test.roc[0, kept], test.roc[1, kept], style.accent)
            self._roc.dots("f = 0", rates[1:], rates[:1], "o", style.ink, style.paper)
