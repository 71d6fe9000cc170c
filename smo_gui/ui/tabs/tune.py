"""The Tune tab: a map of cross-validated accuracy. Clicking or dragging on it applies a setting."""

import numpy as np
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from smo_gui.data.words import number
from smo_gui.svm.tuning import TuningMap, tune
from smo_gui.teach.wording import best_of
from smo_gui.ui.controls.theme import Theme
from smo_gui.ui.controls.widgets import button, column, label, named, row, show_text, spin_box
from smo_gui.ui.drawing.heat_map import cell_at, map_area, paint_tuning_map
from smo_gui.ui.session import Session
from smo_gui.ui.tabs.job_panel import JobPanel

_ARROWS = {
    Qt.Key.Key_Up: (1, 0),
    Qt.Key.Key_Down: (-1, 0),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Left: (0, -1),
}


class MapView(QWidget):
    def __init__(self, panel: "TunePanel") -> None:
        super().__init__(minimumHeight=340, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._panel, self._gesture = panel, object()
        named(self, "Tuning map", "Click, drag or use the arrow keys to try a setting")

    def paintEvent(self, event: QPaintEvent) -> None:
        panel, settings = self._panel, self._panel.document.project.settings
        if panel.map:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(panel.theme.style.paper))
                painter.setOpacity(1 if panel.map_is_current else 0.35)
                paint_tuning_map(
                    painter,
                    panel.map,
                    QSizeF(self.size()),
                    panel.theme.style,
                    (settings.C, settings.sigma),
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if tuning := self._panel.map:
            area = map_area(QSizeF(self.size()), self._panel.theme.style)
            self._panel.apply(cell_at(tuning, area, event.position()), self._gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tuning, step = self._panel.map, _ARROWS.get(event.key())  # type: ignore[call-overload]
        if not (tuning and step):
            return super().keyPressEvent(event)
        nearest = tuning.nearest(self._panel.document.project.settings)
        self._panel.apply(
            tuple(np.clip(np.add(nearest, step), 0, np.array(tuning.accuracy.shape) - 1))
        )


class TunePanel(JobPanel):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme, "Start tuning", "Cross-validate a grid of settings")
        self.map: TuningMap | None = None
        self.folds = spin_box(
            "Folds", 2, 20, 5, "Each fold is scored by a model trained on the others"
        )
        self.view, self.summary, self.present = MapView(self), label(), label(role="muted")
        self.use_best = button(
            "Use the best", "Apply the setting marked with a diamond", self._apply_best
        )
        top = row(label("Folds", wrap=False), self.folds, None, self.start_button)
        self.lay_out(
            column(top, self.fault, self.view, self.summary, self.present, self.use_best, None)
        )
        self.folds.valueChanged.connect(self.refresh)

    @property
    def map_is_current(self) -> bool:
        project = self.document.project
        return (
            self.map is not None
            and self.map.folds == self.folds.value()
            and self.map.describes(project.points.training, project.settings)
        )

    def start(self) -> None:
        folds, self.map = self.folds.value(), None
        self.run(
            "Tuning",
            lambda data, settings, progress: tune(data, settings, folds, progress),
            self._take,
        )

    def apply(self, cell: tuple[int, int], gesture: object = None) -> None:
        if self.map:
            C, sigma = self.map.setting(*cell)
            self.document.change_settings(
                "Tune", gesture, C=C, **({"sigma": sigma} if sigma else {})
            )

    def refresh(self) -> None:
        super().refresh()
        tuning, present = self.map, ""
        self.view.setVisible(tuning is not None)
        self.view.update()
        self.use_best.setVisible(self.map_is_current)
        if tuning is None:
            summary = (
                "Working…"
                if self.is_busy
                else (
                    "Which C and σ are good? Cross-validation scores each setting on points "
                    "that it was not trained on. Then click the map to see that model."
                )
            )
        elif not self.map_is_current:
            summary = (
                "Out of date: the points, the kernel or another setting has changed. Start again."
            )
        else:
            is_whole = not np.isnan(tuning.accuracy).any()
            summary = best_of(tuning) + ("" if is_whole else " " + "The map is not finished.")
            cell = tuning.nearest(self.document.project.settings)
            if not np.isnan(tuning.accuracy[cell]):
                C, sigma = tuning.setting(*cell)
                present = (
                    f"Nearest cell, C = {number(C)}"
                    + (f", σ = {number(sigma)}" if sigma else "")
                    + f": {tuning.accuracy[cell]:.1%}"
                )
        self.summary.setText(summary)
        show_text(self.present, present)

    def _take(self, tuning: TuningMap) -> None:
        self.map = tuning

    def _apply_best(self) -> None:
        if self.map:
            self.apply(self.map.best)
