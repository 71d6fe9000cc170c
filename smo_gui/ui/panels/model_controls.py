"""The kernel, its dials and the scaling: what the Model panel and a presentation's strip share."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from smo_gui.data.dataset import Dataset
from smo_gui.data.targets import Target
from smo_gui.language import tr
from smo_gui.smo.kernel_type import Parameter
from smo_gui.smo.kernels import KERNELS, PARAMETERS
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import C_RANGE, SIGMA_RANGE, Settings
from smo_gui.svm.tasks import task_of
from smo_gui.teach.wording import SCALING_TITLES, SYMBOLS
from smo_gui.ui.controls.number_input import Dial, NumberEdit, WholeNumberEdit
from smo_gui.ui.controls.widgets import (
    Choices,
    button,
    holder,
    label,
    row,
    show_text,
    translated,
)
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.work.workbench import Workbench

_C_SPAN = (1e-3, 1e5)  # times the usual C. For classes, the far end is a hard margin
_LEAST_NU = 0.01
_SIGMA_REACH = 100  # the slider runs from the data's spread over this to the spread times this


class ModelControls(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, work.session.document_changed, work.session.live_changed)
        self._spanned_for: object = None
        self._shown: object = None
        self.fault = label(role="alert")
        self.fault.hide()
        titles = {name: tr(kind.title) for name, kind in KERNELS.items()}
        self.kernel = self._choices("kernel", tr("Kernel"), titles)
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
        self._parameter_rows = {
            key: holder(row(label(PARAMETERS[key].symbol, wrap=False), edit))
            for key, edit in self.parameters.items()
        }

    def _offers(self, control: str) -> bool:
        return True

    def refresh(self) -> None:
        project = self.document.project
        settings = project.settings
        self._span_sliders(project.points.training, settings)
        shown_for = (
            settings,
            self._spanned_for,
            self.session.staging.controls,
            len(project.points.all.schema.classes),
        )
        if self._shown != shown_for:
            self._shown = shown_for
            self._show(settings)

    def _show(self, settings: Settings) -> None:
        task, kind, sigma = task_of(settings), KERNELS[settings.kernel], settings.sigma or 1.0
        self.kernel.show_value(settings.kernel)
        self.scaling.show_value(settings.scale)
        for name, dial in self.dials.items():
            applies = kind.has_sigma if name == "sigma" else name in task.dials
            dial.setVisible(applies and self._offers(name))
            dial.show_value(sigma if name == "sigma" else getattr(settings, name) or 0)
        for key, controls in self._parameter_rows.items():
            controls.setVisible(PARAMETERS[key] in kind.parameters and self._offers("kernel"))
            self.parameters[key].show_value(settings.parameters[key])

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

    def _dial(self, setting: str, tip: str, *beside: QWidget) -> Dial:
        dial = Dial(self._number(setting, SYMBOLS[setting], tip), *beside)
        dial.slider.moved.connect(partial(self._set, setting, SYMBOLS[setting]))
        return dial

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
        self._spanned_for, spread = wanted, default_sigma(data, settings)
        sliders["sigma"].span(
            max(spread / _SIGMA_REACH, 10 * SIGMA_RANGE[0]), spread * _SIGMA_REACH
        )
        usual = task.defaults(data)["C"]
        low, high = np.clip(usual * np.array(_C_SPAN), 10 * C_RANGE[0], C_RANGE[1] / 10)
        sliders["C"].span(low, high, math.inf if may_be_hard else None)
        sliders["epsilon"].span(usual / 300, usual * 3)
