"""Platt's sigmoid, P(+1) = 1 / (1 + exp(−(slope·f + offset))), on cross-validated values of f."""

from dataclasses import replace

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress
from smo_gui.data.splits import fold_numbers
from smo_gui.svm.fit import Fit
from smo_gui.svm.run import solve

_FOLDS = 5
_LEAST_SLOPE = 1e-3  # probability must never fall as f rises


def sigmoid_of(fit: Fit, progress: Progress) -> tuple[float, float]:
    return fitted_sigmoid(_unseen_decisions(fit, progress), fit.problem.y)


def _unseen_decisions(fit: Fit, progress: Progress) -> Floats:
    """Each row's f from a machine that has not seen it, where there can be such a machine."""
    problem, f = replace(fit.problem, settings=fit.problem.settings.quick), fit.decisions.copy()
    if min(np.count_nonzero(problem.y == sign) for sign in (-1, 1)) < _FOLDS:
        return f
    fold_of = fold_numbers(problem.y, _FOLDS, problem.settings.seed)
    for fold in range(_FOLDS):
        held = fold_of == fold
        part = solve(replace(problem, some_rows=problem.rows[~held]), fit, progress)
        if not part.has_failed:
            f[held] = part.machine.decision(problem.space.data.X[problem.rows[held]])
    return f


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
