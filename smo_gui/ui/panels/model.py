"""The Model panel: the kernel, C and σ, with the rarer settings folded away."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from smo_gui.app.state import SessionState
from smo_gui.data.dataset import Floats
from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.smo.kernel_type import Parameter
from smo_gui.smo.kernels import KERNELS, PARAMETERS
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import SIGMA_RANGE, SOLVERS
from smo_gui.teach.wording import SCALING_TITLES
from smo_gui.ui.controls.number_input import LogSlider, NumberEdit, WholeNumberEdit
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

_C_SPAN = (1e-3, 1e5)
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
        self.C = self._number("C", "C", tr("The cost of slack: a large C fits the points harder"))
        self.sigma = self._number("sigma", "σ", tr("The kernel's width; γ = 1/σ²"))
        self.C_slider, self.sigma_slider = LogSlider("C", *_C_SPAN), LogSlider("σ", 0.01, 100)
        self.C_slider.moved.connect(partial(self._set, "C", "C"))
        self.sigma_slider.moved.connect(partial(self._set, "sigma", "σ"))
        self.auto = button(tr("Auto"), tr("Set σ from the data's spread"), self._use_auto_sigma)
        self.auto.setMaximumWidth(50)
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

        self._sigma_row = holder(
            column(row(label("σ", wrap=False), self.sigma, self.auto), self.sigma_slider)
        )
        self._parameter_rows = {
            key: holder(row(label(PARAMETERS[key].symbol, wrap=False), edit))
            for key, edit in self.parameters.items()
        }
        self.lay_out(
            column(
                label(tr("Model"), "heading"),
                self.kernel,
                self._formula,
                row(label("C", wrap=False), self.C),
                self.C_slider,
                self._sigma_row,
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
        self._span_sigma(project.points.training.X, project.settings.scale)
        if self._shown == (project.settings, self._spanned_for):
            return
        self._shown = (project.settings, self._spanned_for)
        settings, kind, sigma = (
            project.settings,
            KERNELS[project.settings.kernel],
            project.settings.sigma or 1.0,
        )
        gamma = f"\nγ = 1/σ² = {number(sigma**-2)}" * bool(kind.has_sigma and kind.libsvm_name)
        self._formula.setText(f"K = {kind.formula}{gamma}")
        self._sigma_row.setVisible(kind.has_sigma)
        for key, controls in self._parameter_rows.items():
            controls.setVisible(PARAMETERS[key] in kind.parameters)
            self.parameters[key].show_value(settings.parameters[key])

        weight = settings.class_weight
        weighting = "balanced" if isinstance(weight, str) else "equal" if weight == 1 else "ratio"
        self._rare.setRowVisible(self.ratio, weighting == "ratio")
        shown: list[tuple[Callable[[Any], None], object]] = [
            (self.kernel.show_value, settings.kernel),
            (self.scaling.show_value, settings.scale),
            (self.C.show_value, settings.C),
            (self.C_slider.show_value, settings.C),
            (self.sigma.show_value, sigma),
            (self.sigma_slider.show_value, sigma),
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
        return holder(self._rare)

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

    def _span_sigma(self, X: Floats, scale: str) -> None:
        """The slider's range follows the data's spread, but holds still while the user draws."""
        if self._spanned_for != (self.document.origin, scale):
            self._spanned_for = (self.document.origin, scale)
            spread = default_sigma(X, scale)
            low = max(spread / _SIGMA_REACH, 10 * SIGMA_RANGE[0])
            self.sigma_slider.span(low, spread * _SIGMA_REACH)
