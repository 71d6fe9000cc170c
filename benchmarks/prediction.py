"""`decision_function` on many rows, and the field on an 800 × 800 grid."""

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

import smo_gui
from benchmarks import shapes
from benchmarks.measure import ms, row, warm_up
from benchmarks.timing import timed
from smo_gui.picture.field import decision_field
from smo_gui.picture.viewport import bounds_around

CASES = [
    (shapes.wave, "rbf", 1),
    (shapes.mixture, "rbf", 0.1),
    (shapes.wave, "poly", 1),
    (shapes.rare, "sigmoid", 3),
    (shapes.wave, "linear", 1),
    (shapes.wide(30), "rbf", 1),
]


def run():
    warm_up()
    row("Work", "Data", "Kernel", "Vectors", "SVC, ms", "Ours, ms", "Ratio", heading=True)
    for shape, kernel, width in CASES:
        X, y = shapes.sample(shape, 1000)
        settings = {"kernel": kernel, "gamma": 1 / (width**2 * X.var(axis=0).sum()), "tol": 1e-6}
        model, peer = smo_gui.train(X, y, **settings, scale="none"), SVC(**settings).fit(X, y)
        rows = shapes.sample(shape, 100_000, seed=1)[0]
        compare(
            "100,000 rows", shape, model, peer, rows, lambda m=model, r=rows: m.decision_function(r)
        )
        if X.shape[1] == 2:
            bounds = bounds_around(X)
            axes = np.meshgrid(np.linspace(*bounds[:2], 800), np.linspace(*bounds[2:], 800))
            grid = np.stack(axes, axis=-1).reshape(-1, 2)
            compare(
                "800 × 800 field",
                shape,
                model,
                peer,
                grid,
                lambda m=model, b=bounds: decision_field(m.machine, b, 800, 800),
            )


def compare(title, shape, model, peer, points, work):
    theirs, _ = timed(lambda: peer.decision_function(points))
    ours, found = timed(work)
    # Against the plain sum, since two solvers may end at different local optima of a sigmoid.
    machine = model.machine
    K = pairwise_kernels(
        points[::97],
        machine.vectors,
        machine.kernel.name,
        filter_params=True,
        gamma=machine.kernel.gamma,
        coef0=0,
    )
    np.testing.assert_allclose(found.ravel()[::97], K @ model.dual_coef + model.b, atol=1e-4)
    row(
        title,
        shape.__name__,
        model.settings.kernel,
        len(model.support),
        ms(theirs),
        ms(ours),
        f"{theirs / ours:,.0f}",
    )
