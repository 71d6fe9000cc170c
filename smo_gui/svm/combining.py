"""From the machines of all pairs to one answer. The NumPy export copies these functions whole."""

from itertools import combinations

import numpy as np


def votes(decisions: np.ndarray, n_classes: int, zero_is_later: bool) -> np.ndarray:
    """Count each row's votes for each class. A pair's f > 0 is a vote for its later class."""
    counts = np.zeros((n_classes, len(decisions)), np.int8)
    for f, (earlier, later) in zip(decisions.T, combinations(range(n_classes), 2), strict=True):
        later_wins = f >= 0 if zero_is_later else f > 0
        counts[later] += later_wins
        counts[earlier] += ~later_wins
    return counts.T


def one_against_rest(decisions: np.ndarray, n_classes: int) -> np.ndarray:
    """Return scikit-learn's score for each class: its votes, plus under ⅓ from its sum of f."""
    earlier, later = np.triu_indices(n_classes, 1)
    sums = decisions @ (np.eye(n_classes)[later] - np.eye(n_classes)[earlier])
    return votes(decisions, n_classes, False) + sums / (3 * (np.abs(sums) + 1))


def probabilities(decisions: np.ndarray, n_classes: int, sigmoids: np.ndarray) -> np.ndarray:
    """Each pair's sigmoid, coupled by the second method of Wu, Lin and Weng (2004).

    That minimises p'Qp with sum(p) = 1. It stops where LIBSVM does, so that the two agree.
    """
    slopes, offsets = np.transpose(sigmoids)[:, :, None]
    later_wins = (0.5 + 0.5 * np.tanh((slopes * decisions.T + offsets) / 2)).clip(1e-7, 1 - 1e-7)
    if n_classes == 2:
        return np.column_stack([1 - later_wins[0], later_wins[0]])
    Q = np.zeros((n_classes, n_classes, len(decisions)))
    for r, (a, b) in zip(later_wins, combinations(range(n_classes), 2), strict=True):
        Q[a, a] += r * r
        Q[b, b] += (1 - r) ** 2
        Q[a, b] = Q[b, a] = r * (r - 1)
    p = np.full(Q.shape[1:], 1 / n_classes)
    for _ in range(100):
        Qp = np.einsum("ijn,jn->in", Q, p)
        is_open = np.abs(Qp - (p * Qp).sum(axis=0)).max(axis=0) >= 0.005 / n_classes
        if not is_open.any():
            break
        for t in range(n_classes):
            change = is_open * ((p * Qp).sum(axis=0) - Qp[t]) / Q[t, t]
            p[t] += change
            p /= 1 + change
            Qp = (Qp + change * Q[t]) / (1 + change)
    return p.T
