"""The Model panel: the kernel and its dials, with the rarer settings folded away."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from smo_gui.app.state import SessionState
from smo_gui.data.dataset import Dataset
from smo_gui.data.targets import Target
from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.smo.kernel_type import Parameter
from smo_gui.smo.kernels import KERNELS, PARAMETERS
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import C_RANGE, SIGMA_RANGE, SOLVERS, Settings
from smo_gui.svm.tasks import task_of
from smo_gui.teach.wording import SCALING_TITLES, SYMBOLS
from smo_gui.ui.controls.number_input import Dial, NumberEdit, WholeNumberEdit
from smo_gui.ui.controls.widgets import (
    Choices,
    button,
    column,
    configured,
    form,
    holder,
    label,
    named,
    row,
    show_text,
    translated,
)
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.work.workbench import Workbench

_C_SPAN = (1e-3, 1e5)  # times the usual C. For classes, the far end is a hard margin
_LEAST_NU = 0.01
_SIGMA_REACH = 100  # the slider runs from the data's spread over this to the spread times this
_WEIGHTINGS = {"equal": mark("Equal"), "balanced": mark("Balanced"), "ratio": mark("Ratio")}
_FIRST_WEIGHTS = {"equal": 1.0, "balanced": "balanced", "ratio": 2.0}
_MOST_INT = 2**31 - 1


class ModelPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, work.document.changed, work.session.live_changed)
        self._spanned_for: object = None
        self._shown: object = None
        self.fault = label(role="alert")
        self.fault.hide()
        titles = {name: tr(kind.title) for name, kind in KERNELS.items()}
        self.kernel = self._choices("kernel", tr("Kernel"), titles)
        self._formula = configured(label(role="card"), alignment=Qt.AlignmentFlag.AlignCenter)
        self.auto = button(tr("Auto"), tr("Set σ from the data's spread"), self._use_auto_sigma)
        self.auto.setMaximumWidth(50)
        self.dials = {
            "C": self._dial("C", tr("The cost of slack: a large C fits the points harder")),
            "epsilon": self._dial(
                "epsilon", tr("The tube's half-width: smaller misses cost nothing")
            ),
            "nu": self._dial(
                "nu",
                tr(
                    "At most this share of the points have slack, and at least this share are "
                    "support vectors"
                ),
            ),
            "sigma": self._dial("sigma", tr("The kernel's width; γ = 1/σ²"), self.auto),
        }
        self.parameters = {key: self._parameter(each) for key, each in PARAMETERS.items()}
        self.scaling = self._choices(
            "scale",
            tr("Scaling"),
            translated(SCALING_TITLES),
            tr("Standard: mean 0 and deviation 1. Range: −1 to 1"),
        )
        self.live = named(QCheckBox(tr("Live fit")), tr("Live fit"), tr("Refit after every edit"))
        self.live.clicked.connect(
            lambda: self.session.do(SessionState.set_live, self.live.isChecked())
        )
        self._folded = self._rare_settings()
        self._folded.hide()
        self.more = configured(
            QToolButton(), text=tr("More"), checkable=True, arrowType=Qt.ArrowType.RightArrow
        )
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.setProperty("role", "disclosure")
        named(self.more, tr("More settings")).toggled.connect(self._unfold)

        self._parameter_rows = {
            key: holder(row(label(PARAMETERS[key].symbol, wrap=False), edit))
            for key, edit in self.parameters.items()
        }
        self._arrange()

    def _offers(self, control: str) -> bool:
        return True

    def _arrange(self) -> None:
        self.lay_out(
            column(
                label(tr("Model"), "heading"),
                self.kernel,
                self._formula,
                *self.dials.values(),
                row(*self._parameter_rows.values()),
                self.fault,
                form({tr("Scaling"): self.scaling}),
                row(self.live, None, self.more),
                self._folded,
                None,
            )
        )

    def refresh(self) -> None:
        self.live.setChecked(self.session.state.is_live)
        project = self.document.project
        settings, task = project.settings, task_of(project.settings)
        self._span_sliders(project.points.training, settings)
        shown_for = (
            settings,
            self._spanned_for,
            self.session.staging.controls,
            len(project.points.all.schema.classes),
        )
        if self._shown == shown_for:
            return
        self._shown, kind, sigma = shown_for, KERNELS[settings.kernel], settings.sigma or 1.0
        gamma = f"\nγ = 1/σ² = {number(sigma**-2)}" * bool(kind.has_sigma and kind.libsvm_name)
        self._formula.setText(f"K = {kind.formula}{gamma}")
        for name, dial in self.dials.items():
            applies = kind.has_sigma if name == "sigma" else name in task.dials
            dial.setVisible(applies and self._offers(name))
            dial.show_value(sigma if name == "sigma" else getattr(settings, name) or 0)
        for key, controls in self._parameter_rows.items():
            controls.setVisible(PARAMETERS[key] in kind.parameters and self._offers("kernel"))
            self.parameters[key].show_value(settings.parameters[key])

        weight = settings.class_weight
        weighting = "balanced" if isinstance(weight, str) else "equal" if weight == 1 else "ratio"
        has_classes, is_pair = task.target is Target.CLASSES, shown_for[-1] == 2
        self.weighting.offer({k: tr(v) for k, v in _WEIGHTINGS.items() if is_pair or k != "ratio"})
        self._rare.setRowVisible(self.ratio, weighting == "ratio")
        self._rare.setRowVisible(self.weighting, has_classes)
        self.probability.setVisible(has_classes)
        self.with_nu.setVisible(task.target is not Target.NONE)
        self.with_nu.setText(tr("ν in place of {name}", name="C" if has_classes else "ε"))
        shown: list[tuple[Callable[[Any], None], object]] = [
            (self.kernel.show_value, settings.kernel),
            (self.scaling.show_value, settings.scale),
            (self.with_nu.setChecked, settings.nu is not None),
            (self.probability.setChecked, settings.probability),
            (self.tol.show_value, settings.tol),
            (self.rule.show_value, settings.solver),
            (self.weighting.show_value, weighting),
            (self.ratio.show_value, 1.0 if isinstance(weight, str) else weight),
            (self.limit.show_value, settings.max_iter or 0),
            (self.seed.show_value, settings.seed),
        ]
        for show, value in shown:
            show(value)

    def _rare_settings(self) -> QWidget:
        weights, limit = tr("Class weights"), tr("Iteration limit")
        self.weighting = Choices(
            weights, translated(_WEIGHTINGS), tr("Balanced gives the rarer class a larger C")
        )
        self.weighting.chosen.connect(
            lambda choice: self._set("class_weight", weights, _FIRST_WEIGHTS[choice])
        )
        self.ratio = self._number("class_weight", tr("The ratio"), tr("C for +1 over C for −1"))
        names = {name: name for name in SOLVERS}
        self.rule = self._choices(
            "solver", tr("Rule"), names, tr("The selection rule that Train plays")
        )
        for index, description in enumerate(SOLVERS.values()):
            self.rule.setItemData(index, tr(description), Qt.ItemDataRole.ToolTipRole)
        self.tol = self._number(
            "tol", tr("Tolerance"), tr("For the KKT conditions and the duality gap")
        )
        self.limit = WholeNumberEdit(
            limit, 0, _MOST_INT, tip=tr("The most outer iterations for Train")
        )
        self.limit.setSpecialValueText(tr("none"))
        self.limit.valueChanged.connect(lambda value: self._set("max_iter", limit, value or None))
        self.seed = WholeNumberEdit(
            tr("Seed"),
            0,
            _MOST_INT,
            tip=tr("For the rule's random choices, the test split and the folds"),
        )
        self.seed.valueChanged.connect(partial(self._set, "seed", tr("Seed")))
        for box in (self.limit, self.seed):
            box.setMinimumWidth(60)
        self._rare = form(
            {
                tr("Weights"): self.weighting,
                "+1 : −1": self.ratio,
                tr("Rule"): self.rule,
                tr("Tolerance"): self.tol,
                tr("Limit"): self.limit,
                tr("Seed"): self.seed,
            }
        )
        self.with_nu = named(
            QCheckBox(), tr("Use ν"), tr("Set the share of support vectors instead")
        )
        self.with_nu.clicked.connect(lambda: self._use_nu(self.with_nu.isChecked()))
        chances = tr("Probabilities")
        self.probability = named(
            QCheckBox(chances), chances, tr("Fit Platt's sigmoid to cross-validated values of f")
        )
        self.probability.clicked.connect(
            lambda: self._set("probability", chances, self.probability.isChecked())
        )
        return holder(column(self.with_nu, self.probability, self._rare))

    def _choices(self, setting: str, name: str, titles: dict[str, str], tip: str = "") -> Choices:
        choices = Choices(name, titles, tip)
        choices.chosen.connect(partial(self._set, setting, name))
        return choices

    def _number(self, setting: str, name: str, tip: str) -> NumberEdit:
        edit = NumberEdit(name, partial(self._set, setting, name), tip)
        edit.refused.connect(partial(show_text, self.fault))
        return edit

    def _parameter(self, parameter: Parameter) -> NumberEdit | WholeNumberEdit:
        key, name, tip = parameter.key, parameter.symbol, tr(parameter.description)
        if not parameter.is_whole:
            return self._number(key, name, tip)
        box = WholeNumberEdit(name, int(parameter.low), int(parameter.high), tip=tip)
        box.valueChanged.connect(partial(self._set, key, name))
        return box

    def _set(self, setting: str, name: str, value: Any, gesture: object = None) -> None:
        self.fault.hide()
        self.document.change_settings(tr("Change {name}", name=name), gesture, **{setting: value})

    def _use_auto_sigma(self) -> None:
        self.document.use_auto_sigma()
        self._spanned_for = self._shown = None
        self.refresh()

    def _unfold(self, is_open: bool) -> None:
        self._folded.setVisible(is_open)
        self.more.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def _dial(self, setting: str, tip: str, *beside: QWidget) -> Dial:
        dial = Dial(self._number(setting, SYMBOLS[setting], tip), *beside)
        dial.slider.moved.connect(partial(self._set, setting, SYMBOLS[setting]))
        return dial

    def _use_nu(self, is_on: bool) -> None:
        """It starts from the share of support vectors, so that the model stays much the same."""
        data, solution = self.document.points.training, self.session.current
        most = task_of(self.document.project.settings).largest_nu(
            data, self.document.project.settings
        )
        share = len(solution.support) / len(data) if solution and solution.support.size else 0.5
        self._set("nu", "ν", min(float(f"{share:.2g}"), most) if is_on else None)

    def _span_sliders(self, data: Dataset, settings: Settings) -> None:
        """Their ranges follow the data's spread, but hold still while the user draws."""
        task, sliders = task_of(settings), {name: dial.slider for name, dial in self.dials.items()}
        if "nu" in task.dials:
            most = task.largest_nu(data, settings)
            sliders["nu"].span(min(_LEAST_NU, most / 10), most, top=most)
            sliders["nu"].show_value(settings.nu or most)
        may_be_hard = task.target is Target.CLASSES and KERNELS[settings.kernel].is_definite(
            settings.parameters
        )
        wanted = (self.document.origin, settings.scale, settings.task, may_be_hard)
        if self._spanned_for == wanted:
            return
        self._spanned_for, spread = wanted, default_sigma(data, settings.scale)
        sliders["sigma"].span(
            max(spread / _SIGMA_REACH, 10 * SIGMA_RANGE[0]), spread * _SIGMA_REACH
        )
        usual = task.defaults(data)["C"]
        low, high = np.clip(usual * np.array(_C_SPAN), 10 * C_RANGE[0], C_RANGE[1] / 10)
        sliders["C"].span(low, high, math.inf if may_be_hard else None)
        sliders["epsilon"].span(usual / 300, usual * 3)
