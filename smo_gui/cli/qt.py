"""Starting Qt from the command line, with advice in place of its abort."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Qt is loaded on first use, since most commands run without it.
lazy from PySide6.QtCore import QtMsgType, qInstallMessageHandler
lazy from PySide6.QtWidgets import QApplication

from smo_gui.api import has_display
from smo_gui.data.errors import InputError
from smo_gui.language import mark, present_language, tr
lazy from smo_gui.ui.controls.speech import speak
lazy from smo_gui.ui.launch import run

_LIBRARIES = (
    "  sudo apt install libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 libxcb-cursor0 \\\n"
    "    libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core"
)
_NO_DISPLAY = mark(
    "The window needs a display. Run it on a desktop or through 'ssh -X', or work without one: "
    "'smo-gui train FILE --plot plot.png'."
)
_HAS_OWN_DISPLAY = sys.platform in ("win32", "darwin")


def _advice() -> str:
    return tr("On Debian or Ubuntu, install Qt's system libraries:") + f"\n{_LIBRARIES}"


@contextmanager
def _starting_qt() -> Iterator[None]:
    said: list[str] = []

    def listen(kind: object, context: object, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            said.append(message)
            return
        cause = "".join(f"  Qt: {line}\n" for line in said)
        print(
            "smo-gui: " + tr("Qt cannot start.") + f"\n{cause}{tr(_NO_DISPLAY)}\n{_advice()}",
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)  # Qt would abort on return

    try:
        earlier = qInstallMessageHandler(listen)
        try:
            yield
        finally:
            qInstallMessageHandler(earlier)
    except ImportError as error:
        raise InputError(
            tr("Qt cannot be loaded: {cause}", cause=error) + f"\n{_advice()}"
        ) from error


def start_painting() -> None:
    """Enough of Qt to paint pictures, with or without a display."""
    with _starting_qt():
        if not QApplication.instance():
            QApplication(["smo-gui", *([] if _HAS_OWN_DISPLAY else ["-platform", "offscreen"])])
    if reason := speak(present_language()):
        print(f"smo-gui: {reason}", file=sys.stderr)


def open_window(path: Path | None) -> int:
    if not has_display():
        raise InputError(tr(_NO_DISPLAY))
    with _starting_qt():
        application = QApplication(["smo-gui"])
    return run(application, path)
