"""Beside the plot, when it is asked for: the hinge loss and the objective."""

from functools import partial

from smo_gui.language import tr
from smo_gui.picture.views.loss import loss_view
from smo_gui.teach.objective import has_objective
from smo_gui.ui.controls.widgets import column, label
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.plot.picture_box import PictureBox
from smo_gui.ui.work.workbench import Workbench


class LossPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, work.session.drawn)
        self.chart = PictureBox(tr("The hinge loss, and the two parts of the objective"), 180)
        self._lack = label(tr("The hinge loss belongs to one pair of classes, with C."), "muted")
        self.lay_out(column(self.chart, self._lack), 0)

    def refresh(self) -> None:
        fit, solution = self.session.fit, self.session.solution
        is_shown = bool(fit and has_objective(fit))
        self.chart.setVisible(is_shown)
        self._lack.setVisible(not is_shown and bool(solution and not solution.has_failed))
        if fit and is_shown:
            self.chart.show_view(partial(loss_view, fit), self.theme.style)
