"""Tables, and the comparison with the peers that several sections share."""

from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel

import smo_gui
from benchmarks import onedal
from benchmarks.shapes import sample
from benchmarks.timing import timed

PEER_OPTIONS = {"tol": 1e-3, "cache_size": 1000}  # the same as ours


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
        "The faster peer, ms",
        "Ours, ms",
        "Ratio",
        "LIBSVM's dual ÷ ours",
        "Our gap",
        heading=True,
    )


def contest(shape, n, C, width, libsvm_only=False):
    """`width` is σ as a multiple of the data's spread, or None for the linear kernel."""
    X, y = sample(shape, n)
    kernel, gamma = ("rbf", 1 / (width**2 * X.var(axis=0).sum())) if width else ("linear", 1.0)
    centred = X - X.mean(axis=0)  # LIBSVM is slower, and often wrong, without this help
    options = PEER_OPTIONS | {"kernel": kernel, "C": C, "gamma": gamma}
    libsvm_seconds, peer = timed(partial(svm.SVC(**options).fit, centred, y))
    onedal_seconds = None if libsvm_only else onedal.seconds("SVC", options, centred, y)
    theirs = min([libsvm_seconds, *(onedal_seconds or [])])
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
        ms(libsvm_seconds),
        ms(theirs),
        ms(ours),
        f"{theirs / ours:.1f}",
        f"{their_dual / dual:.6f}",
        f"{gap:.0e}",
    )
    return Contest(theirs / ours, theirs, int(peer.n_iter_[0]))


def duel_heading():
    peers = ["LIBSVM", "oneDAL"] if onedal.is_available() else ["LIBSVM"]
    row("Data", "Shape", "Machine", *peers, "Ours, ms", "Training", "Prediction", heading=True)


def duel(title, X, y, machine="SVC", **options):
    """At the usual σ. Returns how many times as fast we train, and predict, as the faster peer.

    The answers must agree with LIBSVM's, to 2% of their range.
    """
    options["gamma"], rows = 1 / X.var(axis=0).sum(), X[:5000]
    task = {"OneClassSVM": "novelty", "SVR": "regress", "NuSVR": "regress"}.get(machine, "classify")
    training, model = timed(lambda: smo_gui.train(X, y, task=task, scale="none", **options), 1)
    answering, _ = timed(lambda: model.predict(rows))
    libsvm = getattr(svm, machine)(**PEER_OPTIONS, **options)
    times = [[timed(partial(libsvm.fit, X, y), 1)[0], timed(partial(libsvm.predict, rows))[0]]]
    if onedal_seconds := onedal.seconds(machine, PEER_OPTIONS | options, X, y, rows, budget=1):
        times.append(onedal_seconds)
    ours = model.decision_function(rows)
    if ours.ndim == 2:  # its columns are positive for the earlier class
        theirs = -libsvm.set_params(decision_function_shape="ovo").decision_function(rows)
    else:
        theirs = getattr(libsvm, "decision_function", libsvm.predict)(rows)
    assert model.status == "converged"
    assert np.abs(ours - theirs).max() <= 0.02 * np.ptp(ours), (title, machine)
    ratios = np.min(times, axis=0) / (training, answering)
    seconds = [ms(each[0]) for each in times]
    if onedal.is_available() and not onedal_seconds:
        seconds.append("")
    name = " ".join([machine, *(f"{k}={v}" for k, v in options.items() if k != "gamma")])
    row(title, "{:,} × {}".format(*X.shape), name, *seconds, ms(training), *ratios.round(1))
    return ratios


def warm_up(with_onedal=False):
    """Pay for loading and compiling before anything is timed."""
    for kernel, features in (("linear", 2), ("rbf", 2), ("rbf", 20)):
        X = np.random.default_rng(0).normal(size=(3000, features))
        y = X[:, 0] * X[:, 1] > 0
        smo_gui.train(X, y, kernel).predict(X)
        svm.SVC(kernel=kernel).fit(X, y).predict(X)
        if with_onedal:
            onedal.seconds("SVC", {"kernel": kernel}, X, y, X)
