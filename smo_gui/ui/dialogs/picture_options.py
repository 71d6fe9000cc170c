"""Asking for a picture's title, and its size in pixels."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit

from smo_gui.data.words import one_line
from smo_gui.formats.pictures import LEAST_SIDE, layout_for
from smo_gui.language import tr
from smo_gui.picture.page import Page
from smo_gui.ui.controls.number_input import WholeNumberEdit
from smo_gui.ui.controls.widgets import configured, form, named
from smo_gui.ui.dialogs.prompts import Prompts


class Options(NamedTuple):
    title: str | None  # None if it was left as it was
    page: Page
    ratio: float  # pixels for each of the page's units


def ask_options(
    prompts: Prompts, title: str, page: Page, ratio: float, most: int | None
) -> Options | None:
    """Without a `most` number of pixels along a side, it has no size to ask for."""
    edit = named(configured(QLineEdit(title, maxLength=200), minimumWidth=420), tr("Title"))
    fields = form({tr("&Title"): edit})
    sides = _add_sides(fields, page, ratio, most) if most else None
    if not prompts.fill_in(tr("Picture"), fields):
        return None
    if sides:
        pixels = sides[0].value(), sides[1].value()
        width, height, ratio = layout_for(pixels, (page.width, page.height))
        page = replace(page, width=width, height=height)
    return Options(None if edit.text() == title[:200] else one_line(edit.text()), page, ratio)


def _add_sides(
    fields: QFormLayout, page: Page, ratio: float, most: int
) -> tuple[WholeNumberEdit, WholeNumberEdit]:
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
    fields.addRow(tr("&Width, pixels"), width)
    fields.addRow(tr("&Height, pixels"), height)
    fields.addRow(in_proportion)
    return width, height
