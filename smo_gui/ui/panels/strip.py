"""Under the plot in presentation mode: only the controls that the scene asks for."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QToolButton

from smo_gui.language import tr
from smo_gui.ui.controls.widgets import holder, label, row
from smo_gui.ui.panels.model_controls import ModelControls
from smo_gui.ui.panels.task import PairChoices
from smo_gui.ui.work.workbench import Workbench


class Strip(ModelControls):
    def __init__(self, work: Workbench, eraser: QAction, answer: QAction) -> None:
        self.pair, self.eraser, self.answer = (
            PairChoices(work.session),
            QToolButton(),
            QToolButton(),
        )
        self.eraser.setDefaultAction(eraser)
        self.answer.setDefaultAction(answer)
        self.eraser.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        super().__init__(work)
        self._arrange()
        self.refresh()  # or all its controls would widen the window for a moment
        work.session.parts_changed.connect(self.refresh_soon)
        work.session.state_changed.connect(self.refresh_soon)

    def _arrange(self) -> None:
        self._scaling_row = holder(row(label(tr("Scaling"), wrap=False), self.scaling))
        for choices in (self.kernel, self.scaling, self.pair):
            choices.setMinimumContentsLength(12)
        for dial in self.dials.values():
            dial.layout().setDirection(QBoxLayout.Direction.LeftToRight)  # type: ignore[union-attr]
            dial.layout().setStretchFactor(dial.slider, 1)  # type: ignore[union-attr]
            dial.edit.setFixedWidth(110)
            dial.slider.setMinimumWidth(170)
            dial.setMaximumWidth(640)
        self.auto.hide()
        models = (self.kernel, *self.dials.values(), *self._parameter_rows.values())
        layout = row(
            None, *models, self._scaling_row, self.pair, self.eraser, self.answer, self.fault, None
        )
        for dial in self.dials.values():
            layout.setStretchFactor(dial, 4)
        self.lay_out(layout, 6)
        layout.setSpacing(18)

    def _offers(self, control: str) -> bool:
        return control in self.session.staging.controls

    def refresh(self) -> None:
        super().refresh()
        self.kernel.setVisible(self._offers("kernel"))
        self._scaling_row.setVisible(self._offers("scale"))
        self.eraser.setVisible(self._offers("eraser"))
        self.answer.setVisible(
            self.document.origin.staging.hides_answer or self.session.staging.hides_answer
        )
        self.pair.refresh(self._offers("pair"))
