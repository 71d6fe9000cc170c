import numpy as np
import pytest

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
