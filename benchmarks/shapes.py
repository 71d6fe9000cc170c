"""Data for the benchmarks. None of these shapes is among the program's own examples."""

import numpy as np


def wave(rng, n):
    """Overlapping: a noisy sine."""
    X = rng.uniform(-3, 3, (n, 2))
    return X, X[:, 1] > np.sin(2 * X[:, 0]) + rng.normal(0, 0.6, n)


def mixture(rng, n):
    """Overlapping: ten clumps for each class."""
    centres, which = np.random.default_rng(5).normal(size=(20, 2)), rng.integers(20, size=n)
    return rng.normal(centres[which], 0.3), which < 10


def rare(rng, n):
    """Imbalanced: one in fifteen, in the tail of a skewed cloud."""
    X = rng.gamma(3, size=(n, 2))
    score = X[:, 0] * X[:, 1] * rng.lognormal(0, 0.35, n)
    return X, score > np.quantile(score, 14 / 15)


def survey(rng, n):
    """Whole numbers from 0 to 20, so that most points repeat."""
    X = rng.binomial(20, rng.beta(2, 2, (n, 2))).astype(float)
    return X, (X[:, 0] - 10) ** 2 / 5 + X[:, 1] + rng.normal(0, 3, n) > 14


def clinic(rng, n):
    """Unscaled: an age and a count, whose spreads differ fourfold, far from the origin."""
    X = rng.normal([52, 230], [11, 45], (n, 2))
    return X, (X[:, 0] - 52) / 11 + (X[:, 1] - 230) / 45 + rng.logistic(0, 0.6, n) > 0.5


def ripple(rng, n):
    """Overlapping: rings around two sources."""
    X = rng.normal(0, 1.5, (n, 2))
    height = sum(np.cos(2 * np.hypot(*(X - source).T)) for source in ([1, 0], [-1, 0.5]))
    return X, height + rng.normal(0, 0.5, n) > 0


def comet(rng, n):
    """Imbalanced and skewed: a head inside a long tail."""
    is_head = rng.random(n) < 0.15
    tail = np.column_stack([rng.exponential(2, n), rng.laplace(0, 0.6, n)])
    return np.where(is_head[:, None], rng.normal([0.3, 0.8], 0.4, (n, 2)), tail), is_head


def islands(rng, n):
    """Nearly separable: five discs in a square."""
    X, centres = rng.uniform(0, 10, (n, 2)), np.random.default_rng(9).uniform(1, 9, (5, 1, 2))
    return X, np.linalg.norm(X - centres, axis=2).min(axis=0) + rng.normal(0, 0.05, n) < 1.4


def marks(rng, n):
    """Two exams in whole marks, and a noisy pass."""
    X = rng.multivariate_normal([60, 55], [[200, 120], [120, 260]], n).round().clip(0, 100)
    return X, X @ [0.6, 0.4] + rng.normal(0, 7, n) > 55


def answers(features):
    """Sparse indicators, as coded text gives."""

    def shape(rng, n):
        X = 1.0 * (rng.random((n, features)) < rng.beta(1, 6, features))
        score = (X - X.mean(axis=0)) @ rng.normal(size=features)
        return X, score / score.std() + X[:, 0] * X[:, 1] + rng.normal(0, 0.5, n) > 0.4

    shape.__name__ = "indicators"
    return shape


def clumps(features):
    """Twelve overlapping Gaussians, of two classes."""

    def shape(rng, n):
        which, centres = rng.integers(12, size=n), rng.normal(size=(12, features))
        return 3 * centres[which] / features**0.5 + rng.normal(size=(n, features)), which % 2 == 0

    shape.__name__ = "clumps"
    return shape


def wide(features):
    def shape(rng, n):
        factors = rng.normal(size=(n, 4))
        X = factors @ rng.normal(size=(4, features)) + rng.normal(size=(n, features))
        return X, factors[:, 0] + factors[:, 1] * factors[:, 2] + rng.normal(0, 0.4, n) > 0

    shape.__name__ = f"{features} features"
    return shape


def sample(shape, n, seed=1414):
    X, positive = shape(np.random.default_rng(seed), n)
    return X, np.where(positive, 1.0, -1.0)
