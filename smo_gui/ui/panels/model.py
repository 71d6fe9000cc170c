"""The Model panel, with the rarer settings folded away."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from smo_gui.app.state import SessionState
from smo_gui.data.targets import Target
from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.settings import SOLVERS, Settings
from smo_gui.svm.tasks import task_of
from smo_gui.ui.controls.number_input import WholeNumberEdit
from smo_gui.ui.controls.widgets import (
    Choices,
    column,
    configured,
    form,
    holder,
    label,
    named,
    row,
    translated,
)
from smo_gui.ui.panels.model_controls import ModelControls
from smo_gui.ui.work.workbench import Workbench

_WEIGHTINGS = {"equal": mark("Equal"), "balanced": mark("Balanced"), "ratio": mark("Ratio")}
_FIRST_WEIGHTS = {"equal": 1.0, "balanced": "balanced", "ratio": 2.0}
_MOST_INT = 2**31 - 1


class ModelPanel(ModelControls):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work)
        self._formula = configured(label(role="card"), alignment=Qt.AlignmentFlag.AlignCenter)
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

    def take_over(self, earlier: Self) -> None:
        self.more.setChecked(earlier.more.isChecked())

    def refresh(self) -> None:
        self.live.setChecked(self.session.state.is_live)
        super().refresh()

    def _show(self, settings: Settings) -> None:
        super()._show(settings)
        task, kind, sigma = task_of(settings), KERNELS[settings.kernel], settings.sigma or 1.0
        gamma = f"\nγ = 1/σ² = {number(sigma**-2)}" * bool(kind.has_sigma and kind.libsvm_name)
        self._formula.setText(f"K = {kind.formula}{gamma}")
        weight = settings.class_weight
        weighting = "balanced" if isinstance(weight, str) else "equal" if weight == 1 else "ratio"
        has_classes, is_pair = (
            task.target is Target.CLASSES,
            len(self.document.points.all.schema.classes) == 2,
        )
        self.weighting.offer({k: tr(v) for k, v in _WEIGHTINGS.items() if is_pair or k != "ratio"})
        self._rare.setRowVisible(self.ratio, weighting == "ratio")
        self._rare.setRowVisible(self.weighting, has_classes)
        self.probability.setVisible(has_classes)
        self.with_nu.setVisible(task.target is not Target.NONE)
        self.with_nu.setText(tr("ν in place of {name}", name="C" if has_classes else "ε"))
        shown: list[tuple[Callable[[Any], None], object]] = [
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

    def _unfold(self, is_open: bool) -> None:
        self._folded.setVisible(is_open)
        self.more.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def _use_nu(self, is_on: bool) -> None:
        """It starts from the share of support vectors, so that the model stays much the same."""
        data, solution = self.document.points.training, self.session.current
        most = task_of(self.document.project.settings).largest_nu(
            data, self.document.project.settings
        )
        share = len(solution.support) / len(data) if solution and solution.support.size else 0.5
        self._set("nu", "ν", min(float(f"{share:.2g}"), most) if is_on else None)
