"""Ready-made scenes. What each note claims is checked in tests/ui/test_lessons.py."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Schema
from smo_gui.data.generators import generate
from smo_gui.data.points import Points
from smo_gui.formats.stored.project import Project
from smo_gui.formats.stored.staging import Staging
from smo_gui.language import mark, tr
from smo_gui.picture.scene import HIDDEN_AT_FIRST
from smo_gui.svm.defaults import resolve_settings


class Lesson(NamedTuple):
    title: str
    points: Callable[[], Dataset | Points]
    note: str
    settings: dict[str, Any]
    staging: Staging

    @property
    def project(self) -> Project:
        return scene(self.points(), tr(self.note), **self.settings)


def scene(data: Dataset | Points, note: str = "", **settings: Any) -> Project:
    points = data if isinstance(data, Points) else Points.of(data)
    choices = {"solver": "platt", "scale": "none", "C": 1.0, "epsilon": 0.1} | settings
    return Project(points, resolve_settings(points.training, **choices), note=note)


def _with_outlier() -> Points:
    return Points.of(generate("blobs", 40, 0.2, seed=3)).added(np.array([[-1.3, -2.4]]), np.ones(1))


def _ages_and_incomes() -> Dataset:
    circles = generate("circles", 200, 0.4, seed=1)
    return Dataset(
        circles.X * [8, 12_000] + [42, 55_000], circles.y, Schema((tr("age"), tr("income")))
    )


def _staged(
    controls: str = "", shows: str = "", tab: str = "result", hides_answer: bool = False
) -> Staging:
    hidden = HIDDEN_AT_FIRST.difference(shows.split())
    return Staging(None, "data", hidden, tab, frozenset(controls.split()), hides_answer)


_MARGINS_AND_SMO = {
    "guess": Lesson(
        mark("Which line is best?"),
        lambda: generate("blobs", 24, 0.3, seed=2),
        mark(
            "Many lines separate these classes. Drag the purple one by its handles until its "
            "empty band is as wide as you can make it. Then show the answer (H): no line beats "
            "it."
        ),
        {"kernel": "linear", "C": math.inf},
        _staged(shows="rival", hides_answer=True),
    ),
    "margin": Lesson(
        mark("The widest margin"),
        lambda: generate("blobs", 24, 0.3, seed=2),
        mark(
            "The SVM takes the line with the widest empty band. The vector w stands at right "
            "angles to it. Drag a ringed point towards the boundary, and the width 2/‖w‖ shrinks."
        ),
        {"kernel": "linear", "C": 1000},
        _staged(shows="normal"),
    ),
    "support": Lesson(
        mark("Only support vectors matter"),
        lambda: generate("blobs", 80, 0.5, seed=4),
        mark(
            "Erase points that have no ring: the boundary does not move, because their α is 0. "
            "Now delete a ringed point, and it does."
        ),
        {"kernel": "linear", "C": 1000},
        _staged("eraser"),
    ),
    "hard": Lesson(
        mark("A hard margin"),
        lambda: generate("blobs", 30, 0.3, seed=6),
        mark(
            "C = ∞ allows no slack at all. Drag one point in among the other class: no line "
            "separates them any more, and red squares show the points that conflict."
        ),
        {"kernel": "linear", "C": math.inf},
        _staged(),
    ),
    "slack": Lesson(
        mark("Slack and its three cases"),
        lambda: generate("gaussians", 24, 0.55, seed=124),
        mark(
            "A soft margin lets points in, and each red line is one point's slack ξ. Hover: "
            "outside the margin it is 0; inside, between 0 and 1; on the wrong side, above 1."
        ),
        {"kernel": "linear", "C": 0.02},
        _staged(shows="slack"),
    ),
    "hinge": Lesson(
        mark("The hinge loss"),
        lambda: generate("gaussians", 24, 0.55, seed=124),
        mark(
            "The slack is a loss that grows once y·f falls below 1. The SVM minimises ½‖w‖² + "
            "CΣξ. Raise C: the total slack falls, and ½‖w‖² rises to pay for it."
        ),
        {"kernel": "linear", "C": 0.003},
        _staged("C", shows="slack loss"),
    ),
    "outlier": Lesson(
        mark("An outlier and C"),
        _with_outlier,
        mark(
            "With C = 1000 one stray point tilts the boundary and squeezes the margin. Lower C "
            "to 0.1: the SVM gives up on that point, and the margin grows several times wider."
        ),
        {"kernel": "linear", "C": 1000},
        _staged("C", shows="slack"),
    ),
    "dual": Lesson(
        mark("The dual and its KKT conditions"),
        lambda: generate("gaussians", 14, 0.55, seed=128),
        mark(
            "The dual gives each point a weight α. Find the three cases in the table: α = 0 "
            "outside the margin, free on it, and C inside it. Lower C, and more points reach C."
        ),
        {"kernel": "linear", "C": 0.03},
        _staged("C tab", shows="rows", tab="points"),
    ),
    "step": Lesson(
        mark("One SMO step"),
        lambda: generate("gaussians", 14, 0.55, seed=128),
        mark(
            "Press Next pair. Two alphas move, since Σαy must stay 0, and they go to the best "
            "place on their segment. So every step raises the dual."
        ),
        {"kernel": "linear", "C": 0.03},
        _staged("train tab", shows="rows", tab="step"),
    ),
    "heuristics": Lesson(
        mark("Why Platt's heuristics beat a random partner"),
        lambda: generate("moons", 300, 0.5, seed=1),
        mark(
            "Press Start race. A random partner (simplified) usually cannot move, so it needs "
            "several times the kernel evaluations of Platt's rule, which looks for the largest "
            "|E₁ − E₂|."
        ),
        {"kernel": "rbf", "C": 10},
        _staged("tab", tab="race"),
    ),
}
_KERNELS_AND_MORE = {
    "kernels": Lesson(
        mark("Why kernels"),
        lambda: generate("circles", 150, 0.35, seed=1),
        mark(
            "No straight line separates a ring from its centre: the best gets over a quarter "
            "wrong. Switch the kernel to RBF, or to a polynomial of degree 2, and the errors "
            "vanish."
        ),
        {"kernel": "linear", "C": 10, "degree": 2},
        _staged("kernel"),
    ),
    "lift": Lesson(
        mark("A plane does it"),
        lambda: generate("circles", 150, 0.35, seed=1),
        mark(
            "Switch to the Lift view: each point rises to its own f(x), and a flat plane parts "
            "the rings. Drag to turn it. The circle in the Data view is where that plane cuts the"
            " surface."
        ),
        {"kernel": "poly", "C": 10, "degree": 2},
        _staged("views"),
    ),
    "space": Lesson(
        mark("Straight in feature space"),
        lambda: generate("moons", 150, 0.3, seed=1),
        mark(
            "The boundary is curved only in the data's own plane. Switch to the Margin view, "
            "which looks along it in feature space: it is straight, with a margin on each side."
        ),
        {"kernel": "rbf", "C": 100, "sigma": 1.0},
        _staged("views"),
    ),
    "sigma": Lesson(
        mark("σ too small and too large"),
        lambda: Points.of(generate("moons", 140, 0.65, seed=2)).holding_out(0.4, 0),
        mark(
            "At σ = 0.1 the boundary wraps single points: no training errors, but many hollow "
            "test points are wrong. At σ = 10 it is too stiff for both. Try σ = 1."
        ),
        {"kernel": "rbf", "C": 10, "sigma": 0.1},
        _staged("sigma"),
    ),
    "scaling": Lesson(
        mark("Why scaling matters"),
        _ages_and_incomes,
        mark(
            "Income varies a thousand times more than age, so the kernel's distance ignores age "
            "and the boundary is flat stripes. Choose Standard scaling, and nearly all errors "
            "go."
        ),
        {"kernel": "rbf", "C": 10},
        _staged("scale"),
    ),
    "nu": Lesson(
        mark("ν in place of C"),
        lambda: generate("moons", 100, 0.6, seed=3),
        mark(
            "ν has a meaning that C lacks: at least that share of the points are support vectors, "
            "and at most that share have slack. With 100 points, move ν and count them."
        ),
        {"kernel": "rbf", "nu": 0.4},
        _staged("nu"),
    ),
    "probabilities": Lesson(
        mark("Probabilities"),
        lambda: generate("gaussians", 200, 0.6, seed=2),
        mark(
            "f is a distance, not a probability. Platt's sigmoid, fitted on cross-validated values "
            "of f, makes it one. Hover: p is ½ on the solid line, and rises on either side."
        ),
        {"kernel": "linear", "C": 0.1, "probability": True},
        _staged(),
    ),
    "classes": Lesson(
        mark("More classes"),
        lambda: generate("pinwheel", 120, 0.4, seed=1),
        mark(
            "Three classes take three machines, one for each pair, and the class with most votes "
            "wins. Choose a pair to see its own boundary: it takes no notice of the third class."
        ),
        {"kernel": "rbf", "C": 10},
        _staged("pair"),
    ),
    "regression": Lesson(
        mark("Regression and its tube"),
        lambda: generate("wave", 60, 0.5, seed=1),
        mark(
            "Points inside the tube cost nothing, and are no support vectors. Widen ε from 0.3 to "
            "1: most rings go, and the curve grows flatter."
        ),
        {"task": "regress", "kernel": "rbf", "C": 10, "epsilon": 0.3},
        _staged("epsilon"),
    ),
    "novelty": Lesson(
        mark("Novelty detection"),
        lambda: generate("cloud", 150, 0.4, seed=1),
        mark(
            "With no classes at all, the machine draws a frontier around the points, and leaves at "
            "most the share ν outside. Raise ν, and the frontier closes in on the densest part."
        ),
        {"task": "novelty", "kernel": "rbf", "nu": 0.15, "sigma": 2.5},
        _staged("nu"),
    ),
}
LECTURES = {
    mark("Lecture 1: margins, the dual and SMO"): _MARGINS_AND_SMO,
    mark("Lecture 2: kernels, and more machines"): _KERNELS_AND_MORE,
}
LESSONS = _MARGINS_AND_SMO | _KERNELS_AND_MORE
