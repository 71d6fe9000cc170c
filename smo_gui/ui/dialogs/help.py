"""The Help menu's texts."""

from importlib.metadata import PackageNotFoundError, version

from PySide6.QtWidgets import QMessageBox, QWidget

from smo_gui.language import mark, tr
from smo_gui.ui.dialogs.manual import Manual
from smo_gui.ui.dialogs.prompts import TITLE

HINT = mark("Click to add +1 · right-click to add −1 · drag a point to move it")

_GESTURES = {
    mark("Click"): mark("Place a point of the chosen class, or select one"),
    mark("Right-click or Shift-click"): mark("Place the other class; on a point, a menu"),
    mark("Drag"): mark("Move a point, or pan; spray or erase with those tools"),
    mark("Wheel or pinch"): mark("Zoom; 0 fits the view to the data"),
    mark("F, Delete"): mark("Flip or delete the selected points"),
    mark("Space"): mark("Train, pause and go on"),
    mark("Right, Left"): mark("One pair step forwards or back"),
    "N": mark("The next outer iteration"),
}


def show_gestures(window: QWidget) -> None:
    rows = "".join(
        f"<tr><td><b>{tr(keys)}</b></td><td>{tr(effect)}</td></tr>"
        for keys, effect in _GESTURES.items()
    )
    closing = tr(
        "With Live fit on, the plot always shows the optimum. Train replays how SMO gets there "
        "from α = 0."
    )
    table = f"<table cellpadding=4 style='white-space:pre'>{rows}</table>"
    QMessageBox.about(window, tr("Mouse and keys"), f"{table}<p>{closing}</p>")


def show_manual(window: QWidget, page: str) -> None:
    Manual(window, page).show()


def show_about(window: QWidget) -> None:
    try:
        release = version("smo-gui")
    except PackageNotFoundError:  # run from a checkout
        release = ""
    purpose = tr(
        "Watch Sequential Minimal Optimization (Platt, 1998) train a support vector machine."
    )
    thanks = tr("Built on Qt for Python, pyqtgraph, NumPy and numba.")
    QMessageBox.about(
        window,
        tr("About SMO Visualiser"),
        f"<h3>{TITLE} {release}</h3><p>{purpose}</p><p>{thanks}</p>",
    )
