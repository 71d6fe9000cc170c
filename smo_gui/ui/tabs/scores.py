"""How well the drawn model does: beside the baseline, by class, and on the test points."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from smo_gui.data.dataset import Schema
from smo_gui.data.words import class_name, class_titles, one_line, percent
from smo_gui.language import tr
from smo_gui.picture.style import Style
from smo_gui.svm.tasks.scores import Performance, Scores
from smo_gui.ui.controls.widgets import Figure, Figures, column, configured, label, value_label
from smo_gui.ui.plot.chart import Chart

_ROC_POINTS = 300


class Headline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.basis = label(rich=True, wrap=False), label(role="muted")
        self.figures = Figures()
        self.setLayout(configured(column(self.accuracy, self.basis, self.figures), spacing=3))

    def show_performance(self, performance: Performance, schema: Schema, colour: str) -> None:
        leading = performance.leading
        title = tr("{share} right", share=percent(leading.accuracy))
        self.accuracy.setText(f"<span style='font-size:19px; color:{colour}'><b>{title}</b></span>")
        basis = tr("On the test points.") if performance.test else tr("On the training points.")
        target = tr("Target: {name}", name=one_line(schema.label, 30)) if schema.has_source else ""
        self.basis.setText(f"{basis} {target}".strip())
        figures = {
            "baseline": Figure(
                tr("Always answering {name}", name=class_name(schema, performance.commonest)),
                percent(performance.baseline),
                tr("The baseline: the commonest class. A useful model beats it"),
            )
        }
        for sign, recall in zip((1, -1), leading.recalls, strict=True):
            if recall is not None:
                figures[f"recall {sign:+}"] = Figure(
                    tr("Recall of {name}", name=class_name(schema, sign)),
                    percent(recall),
                    tr("The share of that class that is called so"),
                )
        if performance.test:
            figures["training"] = Figure(
                tr("Right on the training points"),
                percent(performance.training.accuracy),
                tr("This flatters: the model has seen them"),
            )
        self.figures.show_figures(figures)


class TestScores(QWidget):
    """The confusion matrix and the ROC curve."""

    def __init__(self) -> None:
        super().__init__()
        self._truths = [label(role="muted", wrap=False) for _ in range(2)]
        self.confusion = [[value_label(), value_label()], [value_label(), value_label()]]
        matrix = configured(QGridLayout(), verticalSpacing=2)
        matrix.addWidget(label(tr("Test points"), "heading", wrap=False), 0, 0)
        for at, call in enumerate((tr("called +1"), tr("called −1"))):
            matrix.addWidget(
                label(call, "muted", wrap=False), 0, at + 1, Qt.AlignmentFlag.AlignRight
            )
            matrix.addWidget(self._truths[at], at + 1, 0)
            for place, cell in enumerate(self.confusion[at]):
                matrix.addWidget(cell, at + 1, place + 1)
        self.area = label(role="muted")
        self._roc: Chart | None = None
        self._layout = column(matrix, self.area)
        self.setLayout(self._layout)

    def show_scores(self, test: Scores, schema: Schema, style: Style) -> None:
        for truth, title in zip(self._truths, class_titles(schema), strict=True):
            text = tr("truly {name}", name=title)
            truth.setText(truth.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 150))
        for (actual, call), count in np.ndenumerate(test.confusion):
            self.confusion[actual][call].setText(f"{count:,}")
        if not self._roc:
            self._roc = Chart(
                tr("ROC curve"), 165, tr("false positive rate"), tr("true positive rate")
            )
            self._roc.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
            self._layout.addWidget(self._roc)
        self._roc.setVisible(test.roc is not None)
        if test.roc is None:
            return self.area.setText(tr("An ROC curve needs test points of both classes."))
        self.area.setText(tr("Area under the ROC curve: {area:.3f}", area=test.auc))
        kept = np.linspace(0, test.roc.shape[1] - 1, _ROC_POINTS).round().astype(int)
        rates = test.confusion[:, 0] / test.confusion.sum(axis=1)
        self._roc.begin(style)
        self._roc.line("chance", [0, 1], [0, 1], style.rule, 1, dashed=True)
        self._roc.line("roc", test.roc[0, kept], test.roc[1, kept], style.accent)
        self._roc.dots("f = 0", rates[1:], rates[:1], "o", style.ink, style.paper)
