"""Asking for a picture's size in pixels."""

from PySide6.QtWidgets import QCheckBox

from smo_gui.formats.pictures import LEAST_SIDE
from smo_gui.language import tr
from smo_gui.picture.page import Page
from smo_gui.ui.controls.number_input import WholeNumberEdit
from smo_gui.ui.controls.widgets import configured, form
from smo_gui.ui.dialogs.prompts import Prompts


def ask_size(prompts: Prompts, page: Page, ratio: float, most: int) -> tuple[int, int] | None:
    """It offers `ratio` pixels for each of the page's units."""
    width = WholeNumberEdit(tr("Width"), LEAST_SIDE, most, round(page.width * ratio))
    height = WholeNumberEdit(tr("Height"), LEAST_SIDE, most)
    in_proportion = configured(QCheckBox(tr("&Keep the plot's proportions")), checked=True)

    def follow_width() -> None:
        height.setEnabled(not in_proportion.isChecked())
        if in_proportion.isChecked():
            height.setValue(round(width.value() * page.height / page.width))

    width.setKeyboardTracking(True)
    width.valueChanged.connect(follow_width)
    in_proportion.toggled.connect(follow_width)
    follow_width()
    fields = form({tr("&Width, pixels"): width, tr("&Height, pixels"): height})
    fields.addRow(in_proportion)
    return (width.value(), height.value()) if prompts.fill_in(tr("Size"), fields) else None
