"""Starts the application: its windows, the offer of recovered work, and the net under any error."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path
from types import TracebackType

from platformdirs import user_data_path
from PySide6.QtCore import QLocale, QTimer
from PySide6.QtWidgets import QApplication

from smo_gui.data.errors import InputError
from smo_gui.data.generators import generate
from smo_gui.language import LANGUAGES, is_language_asked, present_language
from smo_gui.smo.fast.subproblem import solve_subproblem
from smo_gui.smo.native.compiled import IS_JIT_DISABLED, first_compile, is_cached
from smo_gui.svm.problem import Problem
from smo_gui.svm.run import solve
from smo_gui.svm.settings import Settings
from smo_gui.ui.controls.open_requests import OpenRequests
from smo_gui.ui.controls.preferences import Preferences
from smo_gui.ui.controls.speech import speak
from smo_gui.ui.dialogs.prompts import TITLE
from smo_gui.ui.window import Window

_FONT_POINTS = 9  # the panels are laid out for this size; the screen's scale factor enlarges it


def prepare(application: QApplication) -> None:
    application.setApplicationName(TITLE)
    application.setStyle("Fusion")
    if sys.platform != "darwin":  # where a point is a pixel, the default is this size already
        font = application.font()
        font.setPointSize(_FONT_POINTS)
        application.setFont(font)
    QLocale.setDefault(QLocale.c())
    sys.setswitchinterval(0.0005)  # the GUI thread must not wait long for a busy worker's GIL


def report_unexpected(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if not isinstance(error, InputError):
        sys.__excepthook__(kind, error, trace)
    if window := _front_window():
        window.work.prompts.report(error)


def open_in_front_window(path: Path) -> None:
    if window := _front_window():
        window.open_from_system(path)


def _front_window() -> Window | None:
    return max(Window.visible(), key=Window.isActiveWindow, default=None)


def warm_up() -> None:
    """Load what the first Train, or the first large file, would otherwise wait for."""
    if IS_JIT_DISABLED:
        return first_compile.clear()
    try:
        solve(Problem.of(generate("xor", 20), Settings("poly", solver="fast")))
    finally:
        first_compile.clear()
    for count, kernel, solver in ((20, "poly", "platt"), (3000, "rbf", "fast")):
        solve(Problem.of(generate("xor", count), Settings(kernel, solver=solver)))
    gc.freeze()  # the libraries' objects live for good; leaving them out keeps collections short


def run(application: QApplication, path: Path | None) -> int:
    prepare(application)
    sys.excepthook = report_unexpected
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it; the recovery copy stays
    home = Path(os.environ.get("SMO_GUI_HOME") or user_data_path("smo-gui"))
    remembered = "" if is_language_asked() else Preferences(home, application).get("language", "")
    why_english = speak(remembered if remembered in LANGUAGES else present_language())
    if not is_cached(solve_subproblem):
        first_compile.set()
    requests = OpenRequests(open_in_front_window, application)
    if sys.platform == "darwin":  # no other system sends them, and a filter sees every event
        application.installEventFilter(requests)
    window = Window(home)
    window.show()

    def begin() -> None:
        if why_english:
            window.work.prompts.tell(why_english)
        window.restoring.offer_leftovers()
        if path:
            window.open_from_system(path)
        requests.start()

    QTimer.singleShot(0, begin)
    frames, warming = window.session.frames, threading.Thread(target=warm_up)

    def warm_up_after_first_picture() -> None:
        if frames.frame:
            frames.built.disconnect(warm_up_after_first_picture)
            QTimer.singleShot(100, warming.start)

    frames.built.connect(warm_up_after_first_picture)
    gc.freeze()
    return application.exec()
