"""The Model panel: the kernel, C and σ, with the rarer settings folded away."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QToolButton

from smo_gui.app.state import SessionState
from smo_gui.data.dataset import Floats
from smo_gui.data.words import number
from smo_gui.smo.kernels import KERNELS, MAX_DEGREE
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import SIGMA_RANGE, SOLVERS
from smo_gui.teach.wording import SCALING_TITLES
from smo_gui.ui.controls.number_input import LogSlider, NumberEdit
from smo_gui.ui.controls.theme import Theme
from smo_gui.ui.controls.widgets import (
    Choices,
    column,
    configured,
    form,
    holder,
    label,
    named,
    row,
    show_text,
    spin_box,
)
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import Session

_C_SPAN = (1e-3, 1e5)
_SIGMA_REACH = 100  # the slider runs from the data's spread over this to the spread times this
_WEIGHTINGS = {"equal": "Equal", "balanced": "Balanced", "ratio": "Ratio"}
_MOST_INT = 2**31 - 1


class ModelPanel(Panel):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self._spanned_for: object = None
        self.fault = label(role="alert")
        self.fault.hide()
        self.kernel = Choices("Kernel", {name: kind.title for name, kind in KERNELS.items()})
        self._formula = label(role="card")
        self._formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.C = self._number("C", "C", "The cost of slack: a large C fits the points harder")
        self.C_slider = LogSlider("C", *_C_SPAN)
        self.sigma = self._number("σ", "sigma", "The kernel's width; γ = 1/σ²")
        self.sigma_slider = LogSlider("σ", 0.01, 100)
        self.auto = named(
            configured(QPushButton("Auto"), maximumWidth=50, focusPolicy=Qt.FocusPolicy.TabFocus),
            "Auto σ",
            "Set σ from the data's spread",
        )
        self.degree = spin_box("Degree", 1, MAX_DEGREE, 3, "The polynomial's degree")
        self.coef0 = self._number("r", "coef0", "The constant term, LIBSVM's coef0")
        self.scaling = Choices(
            "Scaling", SCALING_TITLES, "Standard: mean 0 and deviation 1. Range: −1 to 1"
        )
        self.live = named(
            configured(QCheckBox("Live fit"), checked=True), "Live fit", "Refit after every edit"
        )

        self.weighting = Choices(
            "Class weights", _WEIGHTINGS, "Balanced gives the rarer class a larger C"
        )
        self.ratio = self._number("The ratio", "class_weight", "C for +1 over C for −1")
        self.rule = Choices(
            "Rule", {name: name for name in SOLVERS}, "The selection rule that Train plays"
        )
        for index, description in enumerate(SOLVERS.values()):
            self.rule.setItemData(index, description, Qt.ItemDataRole.ToolTipRole)
        self.tol = self._number("Tolerance", "tol", "For the KKT conditions and the duality gap")
        self.limit = spin_box(
            "Iteration limit", 0, _MOST_INT, 0, "The most outer iterations for Train"
        )
        self.limit.setSpecialValueText("none")
        self.seed = spin_box(
            "Seed", 0, _MOST_INT, 0, "For the rule's random choices, the test split and the folds"
        )
        for box in (self.limit, self.seed):
            box.setMinimumWidth(60)
        self._rare = form(
            {
                "Weights": self.weighting,
                "+1 : −1": self.ratio,
                "Rule": self.rule,
                "Tolerance": self.tol,
                "Limit": self.limit,
                "Seed": self.seed,
            }
        )
        self._folded = holder(self._rare)
        self._folded.hide()
        self.more = configured(
            QToolButton(), text="More", checkable=True, arrowType=Qt.ArrowType.RightArrow
        )
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.setProperty("role", "disclosure")
        named(self.more, "More settings")

        self._by_parameter = {
            "sigma": holder(
                column(row(label("σ", wrap=False), self.sigma, self.auto), self.sigma_slider)
            ),
            "degree": holder(row(label("d", wrap=False), self.degree)),
            "coef0": holder(row(label("r", wrap=False), self.coef0)),
        }
        sigma_row, *others = self._by_parameter.values()
        self.lay_out(
            column(
                label("Model", "heading"),
                self.kernel,
                self._formula,
                row(label("C", wrap=False), self.C),
                self.C_slider,
                sigma_row,
                row(*others),
                self.fault,
                form({"Scaling": self.scaling}),
                row(self.live, None, self.more),
                self._folded,
                None,
            )
        )
        self._connect()

    def _connect(self) -> None:
        self.kernel.chosen.connect(partial(self._set, "kernel"))
        self.scaling.chosen.connect(partial(self._set, "scale"))
        self.rule.chosen.connect(partial(self._set, "solver"))
        self.C_slider.moved.connect(partial(self._set, "C"))
        self.sigma_slider.moved.connect(partial(self._set, "sigma"))
        self.degree.valueChanged.connect(partial(self._set, "degree"))
        self.seed.valueChanged.connect(partial(self._set, "seed"))
        self.limit.valueChanged.connect(lambda value: self._set("max_iter", value or None))
        weights = {"equal": 1.0, "balanced": "balanced", "ratio": 2.0}
        self.weighting.chosen.connect(lambda choice: self._set("class_weight", weights[choice]))
        self.auto.clicked.connect(self._use_auto_sigma)
        self.live.clicked.connect(
            lambda: self.session.do(SessionState.set_live, self.live.isChecked())
        )
        self.more.toggled.connect(self._unfold)

    def _number(self, name: str, setting: str, tip: str) -> NumberEdit:
        edit = NumberEdit(name, partial(self._set, setting), tip)
        edit.refused.connect(partial(show_text, self.fault))
        return edit

    def _set(self, setting: str, value: Any, gesture: object = None) -> None:
        self.fault.hide()
        title = {"sigma": "σ", "max_iter": "limit", "solver": "rule"}.get(
            setting, setting.replace("_", " ")
        )
        self.document.change_settings(f"Change {title}", gesture, **{setting: value})

    def _use_auto_sigma(self) -> None:
        self.document.use_auto_sigma()
        self._spanned_for = None
        self.refresh()

    def _unfold(self, is_open: bool) -> None:
        self._folded.setVisible(is_open)
        self.more.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def refresh(self) -> None:
        project = self.document.project
        settings, kind, sigma = (
            project.settings,
            KERNELS[project.settings.kernel],
            project.settings.sigma or 1.0,
        )
        gamma = f"\nγ = 1/σ² = {number(sigma**-2)}" * kind.has_sigma
        self._formula.setText(f"K = {kind.formula}{gamma}")
        for parameter, controls in self._by_parameter.items():
            controls.setVisible(parameter in kind.parameters)
        self._survey(project.points.training.X, settings.scale)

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
            (self.coef0.show_value, settings.coef0),
            (self.tol.show_value, settings.tol),
            (self.rule.show_value, settings.solver),
            (self.weighting.show_value, weighting),
            (self.ratio.show_value, 1.0 if isinstance(weight, str) else weight),
            (self.live.setChecked, self.session.state.is_live),
        ]
        for show, value in shown:
            show(value)
        for box, value in (
            (self.degree, settings.degree),
            (self.limit, settings.max_iter or 0),
            (self.seed, settings.seed),
        ):
            if box.value() != min(value, _MOST_INT):
                with QSignalBlocker(box):
                    box.setValue(min(value, _MOST_INT))

    def _survey(self, X: Floats, scale: str) -> None:
        """What depends on the data's spread holds still while the user draws."""
        if self._spanned_for != (self.document.origin, scale):
            self._spanned_for = (self.document.origin, scale)
            spread = default_sigma(X, scale)
            self.sigma_slider.span(
                max(spread / _SIGMA_REACH, 10 * SIGMA_RANGE[0]), spread * _SIGMA_REACH
            )
