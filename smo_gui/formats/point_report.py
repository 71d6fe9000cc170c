"""Each training point's α, y·f, E, slack and KKT status, as columns or as text."""

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.svm.fit import Fit

HEADINGS = ("row", "class", "alpha", "y*f", "E", "slack", "KKT")
_KKT_WORDS = ("zero", "free", "at C", "broken")
BROKEN = _KKT_WORDS.index("broken")


def columns_of(fit: Fit) -> list[np.ndarray]:
    """In the order of HEADINGS. The last holds 0 to 3, for α = 0, free, at C and broken."""
    state = np.where(fit.violators, BROKEN, (fit.alpha > 0).astype(np.intp) + fit.at_bound)
    rows, classes = np.arange(1, len(state) + 1), fit.problem.data.y.astype(np.intp)
    return [rows, classes, fit.alpha, fit.margins, fit.errors, fit.slack, state]


def report_text(fit: Fit, rows: Indices, separator: str) -> str:
    *numbers, states = (column[rows].tolist() for column in columns_of(fit))
    cells = [*(map(repr, column) for column in numbers), (_KKT_WORDS[state] for state in states)]
    return "".join(separator.join(line) + "\n" for line in (HEADINGS, *zip(*cells, strict=True)))
