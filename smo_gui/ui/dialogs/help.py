"""The Help menu's texts."""

from importlib.metadata import PackageNotFoundError, version

from PySide6.QtWidgets import QMessageBox, QWidget

from smo_gui.ui.dialogs.prompts import TITLE

HINT = "Click to add +1 · right-click to add −1 · drag a point to move it"

_GESTURES = {
    "Click": "place a point of the chosen class, or select one",
    "Right-click or Shift-click": "place the other class; on a point, a menu",
    "Drag": "move a point, or pan; spray or erase with those tools",
    "Wheel or pinch": "zoom; 0 fits the view to the data",
    "F, Delete": "flip or delete the selected points",
    "Space": "train, pause and go on",
    "Right, Left": "one pair step forwards or back",
    "N": "the next outer iteration",
}


def show_gestures(window: QWidget) -> None:
    rows = "".join(
        f"<tr><td><b>{keys}</b></td><td>{effect}</td></tr>" for keys, effect in _GESTURES.items()
    )
    QMessageBox.about(
        window,
        "Mouse and keys",
        f"<table cellpadding=4 style='white-space:pre'>{rows}</table><p>With Live fit on, the plot "
        "always shows the optimum. Train replays how SMO gets there from α = 0.</p>",
    )


def show_about(window: QWidget) -> None:
    try:
        release = version("smo-gui")
    except PackageNotFoundError:  # run from a checkout
        release = ""
    QMessageBox.about(
        window,
        f"About {TITLE}",
        f"<h3>{TITLE} {release}</h3><p>Watch Sequential Minimal Optimization (Platt, 1998) train a "
        "support vector machine.</p><p>Built on Qt for Python, pyqtgraph, NumPy and numba.</p>",
    )
