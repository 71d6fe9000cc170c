"""Ready-made scenes. What each note claims is checked in tests/ui/test_lessons.py."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.dataset import Dataset, Schema
from smo_gui.data.generators import generate
from smo_gui.data.points import Points
from smo_gui.formats.stored.project import Project
from smo_gui.language import mark, tr
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import Settings


class Lesson(NamedTuple):
    title: str
    points: Callable[[], Dataset | Points]
    note: str
    settings: dict[str, Any]
    tab: str = "result"

    @property
    def project(self) -> Project:
        return scene(self.points(), tr(self.note), **self.settings)


def scene(data: Dataset | Points, note: str = "", **settings: Any) -> Project:
    points = data if isinstance(data, Points) else Points.of(data)
    chosen = Settings.of(solver="platt", **settings)
    sigma = chosen.sigma or default_sigma(points.training, chosen.scale)
    return Project(points, replace(chosen, sigma=sigma), note=note)


def _with_outlier() -> Points:
    return Points.of(generate("blobs", 40, 0.2, seed=3)).added(np.array([[-1.3, -2.4]]), np.ones(1))


def _ages_and_incomes() -> Dataset:
    circles = generate("circles", 200, 0.4, seed=1)
    return Dataset(
        circles.X * [8, 12_000] + [42, 55_000], circles.y, Schema((tr("age"), tr("income")))
    )


LESSONS = {
    "margin": Lesson(
        mark("The widest margin"),
        lambda: generate("blobs", 24, 0.3, seed=2),
        mark(
            "Many lines separate these classes; the SVM takes the one with the widest empty "
            "band. Drag a ringed point towards the boundary and watch the margin width, 2/‖w‖, "
            "shrink."
        ),
        {"kernel": "linear", "C": 1000},
    ),
    "support": Lesson(
        mark("Only support vectors matter"),
        lambda: generate("blobs", 80, 0.5, seed=4),
        mark(
            "Erase points that have no ring: the boundary does not move, because their α is 0. "
            "Now delete a ringed point, and it does."
        ),
        {"kernel": "linear", "C": 1000},
    ),
    "slack": Lesson(
        mark("Slack and its three cases"),
        lambda: generate("gaussians", 50, 0.45, seed=5),
        mark(
            "Hover over some points. Outside the margin the slack is 0; inside it, between 0 "
            "and 1; on the wrong side, above 1. Every point with slack has α = C."
        ),
        {"kernel": "linear", "C": 0.1},
        "points",
    ),
    "outlier": Lesson(
        mark("An outlier and C"),
        _with_outlier,
        mark(
            "With C = 1000 one stray point tilts the boundary and squeezes the margin. Lower C "
            "to 0.1: the SVM gives up on that point, and the margin grows several times wider."
        ),
        {"kernel": "linear", "C": 1000},
    ),
    "kernels": Lesson(
        mark("Why kernels"),
        lambda: generate("circles", 150, 0.35, seed=1),
        mark(
            "No straight line separates a ring from its centre: the best gets over a quarter "
            "wrong. Switch the kernel to RBF, or to a polynomial of degree 2, and the errors "
            "vanish."
        ),
        {"kernel": "linear", "C": 10, "degree": 2},
    ),
    "sigma": Lesson(
        mark("σ too small and too large"),
        lambda: Points.of(generate("moons", 140, 0.65, seed=2)).holding_out(0.4, 0),
        mark(
            "At σ = 0.1 the boundary wraps single points: no training errors, but many hollow "
            "test points are wrong. At σ = 10 it is too stiff for both. Try σ = 1."
        ),
        {"kernel": "rbf", "C": 10, "sigma": 0.1},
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
        "race",
    ),
    "hard": Lesson(
        mark("A hard margin"),
        lambda: generate("blobs", 30, 0.3, seed=6),
        mark(
            "C = ∞ allows no slack at all. Drag one point in among the other class: no line "
            "separates them any more, and red squares show the points that conflict."
        ),
        {"kernel": "linear", "C": math.inf},
    ),
    "nu": Lesson(
        mark("ν in place of C"),
        lambda: generate("moons", 100, 0.6, seed=3),
        mark(
            "ν has a meaning that C lacks: at least that share of the points are support vectors, "
            "and at most that share have slack. With 100 points, move ν and count them."
        ),
        {"kernel": "rbf", "nu": 0.4},
    ),
    "probabilities": Lesson(
        mark("Probabilities"),
        lambda: generate("gaussians", 200, 0.6, seed=2),
        mark(
            "f is a distance, not a probability. Platt's sigmoid, fitted on cross-validated values "
            "of f, makes it one. Hover: p is ½ on the solid line, and rises with f."
        ),
        {"kernel": "linear", "C": 0.1, "probability": True},
    ),
    "classes": Lesson(
        mark("More classes"),
        lambda: generate("pinwheel", 120, 0.4, seed=1),
        mark(
            "Three classes take three machines, one for each pair, and the class with most votes "
            "wins. Choose a pair to see its own boundary: it takes no notice of the third class."
        ),
        {"kernel": "rbf", "C": 10},
    ),
    "regression": Lesson(
        mark("Regression and its tube"),
        lambda: generate("wave", 60, 0.5, seed=1),
        mark(
            "Points inside the tube cost nothing, and are no support vectors. Widen ε from 0.3 to "
            "1: most rings go, and the curve hardly changes."
        ),
        {"task": "regress", "kernel": "rbf", "C": 10, "epsilon": 0.3},
    ),
    "novelty": Lesson(
        mark("Novelty detection"),
        lambda: generate("cloud", 150, 0.4, seed=1),
        mark(
            "With no classes at all, the machine draws a frontier around the points, and leaves at "
            "most the share ν outside. Raise ν, and the frontier closes in on the densest part."
        ),
        {"task": "novelty", "kernel": "rbf", "nu": 0.15, "sigma": 2.5},
    ),
}
