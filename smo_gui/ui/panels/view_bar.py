"""Above the plot: the switch between views, and the axes of a wide table's slice."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from smo_gui.data.words import feature_titles
from smo_gui.language import tr
from smo_gui.ui.controls.widgets import Choices, ShortLabel, holder, row
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.work.workbench import Workbench


class ViewBar(Panel):
    def __init__(self, work: Workbench, views: list[QAction]) -> None:
        super().__init__(work, work.session.view_changed, work.session.document_changed)
        buttons = [QToolButton() for _ in views]
        for button, action in zip(buttons, views, strict=True):
            button.setDefaultAction(action)
        self.across, self.up = Choices(tr("Feature across"), {}), Choices(tr("Feature up"), {})
        self.note = ShortLabel("muted")
        self._pickers = holder(row(self.across, self.up))
        self._offered: object = None
        layout = row(*buttons, self._pickers, self.note)
        layout.setStretchFactor(self.note, 1)
        self.lay_out(layout, 3)
        for picker in (self.across, self.up):
            picker.setMinimumContentsLength(10)
            picker.chosen.connect(self._choose_axes)

    def refresh(self) -> None:
        schema, cut = self.document.points.all.schema, self.session.cut
        is_sliced = self.session.view == "data" and len(schema.features) > 2
        self._pickers.setVisible(is_sliced)
        self.note.setText(cut.note * is_sliced)
        self.note.setToolTip(
            tr("The marks come from the whole model. Select a row to slice through it")
        )
        if is_sliced and self._offered != (wanted := (schema.features, schema.classes)):
            self._offered, titles = wanted, dict(enumerate(feature_titles(schema)))
            self.across.offer(titles)
            self.up.offer(titles if schema.classes else {**titles, None: tr("the target")})
        self.across.show_value(cut.axes[0])
        self.up.show_value(cut.axes[1])

    def _choose_axes(self, _: object) -> None:
        across, up = self.across.value, self.up.value
        if across == up:  # they change places
            up, across = self.session.cut.axes
        if across is None:
            across = 1 - min(up, 1)
        self.session.look("data", (across, up))
        self.refresh()
