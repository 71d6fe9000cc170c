"""The manual, read from its own files. Its links to the code open the installed source."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFontDatabase, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from smo_gui.language import mark, tr
from smo_gui.ui.controls.widgets import Choices, button, column, configured, row, translated

_PACKAGE = Path(__file__).parents[2]
_ROOT = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent
_PICTURE_WIDTH = 720
PAGES = {
    "window.md": mark("The window"),
    "tutorial.md": mark("SMO, step by step"),
    "teaching.md": mark("Teaching"),
    "command-line.md": mark("Command line and Python"),
    "data-files.md": mark("Data files"),
    "formats.md": mark("Stored formats"),
    "solver.md": mark("The solver"),
}


class _Reader(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        image = QImage(str(_ROOT / "docs" / QUrl(name).path()))
        smoothly = Qt.TransformationMode.SmoothTransformation
        return image.scaledToWidth(min(_PICTURE_WIDTH, image.width()), smoothly)


class Manual(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        configured(self, windowTitle=tr("Manual")).resize(820, 640)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.reader, self.pages = _Reader(openLinks=False), Choices(tr("Page"), translated(PAGES))
        self.reader.document().setDocumentMargin(18)
        self.back = button(tr("Back"), tr("Back"), self._go_back)
        self._trail: list[tuple[QUrl, int]] = []  # each with how far the page before was scrolled
        layout = column(row(self.back, self.pages), self.reader)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        self.reader.anchorClicked.connect(self.follow)
        self.pages.chosen.connect(lambda name: self.follow(QUrl(name)))
        self.follow(QUrl(page))

    def follow(self, link: QUrl) -> None:
        if link.isRelative():
            link.setPath(link.path() or self._trail[-1][0].path())
            self._trail.append((link, self.reader.verticalScrollBar().value()))
            self._show(link)

    def _go_back(self) -> None:
        _, position = self._trail.pop()
        self._show(self._trail[-1][0])
        self.reader.verticalScrollBar().setValue(position)

    def _show(self, link: QUrl) -> None:
        name, place, document = link.path(), link.fragment(), self.reader.document()
        self.back.setEnabled(len(self._trail) > 1)
        if name.endswith(".py"):
            document.setDefaultFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            document.setPlainText((_PACKAGE / name.removeprefix("../smo_gui/")).read_text("utf-8"))
            block = document.findBlockByNumber(int(place[1:] or 1) - 1)
        else:
            self.pages.show_value(name)
            document.setDefaultFont(self.font())
            document.setMarkdown((_ROOT / "docs" / name).read_text("utf-8"))
            block = document.findBlockByNumber(_heading(document, place))
        self.reader.moveCursor(QTextCursor.MoveOperation.End)  # so that it scrolls to the top
        self.reader.setTextCursor(QTextCursor(block))


def _heading(document: QTextDocument, anchor: str) -> int:
    for number in range(document.blockCount()):
        block = document.findBlockByNumber(number)
        slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
        if block.blockFormat().headingLevel() and slug == anchor:
            return number
    return 0
