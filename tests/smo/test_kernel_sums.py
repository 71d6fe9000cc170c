import numpy as np
import pytest
from scipy.spatial.distance import cdist

from smo_gui.smo.kernel_sums import add_kernel_sums
from smo_gui.smo.kernels import KERNELS, Kernel
from smo_gui.smo.native.vector_math import by_feature
from smo_gui.svm.settings import Settings
from tests.reference import gram


def sums_and_reference(name, sigma, X, Z):
    weights, out = np.random.default_rng(1).normal(size=len(Z)), np.zeros(len(X))
    parameters = Settings.of(degree=4, coef0=0.5).parameters
    add_kernel_sums(
        Kernel.named(name, sigma**-2, parameters), by_feature(Z), weights, by_feature(X), out
    )
    K = gram(X, Z, name, sigma, **parameters)
    return np.abs(out - K @ weights).max() / (np.abs(K).max() * np.abs(weights).sum())


@pytest.mark.parametrize("features", [1, 2, 7])
@pytest.mark.parametrize("name", KERNELS)
def test_sums_are_right_to_rounding(name, features):
    X = np.random.default_rng(0).normal(size=(2501, features))
    assert sums_and_reference(name, 0.7, X, X[:301]) < 1e-15


CLOUDS = {
    "even": lambda rng: rng.uniform(-2, 2, (6000, 2)),
    "far from the origin": lambda rng: rng.normal(1e9, 1, (6000, 2)),
    "with an outlier": lambda rng: np.vstack([rng.normal(size=(5999, 2)), [1e30, -1e12]]),
    "whole numbers": lambda rng: rng.integers(4, size=(6000, 2)).astype(float),
    "one feature": lambda rng: rng.normal(size=(6000, 1)),
    "one place": lambda rng: np.ones((6000, 2)),
    "9 features": lambda rng: rng.normal(size=(3001, 9)) / 3,
    "150 features": lambda rng: rng.normal(1e3, 0.1, size=(1001, 150)),
}


@pytest.mark.parametrize("sigma", [1e-9, 0.03, 0.3, 1, 50, 1e9])
@pytest.mark.parametrize("cloud", CLOUDS)
def test_patches_and_blocks_are_right_to_rounding(cloud, sigma):
    X = CLOUDS[cloud](np.random.default_rng(2))
    Z, weights = X[-403:], np.random.default_rng(1).normal(size=403)
    out, kernel = np.zeros(len(X)), Kernel.named("rbf", sigma**-2, {})
    add_kernel_sums(kernel, by_feature(Z), weights, by_feature(X), out)
    exact = np.exp(-cdist(X, Z, "sqeuclidean") / sigma**2) @ weights
    assert np.abs(out - exact).max() < (1e-14 if X.shape[1] <= 2 else 1e-13) * np.abs(weights).sum()
