"""Platt's sigmoid, P(+1) = 1 / (1 + exp(−(slope·f + offset))), on cross-validated values of f."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Dataset, Floats
from smo_gui.data.progress import Progress
from smo_gui.data.splits import make_folds, most_folds
from smo_gui.svm.fit import Fit
from smo_gui.svm.run import solve

_FOLDS = 5
_LEAST_SLOPE = 1e-3  # probability must never fall as f rises


def sigmoid_of(fit: Fit, progress: Progress) -> tuple[float, float]:
    """Return the slope and the offset, from out-of-fold values of f wherever there can be any."""
    problem = replace(fit.problem, settings=fit.problem.settings.quick)
    data, y = problem.space.data, problem.y
    keys = None if data.split_keys is None else data.split_keys[problem.rows]
    pair = Dataset(np.empty((len(y), 0)), y, data.schema, split_keys=keys)
    count = min(_FOLDS, most_folds(pair))
    if count < 2 or min(np.count_nonzero(y == sign) for sign in (-1, 1)) < _FOLDS:
        return fitted_sigmoid(fit.decisions, y)
    f = np.full(len(y), np.nan)
    for training, test in make_folds(pair, count, problem.settings.seed):
        if np.ptp(y[training]):
            part = solve(replace(problem, some_rows=problem.rows[training]), fit, progress)
            if not part.has_failed:
                f[test] = part.machine.decision(data.X[problem.rows[test]])
    is_tested = ~np.isnan(f)
    if len(np.unique(y[is_tested])) < 2:
        return fitted_sigmoid(fit.decisions, y)
    return fitted_sigmoid(f[is_tested], y[is_tested])


def fitted_sigmoid(f: Floats, y: Floats) -> tuple[float, float]:
    """Newton's method with backtracking, on targets short of 0 and 1 (Lin, Lin and Weng, 2007)."""
    positives = np.count_nonzero(y > 0)
    targets = np.where(y > 0, (positives + 1) / (positives + 2), 1 / (len(y) - positives + 2))
    design = np.stack([f, np.ones(len(f))])
    prior = float(np.log(targets.mean() / (1 - targets.mean())))

    def loss(line: Floats) -> float:
        logits = line @ design
        return float((np.logaddexp(0, logits) - targets * logits).sum())

    line = np.array([0.0, prior])
    for _ in range(100):
        p = 0.5 + 0.5 * np.tanh(line @ design / 2)
        gradient, curvature = design @ (p - targets), (design * p * (1 - p)) @ design.T
        step = np.linalg.solve(curvature + 1e-9 * np.eye(2), gradient)
        if gradient @ step < 1e-12:
            break
        present = loss(line)
        while loss(line - step) > present:
            step /= 2
        line -= step
    least = _LEAST_SLOPE / max(float(np.abs(f).max()), 1.0)
    return (float(line[0]), float(line[1])) if line[0] > least else (least, prior)
