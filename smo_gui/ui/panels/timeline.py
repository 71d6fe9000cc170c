"""The timeline under the plot: scrub through a run, and see its two objectives close in."""

import math

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QSlider, QToolButton

from smo_gui.app.playback import Moment
from smo_gui.app.state import SessionState
from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.picture.style import faded
from smo_gui.teach.history import Phase, phase_of
from smo_gui.teach.wording import pair_title
from smo_gui.ui.controls.widgets import Choices, ShortLabel, column, configured, label, named, row
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.plot.chart import Chart
from smo_gui.ui.work.workbench import Workbench

_SPEEDS = {0.1: "0.1×", 0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×", 16.0: "16×"}
_PHASES = {
    Phase.FULL_SWEEP: mark("full sweep"),
    Phase.NON_BOUND_SWEEP: mark("non-bound sweep"),
    Phase.PAIR: mark("one pair"),
    Phase.FAST: mark("working set"),
}
_HIGHEST = 14  # a hard margin's primal is infinite until the points are separated
_POSITIONS = 2000
_EVEN_STEPS = 20  # the axis is even up to about here, and logarithmic beyond


def _axis(step: object) -> np.ndarray:
    return np.arcsinh(np.asarray(step) / _EVEN_STEPS)


def _unit(start: float, optimum: float) -> float:
    return 0.05 * abs(optimum - start) or 1.0


def _height(objective: np.ndarray, start: float, optimum: float) -> np.ndarray:
    """Even near the optimum and logarithmic far from it, so that both curves stay in view."""
    return np.arcsinh((objective - optimum) / _unit(start, optimum))


class RunChart(Chart):
    clicked = Signal(float)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.getViewBox().mapSceneToView(event.position()).x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    mouseDoubleClickEvent = mousePressEvent


class Timeline(Panel):
    def __init__(self, work: Workbench, transport: list[QAction]) -> None:
        super().__init__(work, work.session.playhead_changed)
        self.slider = named(
            configured(QSlider(Qt.Orientation.Horizontal), maximum=_POSITIONS, pageStep=100),
            tr("Timeline"),
        )
        self.slider.setFocusPolicy(
            Qt.FocusPolicy.NoFocus
        )  # the arrow keys step by one pair instead
        self.speed = Choices(tr("Speed"), _SPEEDS, tr("Playing speed"))
        self.speed.setMinimumContentsLength(3)
        self.speed.show_value(self.session.solver.speed)
        self.place, self._key = ShortLabel(), label(rich=True, wrap=False)
        self.iteration = label(role="muted", wrap=False)
        self._key.setMinimumWidth(1)  # it may be cut short, but never widens the window
        self.chart = RunChart(tr("The primal and dual objectives. Click to seek"), 96)
        self.slider.setMinimumWidth(70)
        self.chart.hideAxis("left")
        self.chart.title = tr("The primal and the dual close in on the optimum")
        self.chart.exported_titles = (tr("step"), tr("objective"))
        policy = self.chart.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.chart.setSizePolicy(policy)
        buttons = [QToolButton() for _ in transport]
        for control, action in zip(buttons, transport, strict=True):
            control.setDefaultAction(action)
        controls = column(
            None,
            row(*buttons, self.slider, self.speed),
            self.place,
            row(self._key, None, self.iteration),
            None,
        )
        layout = row(controls, self.chart)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        layout.setSpacing(10)
        self.lay_out(layout, 6)
        self._drawn: object = None
        self.session.iteration_played.connect(self._show_iteration)
        self.slider.valueChanged.connect(self._scrub)
        self.chart.clicked.connect(self._seek)
        self.speed.chosen.connect(self._set_speed)

    def refresh(self) -> None:
        moment, style = self.session.state.moment, self.theme.style
        self.slider.setEnabled(moment is not None)
        self.iteration.setVisible(style.zoom == 1)  # a presentation has no room for it
        self.chart.setVisible(moment is not None)
        if moment is None:
            has_button = style.zoom == 1 and not self.session.state.playhead
            self.place.setText(tr("Press Train to see how SMO gets there.") * has_button)
            self._key.clear()
            self.iteration.clear()
            self._drawn = None
            return self._show_position(0)
        solution, counts = moment.solution, moment.solution.counts
        fit, here = solution.fits[solution.active or 0], float(_axis(counts.steps))
        phase = tr(_PHASES[phase_of(fit)]) if fit.counts.steps else tr("the start")
        total = f"{moment.steps:,}{'' if moment.is_complete else '+'}"
        place = tr("Step {step:,} of {total}", step=counts.steps, total=total)
        parts = [place, tr("hand-over to fast") if fit.handed_over else phase]
        if len(solution.fits) > 1:
            parts.append(pair_title(solution.plan, fit.problem.pair))
        self.place.setText(" · ".join(parts))
        self._show_iteration(counts.iterations)
        self._show_position(here / (float(_axis(moment.steps)) or 1))
        if self._drawn != (len(moment.samples), moment.optimum, style):
            self._drawn = (len(moment.samples), moment.optimum, style)
            self._draw_run(moment)
        self.chart.line("playhead", [here, here], self.chart.viewRange()[1], style.ink, 1)

    def _show_iteration(self, iteration: int) -> None:
        self.iteration.setText(tr("iteration {number:,}", number=iteration))

    def _show_position(self, share: float) -> None:
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(share * _POSITIONS))

    def _draw_run(self, moment: Moment) -> None:
        chart, style = self.chart, self.theme.style
        steps, _, _, dual, primal, phases = np.array(moment.samples).T
        plan, x = moment.solution.plan, _axis(steps)
        has_primal = plan.space.kernel.is_definite and not moment.optimum.has_failed
        goal = (
            dual[: 1 + len(dual) // 4].max() if moment.optimum.has_failed else moment.optimum.dual
        )
        dual, primal = (_height(values, dual[0], goal) for values in (dual, primal))
        bottom, top = (
            dual.min() - 0.3,
            max(dual.max(), min(primal.max(), _HIGHEST) * has_primal, 0.5) + 0.3,
        )
        primal = primal.clip(max=top + 1)
        end = float(_axis(max(moment.steps, 1)))
        chart.begin(style)
        key = [(style.accent, "━ " + tr("dual"))]
        handed_over = plan.settings.solver != "fast" and moment.steps > 0
        bands = {
            Phase.FULL_SWEEP: (style.muted, tr("full sweep")),
            Phase.FAST: (style.other, tr("hand-over")),
        }
        for phase, (colour, title) in bands.items():
            inside = (phases[1:] == phase) & handed_over
            if inside.any():
                edges = np.append(x[:-1], end * 1.02 if phase is Phase.FAST else x[-1])
                chart.line(
                    phase.name,
                    edges.repeat(2)[1:-1],
                    np.where(inside, top, bottom).repeat(2),
                    faded(colour, 0),
                    filling=(bottom, faded(colour, 0.22)),
                    title=title,
                )
                key.append((colour, f"▒ {title}"))
        chart.line("dual", x, dual, style.accent, 1.5, title=tr("dual"))
        if has_primal:  # SMO raises the dual only, so the primal jumps about
            chart.line("primal", x, primal, faded(style.alert, 0.3), 1, title=tr("primal"))
            chart.line(
                "best primal",
                x,
                np.minimum.accumulate(primal),
                style.alert,
                1.5,
                title=tr("best primal yet"),
            )
            key.insert(0, (style.alert, "━ " + tr("primal (bold: best yet)")))
        chart.setRange(xRange=(0, end * 1.02), yRange=(bottom, top), padding=0)
        marked = (
            [1, 3, 10]
            if moment.steps < 30
            else [10, 30, 100, 300]
            if moment.steps < 1000
            else [10**k for k in range(1, 10)]
        )
        chart.set_ticks("bottom", [(float(_axis(step)), f"{step:,}") for step in marked])
        heights = np.linspace(bottom, top, 6)[1:-1]
        values = goal + np.sinh(heights) * _unit(moment.samples[0].dual, goal)
        ticks = [(0.0, goal)] + [
            each
            for each in zip(heights, values, strict=True)
            if abs(each[0]) > 0.1 * (top - bottom)
        ]
        chart.set_ticks("left", [(height, number(value, 3)) for height, value in ticks])
        self._key.setText(
            "<small>"
            + " &nbsp; ".join(f"<span style='color:{colour}'>{text}</span>" for colour, text in key)
            + "</small>"
        )

    def _scrub(self, position: int) -> None:
        if moment := self.session.state.moment:
            self._seek(position / _POSITIONS * float(_axis(moment.steps)))

    def _seek(self, place: float) -> None:
        if moment := self.session.state.moment:
            self.session.do(
                SessionState.seek,
                min(round(_EVEN_STEPS * math.sinh(min(max(place, 0), 30))), moment.steps),
            )

    def _set_speed(self, speed: float) -> None:
        self.session.solver.speed = speed
