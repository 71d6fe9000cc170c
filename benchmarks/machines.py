"""More classes, regression, novelty and ν, against the faster peer."""

from collections import defaultdict

import numpy as np

from benchmarks import keel, shapes
from benchmarks.measure import duel, duel_heading, summarise, warm_up


def planar(size):
    rng = np.random.default_rng(size)
    X, y = shapes.sample(shapes.ripple, size)
    height = np.sin(X[:, 0]) * X[:, 1] + rng.normal(0, 0.3, size)
    sectors = (np.arctan2(*(X + rng.normal(0, 0.3, X.shape)).T) * 5 / (2 * np.pi)) % 5 // 1
    return "ripple", X, y, sectors.astype(int), height


def table(name):
    """Its sixth column stands in for a numeric target."""
    X, classes = keel.real(name)
    return name, np.delete(X, 5, axis=1), classes % 2, classes, X[:, 5].copy()


def run():
    warm_up(with_onedal=True)
    duel_heading()
    ratios = defaultdict(list)
    kinds = {
        "Two features": map(planar, (1000, 3000, 10_000, 20_000)),
        "Wide tables": map(table, ("penbased", "satimage", "texture", "optdigits")),
    }
    for kind, tables in kinds.items():
        for title, X, two, several, quantity in tables:
            for machine, y, options in (
                ("SVC", several, {"C": 1}),
                ("NuSVC", two, {"nu": 0.6 if kind == "Two features" else 0.2}),
                ("SVR", quantity, {"C": 1, "epsilon": 0.1}),
                ("NuSVR", quantity, {"C": 1, "nu": 0.4}),
                ("OneClassSVM", None, {"nu": 0.1}),
            ):
                ratio = duel(title, X, y, machine, **options)[0]
                ratios[kind].append(ratio)
                ratios[f"{kind}, {machine}"].append(ratio)
    for title, each in sorted(ratios.items()):
        summarise(title, each)
