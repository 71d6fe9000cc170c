"""The Race tab: every selection rule on the present problem."""

import html
from itertools import cycle
from typing import Self

import numpy as np
from PySide6.QtCore import Qt

from smo_gui.app.state import SessionState
from smo_gui.language import mark, tr
from smo_gui.picture.ticks import power_of_ten
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.settings import SOLVERS
from smo_gui.teach.race import Runner, race
from smo_gui.ui.controls.widgets import Choices, column, label, row, show_text, translated
from smo_gui.ui.plot.chart import Chart
from smo_gui.ui.tabs.job_panel import MachineJobPanel
from smo_gui.ui.work.workbench import Workbench

_AXES = {"evaluations": mark("by kernel evaluations"), "pair_steps": mark("by pair steps")}
_COLOURS = ("#0072B2", "#D55E00", "#CC79A7", "#E69F00", "#56B4E9", "#009E73")  # Okabe and Ito's
_CLOSEST = 1e-9


def _short(count: int) -> str:
    size, suffix = next(
        (s, x)
        for s, x in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1, ""))
        if count >= 0.9995 * s or s == 1
    )
    return f"{count / size:.3g}{suffix}"


def ending_of(runner: Runner) -> str:
    if runner.status is Status.CONVERGED:
        return tr("converged")
    share = f"{np.floor(1000 * runner.shares[-1]) / 10:.1f}%"  # never rounded up to 100%
    if runner.status is Status.STALLED:
        return tr("stalled at {share}", share=share)
    return tr("cut off at {share}", share=share)


def _powers_of_ten(low: int, high: int, every: int) -> list[tuple[float, str]]:
    return [(power, power_of_ten(power)) for power in range(low, high + 1, every)]


class RacePanel(MachineJobPanel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, tr("Start race"), tr("Run every rule from α = 0"))
        self.runners: list[Runner] = []
        self.axis = Choices(tr("Measure of work"), translated(_AXES))
        self._chart = Chart(
            tr("Each rule's distance from the optimum"), 250, up=tr("share of the way left")
        )
        self.table, self.summary = label(rich=True, wrap=False), label(role="muted")
        self.table.linkActivated.connect(self._play)
        self.table.setTextInteractionFlags(
            self.table.textInteractionFlags() | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.lay_out(
            column(
                row(self.axis, self.start_button),
                self.fault,
                self._chart,
                self.table,
                self.summary,
                None,
            )
        )
        self.axis.chosen.connect(self.refresh_soon)
        self.session.opened.connect(self._forget)
        self._drawn: object = None

    def start(self) -> None:
        self.runners = []
        self.run_on_problem(tr("Racing"), race)

    def take(self, result: Runner) -> None:
        self.runners.append(result)

    def take_over(self, earlier: Self) -> None:
        super().take_over(earlier)
        self.runners = earlier.runners
        self.axis.show_value(earlier.axis.value)

    def _forget(self) -> None:
        self.runners = []
        self.cancel()

    def refresh(self) -> None:
        super().refresh()
        self._chart.setVisible(bool(self.runners))
        self.axis.setEnabled(bool(self.runners))
        if self.obstacle:
            summary = self.obstacle
        elif not self.runners:
            summary = "\n\n".join(
                [
                    tr("The rules differ only in how they choose the next pair."),
                    *(f"{name}: {tr(text)}" for name, text in SOLVERS.items()),
                ]
            )
        elif self.is_current:
            summary = tr("Lower and further left is better. Click a rule's name to watch it train.")
        else:
            summary = tr("Out of date: the points or settings have changed. Start again.")
        self.summary.setText(summary)
        drawn = ([id(runner) for runner in self.runners], self.axis.value, self.theme.style)
        if drawn != self._drawn:
            self._drawn = drawn
            show_text(self.table, self._table() if self.runners else "")
            self._draw()

    def _table(self) -> str:
        right, style = "<td align=right>", self.theme.style
        rule, *others = tr("rule"), tr("steps"), tr("kernel"), tr("end")
        headings = "".join(f"{right}{each}</td>" for each in others)
        lines = [f"<tr style='color:{style.muted}'><td>{rule}</td>{headings}</tr>"]
        for runner, colour in zip(self.runners, cycle(_COLOURS)):
            name = (
                f"<span style='color:{colour}'>■</span> <a href='{runner.solver}' "
                f"style='color:{style.ink}'>{html.escape(runner.solver)}</a>"
            )
            cells = (
                _short(runner.counts.pair_steps),
                _short(runner.counts.evaluations),
                ending_of(runner),
            )
            lines.append(
                f"<tr><td>{name}</td>" + "".join(f"{right}{cell}</td>" for cell in cells) + "</tr>"
            )
        size = round(11 * self.theme.style.zoom)
        return (
            f"<table width=100% cellpadding=1 style='font-size:{size}px'>{''.join(lines)}</table>"
        )

    def _draw(self) -> None:
        chart = self._chart
        chart.begin(self.theme.style)
        for runner, colour in zip(self.runners, cycle(_COLOURS)):
            work = np.array([getattr(sample, self.axis.value) for sample in runner.samples])
            left = 1 - np.array(runner.shares)
            x, y = np.log10(work[work > 0]), np.log10(left[work > 0].clip(_CLOSEST))
            chart.line(runner.solver, x, y, colour, 1.8, title=runner.solver)
            chart.dots(
                f"{runner.solver} end",
                x[-1:],
                y[-1:],
                "o" if runner.status is Status.CONVERGED else "x",
                colour,
                colour,
                7,
            )
        chart.set_ticks("bottom", _powers_of_ten(0, 13, 1))
        chart.exported_titles = (self.axis.currentText(), chart.exported_titles[1])
        chart.set_ticks("left", _powers_of_ten(-8, 0, 2))
        chart.autoRange(padding=0.05)

    def _play(self, solver: str) -> None:
        self.document.change_settings(tr("Change {name}", name=tr("Rule")), solver=solver)
        self.session.do(SessionState.train)
