"""The Result tab: how well the drawn model does, and then what its fit consists of."""

import html

import numpy as np

from smo_gui.data.words import number
from smo_gui.language import tr
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.tasks.scores import Performance
from smo_gui.ui.controls.widgets import (
    Figure,
    Figures,
    column,
    configured,
    holder,
    label,
    show_text,
)
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.tabs.scores import Headline, TestScores
from smo_gui.ui.work.workbench import Workbench

_NEED_ALL_POINTS = ("outside", "gap")


def figures_of(fit: Fit) -> dict[str, Figure]:
    support, at_bound, machine = len(fit.support), int(fit.at_bound.sum()), fit.machine
    inside, wrong = int(fit.inside_margin.sum()), fit.scores.errors
    figures = {
        "support": Figure(
            tr("Support vectors"),
            f"{support:,}",
            tr("Points with α > 0. They alone shape the boundary"),
        ),
        "free": Figure(
            "    " + tr("free"), f"{support - at_bound:,}", tr("0 < α < C: these lie on the margin")
        ),
        "at C": Figure(
            "    " + tr("at C"),
            f"{at_bound:,}",
            tr("α = C: these are inside the margin or misclassified"),
        ),
        "outside": Figure(
            tr("On or outside the margin"),
            f"{len(fit.beta) - inside - wrong:,}",
            tr("y·f ≥ 1, so no slack"),
            True,
        ),
        "inside": Figure(
            tr("Inside the margin"),
            f"{inside:,}",
            tr("On the right side, with slack between 0 and 1"),
        ),
        "wrong": Figure(
            tr("Misclassified"), f"{wrong:,}", tr("The training errors: slack above 1")
        ),
    }
    if machine.is_linear:
        w = machine.w * (not fit.is_flat)
        figures["w"] = Figure(
            "w",
            f"({number(w[0])}, {number(w[1])})",
            tr("f(x) = w·x + b, in the data's own units"),
            True,
        )
    figures["b"] = Figure(
        "b", number(machine.b), "f(x) = Σ αᵢyᵢK(xᵢ, x) + b", not machine.is_linear
    )
    if machine.is_linear:
        width = number(2 / np.hypot(*w)) if w.any() else tr("none")
        figures["width"] = Figure(tr("Margin width"), width, tr("2/‖w‖, in the data's own units"))
    figures["dual"] = Figure(
        tr("Dual objective"), number(fit.certificate.dual, 6), tr("What SMO maximises"), True
    )
    if fit.problem.kernel.is_definite:
        gap = fit.certificate.gap
        figures["gap"] = Figure(
            tr("Duality gap"),
            f"{gap:.1%}" if gap > 0.001 else number(gap, 2) if gap > 1e-9 else "< 1e−9",
            tr("(primal − dual) / primal: how far from the optimum this can be"),
        )
    unknown = _NEED_ALL_POINTS if fit.status is Status.GIVEN else ()
    return {key: figure for key, figure in figures.items() if key not in unknown}


class ResultPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(
            work, work.session.state_changed, work.session.drawn, work.session.compiling
        )
        self.headline, self.test, self.figures = Headline(), TestScores(), Figures()
        self.warning = label(role="alert")
        self.title, self.remark = label(rich=True, wrap=False), label(role="muted")
        self._solver = holder(configured(column(self.title, self.figures, self.remark), spacing=3))
        self._layout = column(self.headline, self.warning, self._solver, self.test, None)
        self.lay_out(configured(self._layout, spacing=14))

    def refresh(self) -> None:
        state, frame, style = self.session.status, self.session.frames.frame, self.theme.style
        fit, test = (frame.subject.fit, frame.test_scores) if frame else (None, None)
        schema, colour = self.document.points.all.schema, getattr(style, state.colour)
        self.title.setText(f"<b style='color:{colour}'>{html.escape(state.title)}</b>")
        show_text(self.remark, state.remark)
        show_text(self.warning, state.warning)
        # A loaded model's points are its support vectors, on which any model does badly.
        is_scored = fit is not None and (test is not None or fit.status is not Status.GIVEN)
        for part, is_shown in ((self.headline, is_scored), (self.figures, fit), (self.test, test)):
            part.setVisible(bool(is_shown))
            part.setEnabled(not self.session.is_out_of_date)
        if not fit:
            return
        performance = Performance(fit.scores, test)
        is_final = fit.status is not Status.RUNNING and self.headline.isEnabled()
        colour = (style.good if performance.is_useful else style.alert) if is_final else style.muted
        self.headline.show_performance(performance, schema, colour)
        self.figures.show_figures(figures_of(fit))
        if test:
            self.test.show_scores(test, schema, style)
        place = 3 if schema.has_names or self.document.origin.source_path else 2
        if self._layout.indexOf(self._solver) != place:  # for a table, its test scores come first
            self._layout.removeWidget(self._solver)
            self._layout.insertWidget(place, self._solver)
