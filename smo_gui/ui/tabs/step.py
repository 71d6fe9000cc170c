"""The Step tab: why this pair was chosen, and what the step did to it."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QTextBrowser

from smo_gui.app.requests import Verb
from smo_gui.app.state import Mode, SessionState
from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.picture.style import faded
from smo_gui.smo.referee import Start
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.teach.by_hand import platts_step
from smo_gui.teach.explanation import PairStep, explain
from smo_gui.teach.formulas import formulas_of
from smo_gui.teach.wording import pair_title
from smo_gui.ui.controls.widgets import (
    button,
    column,
    configured,
    holder,
    label,
    named,
    row,
    show_text,
)
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.plot.chart import Chart
from smo_gui.ui.work.workbench import Workbench

_INTRODUCTION = mark(
    "SMO changes two alphas at a time. Press “Next pair” to take one such step, and see here "
    "why the pair was chosen and what became of it."
)


def _without_a_pair(fit: Fit | None) -> str:
    if fit is None or not fit.counts.steps:
        return tr(_INTRODUCTION)
    if fit.handed_over:
        return tr(
            "The hand-over: Platt's rule was crawling, so the fast solver finished from its "
            "alphas. All of that is this one step."
        )
    return tr(
        "The fast solver steps by a whole working set, not by a pair. To see pairs, choose "
        "another rule under More."
    )


def _unbroken_formulas(text: str) -> str:
    text = text.replace("|E", "|\N{WORD JOINER}E")
    return re.sub(" ([=<≤≥−]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)


class StepPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        session = work.session
        super().__init__(work, session.playhead_changed, session.drawn, session.view_changed)
        self.back = button(
            tr("Back"), tr("Undo one pair step (Left)"), lambda: session.do(SessionState.step, -1)
        )
        self.next = button(tr("Next pair"), tr("Take one pair step (Right)"), self._next)
        self.heading, self.reasons = label(role="heading", wrap=False), label()
        self._box = Chart(tr("The box, and the segment that keeps Σαy"), 128)
        self._objective = Chart(tr("The dual objective along the segment"), 128)
        self._objective.hideAxis("left")
        self._key, self.formulas = (
            label(role="muted", rich=True),
            named(QTextBrowser(), tr("Formulas")),
        )
        configured(
            self.formulas, toolTip="", minimumHeight=150, focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self._details = holder(column(row(self._box, self._objective), self._key, self.formulas))
        self.by_hand = named(
            QCheckBox(tr("Choose the pairs myself")),
            tr("Choose the pairs myself"),
            tr("Click two points to take their step"),
        )
        self.by_hand.clicked.connect(lambda: session.choose_pairs(self.by_hand.isChecked()))
        self.verdict = label(role="card")
        top = row(self.heading, None, self.back, self.next)
        layout = column(top, self.by_hand, self.reasons, self.verdict, self._details, None)
        layout.setStretchFactor(self._details, 1)
        self.lay_out(layout)
        self._shown: object = None

    def refresh(self) -> None:
        session, style = self.session, self.theme.style
        solution = session.current if session.state.moment else None
        fit, steps = (
            (solution.fit_of(session.state.pair), solution.counts.steps) if solution else (None, 0)
        )
        self.next.setEnabled(session.state.can_train)
        self.back.setEnabled(steps > 0)
        self.heading.setText(tr("Step {step:,}", step=steps) if fit else "")
        self.by_hand.setChecked(session.chooses_pairs)
        self.by_hand.setEnabled(
            session.state.can_train and bool(session.state.pair or not session.state.pairs)
        )
        if self._shown == (shown := (fit, style, session.state.mode, session.chooses_pairs)):
            return
        self._shown = shown
        step = explain(fit) if fit and session.state.mode is not Mode.PLAYING else None
        self._details.setVisible(step is not None)
        show_text(self.verdict, self._verdict(fit, step) if fit and step else "")
        if step is None and session.chooses_pairs:
            return self.reasons.setText(tr("Click two points on the plot to take their step."))
        if step is None:
            return self.reasons.setText(
                tr("Pause to look at a step.")
                if session.state.mode is Mode.PLAYING
                else _without_a_pair(fit)
            )
        session.do(SessionState.number_the_pair)
        reasons = [tr(step.notation.remark), step.why_first, step.why_second]
        if solution and fit and len(solution.fits) > 1:
            reasons.insert(0, f"{pair_title(solution.plan, fit.problem.pair)}.")
        self.reasons.setText(_unbroken_formulas(" ".join(filter(None, reasons))))
        scroll = self.formulas.verticalScrollBar()
        position, formulas = scroll.value(), formulas_of(step, style.ink, self._theirs(step, steps))
        self.formulas.setHtml(
            f"<div style='font-size:{12 * style.zoom**0.8:.0f}px'>{formulas}</div>"
        )
        scroll.setValue(position)
        key = [
            "○ " + tr("old"),
            f"<span style='color:{style.alert}'>✕</span> " + tr("unclipped"),
            f"<span style='color:{style.other}'>●</span> " + tr("new"),
        ]
        self._key.setText(f"<small>{' &nbsp; '.join(key)}</small>")
        self._draw_box(step.within_reach())
        self._draw_objective(step.within_reach())

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = min(int(0.42 * self.width()), self.window().height() // 4)
        for chart in (self._box, self._objective):
            chart.setFixedHeight(max(128, room))

    def _next(self) -> None:
        """After the user's last pair, the rule goes on from there."""
        state, fit = self.session.state, self.session.fit
        run = state.playhead
        if run and fit and run.script and not run.review and fit.status is Status.ENDED:
            self.session.do(SessionState.train, Start(fit.beta, fit.grad, fit.drift), Verb.STEP)
        else:
            self.session.do(SessionState.step)

    def _verdict(self, fit: Fit, step: PairStep) -> str:
        run = self.session.state.playhead
        if not (run and run.script):
            return ""
        if review := run.review:
            return "\n".join(review.explanation) if review.wrong_step == fit.counts.steps else ""
        yours = tr("It raised the dual by {gain}.", gain=number(step.gained))
        if not step.gained:
            yours = tr("This pair has nothing to gain: it has equal errors, or no room to move.")
        if not (platts := platts_step(fit)):
            return yours
        return (
            yours
            + " "
            + tr(
                "Platt's choice, rows {first} and {second}, would have gained {gain}.",
                first=platts.first.row + 1,
                second=platts.second.row + 1,
                gain=number(platts.gained),
            )
        )

    def _theirs(self, step: PairStep, steps: int) -> dict[str, str]:
        """In a trace, their values: from the first wrong step on, in red where they differ."""
        run, style = self.session.state.playhead, self.theme.style
        if not (run and (review := run.review)):
            return {}
        right, beside = (
            {"α₁": step.first.new_alpha, "α₂": step.second.new_alpha, "b": step.new_b},
            {},
        )
        for name, value in review.values_at(steps).items():
            value *= review.sign if name == "b" else 1
            may_differ = steps >= (review.wrong_step or steps + 1)
            digits = (
                next((d for d in range(4, 9) if number(value, d) != number(right[name], d)), 0)
                * may_differ
            )
            text = tr("yours: {value}", value=number(value, digits or 4))
            beside[name] = (
                f" <b style='color:{style.alert if digits else style.good}'>&nbsp;{text}</b>"
            )
        return beside

    def _mark(
        self, chart: Chart, step: PairStep, height_at: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        style, two = self.theme.style, step.second
        marks = {
            mark("old"): (two.old_alpha, "o", style.paper, style.ink),
            mark("unclipped"): (step.unclipped, "x", style.alert, style.alert),
            mark("new"): (two.new_alpha, "o", style.other, style.other),
        }
        for name, (alpha, symbol, fill, outline) in marks.items():
            if alpha is not None:
                chart.dots(
                    tr(name),
                    [alpha],
                    height_at(np.array([alpha])),
                    symbol,
                    fill,
                    outline,
                    6 if name == "new" else 9,
                    in_legend=True,
                )

    def _draw_box(self, step: PairStep) -> None:
        chart, style, one, two = self._box, self.theme.style, step.first, step.second

        def alpha1(alpha2: np.ndarray) -> np.ndarray:
            return one.old_alpha + one.y * two.y * (two.old_alpha - alpha2)

        ends = np.array([step.L, step.H])
        # Alphas far below C would shrink to one dot, so then only that corner is shown.
        share = max(step.H / two.cost, alpha1(ends).max() / one.cost)
        share = 1 if share > 0.25 else 1.2 * share
        line = np.array([-0.5, 1.5]) * share * two.cost
        chart.begin(style)
        side = min(2 * share, 1)  # lines that reach far out of view are slow to draw
        chart.line(
            "box",
            np.array([0, 1, 1, 0, 0]) * side * two.cost,
            np.array([0, 0, 1, 1, 0]) * side * one.cost,
            style.muted,
            1,
        )
        chart.line("constraint", line, alpha1(line), style.muted, 1, dashed=True)
        chart.line("segment", ends, alpha1(ends), style.accent, 2.5)
        for name, end, anchor in (("L", step.L, 1.3), ("H", step.H, -0.2))[: 1 + step.has_top]:
            chart.text(name, end, float(alpha1(np.array(end))), style.accent, (anchor, 0.5))
        self._mark(chart, step, alpha1)
        chart.setRange(xRange=(0, share * two.cost), yRange=(0, share * one.cost), padding=0.17)
        for axis, name, end in (
            ("bottom", "α₂", share * two.cost),
            ("left", "α₁", share * one.cost),
        ):
            far = step.notation.bound if share == 1 else number(end, 1)
            at = end if share == 1 else float(f"{end:.1g}")
            chart.set_ticks(axis, [(0, "0"), (0.4 * end, name), (at, far)])

    def _draw_objective(self, step: PairStep) -> None:
        """Close enough to see the peak, even when the step is tiny beside C."""
        chart, style, old = self._objective, self.theme.style, step.second.old_alpha
        reach = step.H - step.L
        peak = (
            step.second.new_alpha
            if step.unclipped is None
            else float(np.clip(step.unclipped, step.L - 2 * reach, step.H + 2 * reach))
        )
        span = abs(peak - old)
        digits = next((d for d in range(3, 7) if number(old, d) != number(peak, d)), 7)
        around = np.linspace(min(old, peak) - 0.35 * span, max(old, peak) + 0.5 * span, 60)
        allowed = around.clip(step.L, step.H)
        gains = step.gain(around)
        chart.begin(style)
        chart.line("parabola", around, gains, style.muted, 1, dashed=True)
        chart.line(
            "allowed",
            allowed,
            step.gain(allowed),
            style.accent,
            2.5,
            filling=(gains.min(), faded(style.accent, 0.12)),
        )
        for name, end, side in (("L", step.L, 1), ("H", step.H, 0))[: 1 + step.has_top]:
            chart.text(name, end, gains.min(), style.accent, (side, 0.9))
        self._mark(chart, step, step.gain)
        chart.setRange(
            xRange=around[[0, -1]],
            yRange=(gains.min(), gains.max() + 0.3 * np.ptp(gains)),
            padding=0.1,
        )
        chart.set_ticks("bottom", [(old, number(old, digits)), (peak, number(peak, digits))])
        chart.text(
            tr("the dual, against α₂"),
            around.mean(),
            gains.max() + 0.1 * np.ptp(gains),
            style.muted,
            (0.5, 1),
        )
