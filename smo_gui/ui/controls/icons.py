"""The icons, drawn from short SVG shapes so that they are sharp at any scale and in any colour."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from smo_gui.picture.style import NEGATIVE, POSITIVE

_SHAPES = {
    "open": '<path d="M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z"/>',
    "save": '<path d="M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6"/>',
    "export": '<path d="M12 15V3M8 7l4-4 4 4M5 12v8h14v-8"/>',
    "add_class": '<path d="M12 6v12M6 12h12"/>',
    "brush": '<path d="M6 9h6v12H6zM8 9V5h2v4M15 5h.1M18 3h.1M18 7h.1M21 5h.1M21 9h.1"/>',
    "eraser": '<path d="M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M9 20h11"/>',
    "undo": '<path d="M8 5l-4 4 4 4M4 9h11a5 5 0 010 10h-4"/>',
    "redo": '<path d="M16 5l4 4-4 4M20 9H9a5 5 0 000 10h4"/>',
    "fit": '<path d="M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"/>',
    "play": '<path d="M7 5l12 7-12 7z" fill="currentColor"/>',
    "pause": '<path d="M7 5h3v14H7zM14 5h3v14h-3z" fill="currentColor"/>',
    "stop": '<path d="M6 6h12v12H6z" fill="currentColor"/>',
    "iterate": '<path d="M6 6l9 6-9 6z" fill="currentColor"/><path d="M18 5v14"/>',
    "forward": '<path d="M9 5l7 7-7 7"/>',
    "back": '<path d="M15 5l-7 7 7 7"/>',
    "application": '<g stroke="none"><rect width="24" height="24" rx="5" fill="#f4f5f7"/>'
    f'<circle cx="17.5" cy="6.5" r="3" fill="{POSITIVE}"/>'
    f'<path d="M6.5 13.5l3.6 6.2H2.9z" fill="{NEGATIVE}"/></g>'
    '<path d="M4 4c9 2 7 14 16 16" stroke="#1b2430"/>',
}


@cache
def icon(name: str, colour: str = "#1b2430") -> QIcon:
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" '
        'stroke-width="1.8" stroke="currentColor" '
        f'stroke-linecap="round" stroke-linejoin="round">{_SHAPES[name]}</svg>'
    )
    renderer, result = QSvgRenderer(svg.replace("currentColor", colour).encode()), QIcon()
    for side in (18, 36, 128):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
