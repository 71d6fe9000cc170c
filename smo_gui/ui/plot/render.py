"""A Picture as the bytes of a PNG, SVG or PDF file. It must run on a GUI thread.

Run as a program, it renders for another process: see `renderer.py`.
"""

import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress

import shiboken6
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from smo_gui.picture.layers import Booklet, Picture
from smo_gui.ui.plot.figure import Figure

_PIXELS_PER_INCH = 96
_CREATOR = "SMO Visualiser"


def render(picture: Picture | Booklet, extension: str, ratio: float) -> bytes:
    """`ratio` is a raster's pixels for each of the page's units. Raises MemoryError."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if isinstance(picture, Booklet):
        _print(picture, buffer, ratio)
    elif open_vector := _VECTOR_DEVICES.get(extension):
        _paint(picture, open_vector(buffer, _size(picture)), 1.0, is_vector=True)
    else:
        image = _image(picture, ratio)
        dots_per_metre = round(ratio * _PIXELS_PER_INCH / 0.0254)
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        image.save(buffer, extension[1:].upper(), 60)  # type: ignore[call-overload]
    content = bytes(buffer.data().data())
    if extension == ".svg":  # for readers who lack this machine's font
        return re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, sans-serif"', content)
    return content


def _size(picture: Picture) -> QSizeF:
    return QSizeF(picture.page.width, picture.page.height)


def _image(picture: Picture, ratio: float) -> QImage:
    image = QImage((_size(picture) * ratio).toSize(), QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    _paint(picture, image, ratio, is_vector=False)
    return image


def _print(booklet: Booklet, buffer: QBuffer, ratio: float) -> None:
    pdf, document = QPdfWriter(buffer), QTextDocument()
    pdf.setCreator(_CREATOR)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    document.setDefaultFont(QFont(QApplication.font().family(), 10))
    document.setHtml(booklet.html)
    for number, picture in enumerate(booklet.pictures):
        kind = QTextDocument.ResourceType.ImageResource
        document.addResource(kind, QUrl(str(number)), _image(picture, ratio))
    document.print_(pdf)


def _svg(buffer: QBuffer, size: QSizeF) -> QPaintDevice:
    svg = QSvgGenerator()  # SVG Tiny, with no clips: in 1.1, Qt leaves them on for later items
    svg.setOutputDevice(buffer)
    svg.setResolution(_PIXELS_PER_INCH)
    svg.setSize(size.toSize())
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle(_CREATOR)
    svg.setDescription("")
    return svg


def _pdf(buffer: QBuffer, size: QSizeF) -> QPaintDevice:
    pdf, exactly = QPdfWriter(buffer), QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setCreator(_CREATOR)
    pdf.setResolution(_PIXELS_PER_INCH)
    pdf.setPageSize(QPageSize(size / _PIXELS_PER_INCH, QPageSize.Unit.Inch, "", exactly))
    pdf.setPageMargins(QMarginsF())
    return pdf


_VECTOR_DEVICES: dict[str, Callable[[QBuffer, QSizeF], QPaintDevice]] = {".svg": _svg, ".pdf": _pdf}


def _paint(picture: Picture, device: QPaintDevice, scale: float, is_vector: bool) -> None:
    figure, page = Figure(), picture.page
    try:
        whole = QRectF(0, 0, page.width * scale, page.height * scale)
        figure.resetTransform()
        figure.show_picture(picture, scale, is_vector)
        figure.scene().prepareForPaint()
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.fillRect(whole.adjusted(0, 0, 1, 1), QColor(page.style.paper))
            figure.scene().render(painter, whole, whole)
    finally:
        shiboken6.delete(figure)


def _serve(font_family: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the answers
    application = QApplication(["smo-gui"])
    application.setFont(QFont(font_family))
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            pickle.dump(render(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
