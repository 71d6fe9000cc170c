"""Timing, tables, and the comparison with LIBSVM that several sections share."""

import time
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import smo_gui
from benchmarks.shapes import sample


def timed(work, budget=0.3):
    """The median seconds over as many runs as fit in the budget, and the last result."""
    times = []
    while sum(times) < budget and len(times) < 51:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def row(*cells, heading=False):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if heading:
        print("|---" * len(cells) + "|")


def ms(seconds):
    return f"{1000 * seconds:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f}"


def summarise(title, ratios):
    print(
        f"\n{title}: median {np.median(ratios):.1f}×, least {min(ratios):.1f}×, of "
        f"{len(ratios)} cases."
    )


class Contest(NamedTuple):
    ratio: float
    peer_seconds: float
    peer_steps: int


def contest_heading():
    row(
        "Data",
        "Points",
        "Kernel",
        "C",
        "LIBSVM, ms",
        "Ours, ms",
        "Ratio",
        "LIBSVM's dual ÷ ours",
        "Our gap",
        heading=True,
    )


def contest(shape, n, C, width):
    """`width` is σ as a multiple of the data's spread, or None for the linear kernel."""
    X, y = sample(shape, n)
    kernel, gamma = ("rbf", 1 / (width**2 * X.var(axis=0).sum())) if width else ("linear", 1.0)
    centred = X - X.mean(axis=0)  # LIBSVM is slower, and often wrong, without this help
    peer = SVC(kernel=kernel, C=C, gamma=gamma, tol=1e-3, cache_size=1000)
    theirs, _ = timed(lambda: peer.fit(centred, y))
    ours, model = timed(lambda: smo_gui.train(X, y, kernel, C, gamma=gamma, tol=1e-3, scale="none"))

    def sums(points, rows, beta):
        if not width:
            return points @ (beta @ centred[rows])
        blocks = np.array_split(points, len(points) // 500 + 1)
        return np.concatenate([rbf_kernel(block, centred[rows], gamma) @ beta for block in blocks])

    # Both answers are judged in float64, with none of the product's code.
    beta, rows, their_beta = model.dual_coef, model.support, peer.dual_coef_[0]
    values = sums(centred, rows, beta)
    norm = beta @ values[rows]
    dual = np.abs(beta).sum() - norm / 2
    their_dual = (
        np.abs(their_beta).sum()
        - their_beta @ sums(centred[peer.support_], peer.support_, their_beta) / 2
    )
    margins = y * (values + model.b + (0 if width else model.w @ X.mean(axis=0)))
    stretches = 1 + np.append(0, np.logspace(-12, -2, 100))
    primal = min(s * s * norm / 2 + C * np.maximum(0, 1 - s * margins).sum() for s in stretches)
    gap = (primal - dual) / primal
    assert model.status == "converged"
    assert gap <= 1.01e-3, gap
    assert dual >= their_dual * (1 - 1e-5), (dual, their_dual)
    title = f"RBF, σ × {width}" if width else "linear"
    row(
        shape.__name__,
        f"{n:,}",
        title,
        f"{C:g}",
        ms(theirs),
        ms(ours),
        f"{theirs / ours:.1f}",
        f"{their_dual / dual:.6f}",
        f"{gap:.0e}",
    )
    return Contest(theirs / ours, theirs, int(peer.n_iter_[0]))


def warm_up():
    for kernel in ("linear", "rbf"):
        X = np.random.default_rng(0).normal(size=(3000, 2))
        smo_gui.train(X, X[:, 0] * X[:, 1] > 0, kernel).predict(X)
