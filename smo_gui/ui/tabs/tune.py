"""The Tune tab: a map of cross-validated scores. Clicking or dragging on it applies a setting."""

from typing import Self

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from smo_gui.language import tr
from smo_gui.picture.views.tuning import cell_at, tuning_view
from smo_gui.svm.assessment.tuning import TuningMap, tune, usual_aim
from smo_gui.svm.assessment.validation import why_not_scorable
from smo_gui.svm.tasks import task_of
from smo_gui.teach.wording import best_of, setting_of, verdict_on_best
from smo_gui.ui.controls.number_input import WholeNumberEdit
from smo_gui.ui.controls.widgets import Choices, button, column, form, holder, label, row, show_text
from smo_gui.ui.plot.picture_box import PictureBox
from smo_gui.ui.tabs.job_panel import JobPanel
from smo_gui.ui.work.workbench import Workbench

_ARROWS = {
    Qt.Key.Key_Up: (1, 0),
    Qt.Key.Key_Down: (-1, 0),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Left: (0, -1),
}


class MapView(PictureBox):
    pointed = Signal(object, object)  # a pixel of the widget, and one token for each drag
    nudged = Signal(object)  # by rows and columns

    def __init__(self) -> None:
        tip = tr("Click, drag or use the arrow keys to try a setting")
        super().__init__(tr("Tuning map"), 320, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._gesture = object()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() != Qt.MouseButton.RightButton:
            self.pointed.emit(np.array(event.position().toTuple()), self._gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(event.key()):  # type: ignore[call-overload]
            self.nudged.emit(step)
        else:
            super().keyPressEvent(event)


class TunePanel(JobPanel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, tr("Start tuning"), tr("Cross-validate a grid of settings"))
        self.map: TuningMap | None = None
        self.folds = WholeNumberEdit(
            tr("Folds"), 2, 20, 5, tr("Each fold is scored by a model trained on the others")
        )
        self.view, self.summary, self.present = MapView(), label(), label(role="muted")
        self.use_best = button(
            tr("Use the best"), tr("Apply the setting marked with a diamond"), self._apply_best
        )
        self.aim = Choices(tr("Aim"), {}, tr("The score that the search is for"))
        self._aims_for: object = None
        self.aim.chosen.connect(self.refresh_soon)
        self._aim_row = holder(form({tr("Aim at"): self.aim}))
        folds = row(label(tr("Folds"), wrap=False), self.folds, None, self.start_button)
        self._controls = holder(column(self._aim_row, folds))
        self.lay_out(
            column(
                self._controls,
                self.fault,
                self.view,
                self.summary,
                self.present,
                self.use_best,
                None,
            )
        )
        self.folds.valueChanged.connect(self.refresh)
        self.view.pointed.connect(self._apply_pointed)
        self.view.nudged.connect(self._apply_nudged)

    @property
    def map_is_current(self) -> bool:
        project = self.document.project
        return (
            self.map is not None
            and (self.map.folds, self.map.aim) == (self.folds.value(), self.aim.value)
            and self.map.describes(project.points.training, project.settings)
        )

    @property
    def obstacle(self) -> str:
        return why_not_scorable(self.document.project.settings)

    def start(self) -> None:
        folds, aim, test, self.map = (
            self.folds.value(),
            self.aim.value,
            self.document.points.test,
            None,
        )
        self.run(
            tr("Tuning"),
            lambda data, settings, progress: tune(data, settings, folds, progress, aim, test),
        )

    def take(self, result: TuningMap) -> None:
        self.map = result

    def take_over(self, earlier: Self) -> None:
        super().take_over(earlier)
        self._offer_aims()
        self.folds.setValue(earlier.folds.value())
        if earlier._aims_for == self._aims_for:
            self.aim.show_value(earlier.aim.value)
            self.map = earlier.map

    def refresh(self) -> None:
        super().refresh()
        self._offer_aims()
        self._controls.setVisible(self.is_busy or not self.obstacle)
        tuning, present = None if self.obstacle else self.map, ""
        self.view.setVisible(tuning is not None)
        self.use_best.setVisible(self.map_is_current)
        self._draw()
        if tuning and self.map_is_current:
            cell = tuning.nearest(self.document.project.settings)
            if not np.isnan(score := tuning.scores[cell]):
                present = tr(
                    "Nearest cell, {setting}: {share}",
                    setting=setting_of(tuning, cell),
                    share=tuning.measure.show(score),
                )
        self.summary.setText(self._summary())
        show_text(self.present, present)

    def _offer_aims(self) -> None:
        data, settings = self.document.points.training, self.document.project.settings
        if self._aims_for != (wanted := (self.document.origin, settings.task)):
            self.map = self.map if self.is_busy else None  # it is of another file or task
            self._aims_for, measures = wanted, task_of(settings).measures
            self.aim.offer({name: tr(measure.title) for name, measure in measures.items()})
            self.aim.show_value(usual_aim(data, settings) if measures else None)
            self._aim_row.setVisible(len(measures) > 1)

    def _summary(self) -> str:
        if self.obstacle:
            return self.obstacle
        if self.map is None and self.is_busy:
            return tr("Working…")
        if self.map is None:
            return tr(
                "Which C and σ are good? Cross-validation scores each setting on points "
                "that it was not trained on. Then click the map to see that model."
            )
        if not self.map_is_current:
            return tr(
                "Out of date: the points, the kernel or another setting has changed. Start again."
            )
        return (
            best_of(self.map)
            + " "
            + (
                verdict_on_best(self.map)
                if self.map.is_finished
                else tr("The map is not finished.")
            )
        )

    def _draw(self) -> None:
        if tuning := self.map:
            present, is_current = self.document.project.settings, self.map_is_current
            self.view.title = best_of(tuning) if tuning.champion else tr("Tuning map")
            self.view.show_view(
                lambda page: tuning_view(tuning, page, present, is_current), self.theme.style
            )

    def _apply(self, tuning: TuningMap, cell: tuple[int, int], gesture: object = None) -> None:
        if task_of(self.document.project.settings).dials == task_of(tuning.settings).dials:
            self.document.change_settings(tr("Tune"), gesture, **tuning.setting(*cell))

    def _apply_best(self) -> None:
        if self.map:
            self._apply(self.map, self.map.best)

    def _apply_pointed(self, pixel: np.ndarray, gesture: object) -> None:
        if self.map:
            page = self.view.picture.page
            self._apply(
                self.map, cell_at(self.map, page.viewport.to_data(pixel - page.area[:2])), gesture
            )

    def _apply_nudged(self, step: tuple[int, int]) -> None:
        if self.map:
            cell = np.add(self.map.nearest(self.document.project.settings), step)
            self._apply(self.map, cell_at(self.map, cell[::-1]))
