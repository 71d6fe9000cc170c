"""Training and prediction with many features, against the faster of LIBSVM and oneDAL."""

from contextlib import suppress

import numpy as np
from sklearn.svm import SVC

import smo_gui
from benchmarks.measure import contest, contest_heading, ms, row, summarise, timed, warm_up
from benchmarks.shapes import sample, wide

PEERS = {"LIBSVM": SVC}
with suppress(ImportError):  # it installs on x86 alone
    from sklearnex.svm import SVC as OneDalSVC

    PEERS["oneDAL"] = OneDalSVC


def against_the_faster(features, size, C):
    X, y = sample(wide(features), size)
    gamma = 1 / X.var(axis=0).sum()
    ours, model = timed(lambda: smo_gui.train(X, y, "rbf", C, gamma=gamma, scale="none"))
    our_answers, f = timed(lambda: model.decision_function(X[:5000]))
    times = []
    for make in PEERS.values():
        peer = make(C=C, gamma=gamma, tol=1e-3, cache_size=1000)
        training, _ = timed(lambda peer=peer: peer.fit(X, y))
        answering, theirs = timed(lambda peer=peer: peer.decision_function(X[:5000]))
        assert model.status == "converged" and np.abs(f - theirs).max() < 0.05
        times.append((training, answering))
    ratios = np.min(times, axis=0) / (ours, our_answers)
    seconds = [*(training for training, _ in times), ours]
    row(features, f"{size:,}", C, *map(ms, seconds), *(f"{ratio:.1f}" for ratio in ratios))
    return ratios


def run():
    warm_up()
    row("Features", "Rows", "C", *PEERS, "Ours, ms", "Training", "Prediction", heading=True)
    for features in (12, 30, 100, 400):
        cases = [against_the_faster(features, size, C) for size in (2500, 10_000) for C in (1, 30)]
        for title, ratios in zip(("training", "prediction"), np.transpose(cases), strict=True):
            summarise(f"RBF, {features} features, {title}", ratios)
    contest_heading()
    linear = [contest(wide(features), 4000, 0.1, None).ratio for features in (5, 30, 100)]
    summarise("Linear, against LIBSVM", linear)
