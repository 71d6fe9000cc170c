"""Writing a worksheet. A PDF is set from HTML, by whatever renders pictures."""

from html import escape
from pathlib import Path

from smo_gui.data.dataset import Dataset
from smo_gui.data.progress import Progress
from smo_gui.formats.files import by_extension, write_atomically
from smo_gui.formats.pictures import Render
from smo_gui.formats.worksheets.latex import as_latex
from smo_gui.formats.worksheets.sheet import Block, Heading, Questions, Table, worksheet
from smo_gui.language import mark
from smo_gui.picture.layers import Booklet, Picture
from smo_gui.picture.style import LIGHT
from smo_gui.svm.settings import Settings
from smo_gui.teach.explanation import PairStep
from smo_gui.teach.formulas import formulas_of

WORKSHEET_FORMATS = {".pdf": mark("PDF document"), ".tex": mark("LaTeX source")}


def write_worksheet(
    path: Path, data: Dataset, settings: Settings, note: str, render: Render, progress: Progress
) -> None:
    extension = by_extension(path, WORKSHEET_FORMATS)
    blocks = worksheet(data, settings, note, progress)
    content = as_latex(blocks) if extension == ".tex" else render(_booklet(blocks), extension, 3)
    write_atomically(path, content)


def _booklet(blocks: list[Block]) -> Booklet:
    pictures: list[Picture] = []

    def html(block: Block) -> str:
        match block:
            case Heading(text, is_title):
                breaks = " style='page-break-before:always'" * (is_title and block is not blocks[0])
                return f"<h{3 - is_title}{breaks}>{escape(text)}</h{3 - is_title}>"
            case Questions(texts):
                return "<ol>" + "".join(f"<li>{escape(text)}</li>" for text in texts) + "</ol>"
            case Table(rows):
                rule = f"border-bottom:1px solid {LIGHT.rule}"
                cell = f"<td align=right style='padding:3px 9px; {rule}'>"
                lines = ("".join(f"{cell}{escape(text)}</td>" for text in row) for row in rows)
                look = "border-collapse:collapse; margin:6px 0"
                body = "".join(f"<tr>{line}</tr>" for line in lines)
                return f"<table align=center style='{look}'>{body}</table>"
            case PairStep():
                return formulas_of(block, LIGHT.ink, is_wide=True)
            case Picture(page=page):
                pictures.append(block)
                size = f"width={page.width} height={page.height}"
                return f"<p align=center><img src='{len(pictures) - 1}' {size}></p>"
        return f"<p>{escape(block)}</p>"

    return Booklet("".join(map(html, blocks)), pictures)
