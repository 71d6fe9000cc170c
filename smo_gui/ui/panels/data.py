"""The Data panel: examples, what was imported, and the test points."""

import html

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from smo_gui.data.errors import InputError
from smo_gui.data.generators import SHAPES, Example
from smo_gui.data.targets import Target
from smo_gui.data.words import one_line
from smo_gui.language import tr, trn
from smo_gui.svm.tasks import task_of
from smo_gui.ui.controls.number_input import WholeNumberEdit
from smo_gui.ui.controls.widgets import (
    Choices,
    button,
    column,
    configured,
    form,
    holder,
    label,
    named,
    show_text,
)
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.work.workbench import Workbench

_FROM_FILE = "file"


def _holding_out(share: float) -> str:
    return tr("Hold out {share:.0%}", share=share)


def _test_choices() -> dict[float | str, str]:
    shares = {share: _holding_out(share) for share in (0.1, 0.2, 0.3, 0.4, 0.5)}
    return {0.0: tr("None"), **shares, _FROM_FILE: tr("From a file…")}  # type: ignore[dict-item]


class DataPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(work, work.session.document_changed, work.session.document_saved)
        self._opening, self._gesture = work.opening, object()
        self._shown_example: Example | None = None
        self.example = Choices(tr("Example"), {})
        self._target: Target | None = None
        self.count = WholeNumberEdit(tr("Number of points"), 2, 1_000_000, 100)
        self.count.setStepType(self.count.StepType.AdaptiveDecimalStepType)
        self.noise = named(
            configured(QSlider(Qt.Orientation.Horizontal), maximum=20, value=10, pageStep=2),
            tr("Noise"),
        )
        self.sample = WholeNumberEdit(
            tr("Sample"), 0, 999_999, 1, tr("The seed: each number gives other points")
        )
        self._generator = holder(
            form({tr("Points"): self.count, tr("Noise"): self.noise, tr("Sample"): self.sample})
        )
        self._summary, self._notes = label(), label(role="muted")
        self.columns = button(
            tr("Columns and classes…"),
            tr("Choose again what is taken from the table"),
            work.opening.choose_columns,
        )
        self.lock = named(
            QCheckBox(tr("Locked")), tr("Locked"), tr("A click selects a row, and changes nothing")
        )
        self.lock.clicked.connect(lambda: self.document.lock(self.lock.isChecked()))
        self.test = Choices(
            tr("Test points"), _test_choices(), tr("Points kept out of training, drawn hollow")
        )
        self.lay_out(
            column(
                label(tr("Data"), "heading"),
                self.example,
                self._generator,
                self._summary,
                self._notes,
                self.columns,
                self.lock,
                form({tr("Test"): self.test}),
            )
        )

        self.example.chosen.connect(self._generate)
        for control in (self.count, self.noise, self.sample):
            control.valueChanged.connect(self._generate)
        self.noise.sliderPressed.connect(self._begin_gesture)
        self.test.chosen.connect(self._choose_test)

    def refresh(self) -> None:
        origin, points = self.document.origin, self.document.points
        if self._target is not (target := task_of(self.document.project.settings).target):
            self._target = target
            shapes = SHAPES.items()
            self.example.offer(
                {key: tr(each.title) for key, each in shapes if each.target is target}
            )
        self.example.setPlaceholderText(tr("Choose an example…"))
        example = origin.example
        is_as_generated = example and len(points.own) == example.size
        if example and SHAPES[example.shape].target is not target:
            example = None  # its points stay, but it is not on offer
        self.example.show_value(example and example.shape)
        if example and example is not self._shown_example:
            noise = round(example.noise * self.noise.maximum())
            for control, value in (
                (self.count, example.size),
                (self.noise, noise),
                (self.sample, example.seed),
            ):
                with QSignalBlocker(control):
                    control.setValue(value)
        self._shown_example = example
        self._generator.setVisible(example is not None)
        self.noise.setEnabled(self.example.value != "uniform")
        is_locked = self.document.project.is_locked
        self.lock.setChecked(is_locked)
        self.lock.setVisible(is_locked or points.all.schema.has_names or not points.is_planar)
        self.columns.setVisible(origin.table is not None)
        title, schema = tr("Edited") if origin.example else origin.title, points.all.schema
        lines = [
            trn("{title}: {count:,} point", "{title}: {count:,} points", len(points), title=title)
        ]
        if len(schema.features) > 2:
            lines.append(tr("{count:,} features", count=len(schema.features)))
        if schema.has_source and target is not Target.NONE:
            lines.append(tr("Target: {name}", name=one_line(schema.label, 30)))
        show_text(self._summary, "" if is_as_generated else "\n".join(lines))
        self._summary.setToolTip("".join(f"<p>{html.escape(note)}</p>" for note in origin.summary))
        show_text(self._notes, "\n".join(origin.remarks))
        self.test.setPlaceholderText(_holding_out(points.held_out_share))
        self.test.show_value(_FROM_FILE if points.has_test_file else points.held_out_share)

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _generate(self, _: object) -> None:
        if shape := self.example.value:
            gesture = self._gesture if self.noise.isSliderDown() else None
            noise = self.noise.value() / self.noise.maximum()
            self._opening.example(
                Example(shape, self.count.value(), noise, self.sample.value()), gesture
            )
        self._shown_example = None  # the user may have kept their points instead
        self.refresh()

    def _choose_test(self, choice: float | str) -> None:
        if isinstance(choice, str):
            self._opening.choose_test_file()
        else:
            seed = self.document.project.settings.seed
            try:
                points = self.document.points.holding_out(choice, seed)
                self.document.change_test_points(tr("Hold out"), points)
            except InputError as error:
                self.session.failed.emit(error)
        self.refresh()
