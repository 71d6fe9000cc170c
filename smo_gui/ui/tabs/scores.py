"""How well the drawn model does: beside the baseline, by class, and on the test points."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from smo_gui.data.splits import describe_split
from smo_gui.data.targets import Target
from smo_gui.data.words import one_line
from smo_gui.language import tr
from smo_gui.picture.style import Style
from smo_gui.picture.views.confusion import confusion_view
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.teach.wording import LeadingScores
from smo_gui.ui.controls.widgets import Figures, column, configured, label, show_text
from smo_gui.ui.plot.chart import Chart
from smo_gui.ui.plot.picture_box import PictureBox

_ROC_POINTS = 300


class Headline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.basis = label(rich=True, wrap=False), label(role="muted")
        self.figures = Figures()
        self.setLayout(configured(column(self.accuracy, self.basis, self.figures), spacing=3))

    def show_scores(
        self, solution: Solution, leading: LeadingScores, colour: str, is_split: bool
    ) -> None:
        """`is_split` says that the scores come from rows that were split off from the others."""
        schema = solution.plan.data.schema
        title = f"<b>{leading.headline}</b>"
        self.accuracy.setText(f"<span style='font-size:x-large; color:{colour}'>{title}</span>")
        is_named = schema.has_source and solution.plan.task.target is not Target.NONE
        target = tr("Target: {name}", name=one_line(schema.label, 30)) * is_named
        figures = leading.scores.figures(solution.scores)
        if solution.given:  # of its training points, an opened model has only the hardest
            figures = {
                name: figures[name] for name in figures if name not in ("baseline", "training")
            }
        split = describe_split(schema.split) if is_split and schema.has_source else ""
        show_text(
            self.basis, " ".join(filter(None, (leading.basis, split, leading.warning, target)))
        )
        self.figures.show_figures(figures)


class TestScores(QWidget):
    """The confusion matrix and the ROC curve."""

    def __init__(self) -> None:
        super().__init__()
        self._title, self.area = label(role="heading", wrap=False), label(role="muted")
        self.confusion: PictureBox | None = None  # these are made when first needed
        self._roc: Chart | None = None
        self._layout = column(self._title, self.area)
        self.setLayout(self._layout)

    def show_scores(self, test: ClassScores, style: Style, is_test: bool) -> None:
        """Otherwise they are the folds' together."""
        self._title.setText(tr("Test points") if is_test else tr("The folds together"))
        if not (self._roc and self.confusion):
            self.confusion = PictureBox(tr("Confusion matrix"), 0)
            self._roc = Chart(
                tr("ROC curve"), 165, tr("false positive rate"), tr("true positive rate")
            )
            self._roc.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
            self._layout.insertWidget(1, self.confusion)
            self._layout.addWidget(self._roc)
        self.confusion.setFixedHeight(min(54 + 24 * len(test.confusion), 280))
        self.confusion.show_view(partial(confusion_view, test), style)
        present = test.data.present_classes
        self._roc.setVisible(is_test and len(present) == 2)
        self.area.setVisible(is_test)
        if not is_test:
            return
        if len(present) < 2:
            return self.area.setText(tr("An ROC curve needs test points of two classes."))
        if len(present) > 2:
            return self.area.setText(tr("One-against-one AUC: {area:.3f}", area=test.auc))
        self.area.setText(tr("Area under the ROC curve: {area:.3f}", area=test.auc))
        roc = test.roc(present[1], present[0])
        kept = np.linspace(0, roc.shape[1] - 1, _ROC_POINTS).round().astype(int)
        rates = test.confusion[present, present[1]] / test.confusion[present].sum(axis=1)
        self._roc.begin(style)
        self._roc.line("chance", [0, 1], [0, 1], style.rule, 1, dashed=True)
        self._roc.line("roc", roc[0, kept], roc[1, kept], style.accent)
        self._roc.dots("f = 0", rates[:1], rates[1:], "o", style.ink, style.paper, in_legend=True)
