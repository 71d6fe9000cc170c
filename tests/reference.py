"""Independent answers: textbook formulas on whole kernel matrices."""

import numpy as np
import pytest
from hypothesis import strategies as st

from smo_gui.data.dataset import Dataset, Schema
from smo_gui.data.generators import SHAPES, generate
from smo_gui.data.splits import make_folds
from smo_gui.data.targets import Target
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import Settings

TWO_CLASS_SHAPES = [
    name
    for name, shape in SHAPES.items()
    if shape.target is Target.CLASSES and shape.schema == Schema()
]


def gram(A, B, kernel, sigma=1.0, degree=3, coef0=0.0, q=0.5):
    if kernel == "fourier":
        t = (A[:, None] - B[None]) / sigma
        return ((1 - q) ** 2 / (1 - 2 * q * np.cos(t) + q * q)).prod(axis=2)
    if kernel == "rbf":
        return np.exp(-((A[:, None] - B[None]) ** 2).sum(axis=2) / sigma**2)
    if kernel == "poly":
        return (A @ B.T / sigma**2 + coef0) ** degree
    if kernel == "sigmoid":
        return np.tanh(A @ B.T / sigma**2 + coef0)
    return A @ B.T


def gram_of(problem, origin=0.0):
    X, s = problem.space.encoder.apply(problem.points) - origin, problem.settings
    return gram(X, X, s.kernel, problem.space.sigma, **s.parameters)


def dual_objective(K, beta):
    return np.abs(beta).sum() - beta @ K @ beta / 2


def assert_feasible(fit):
    alpha = fit.beta * fit.problem.y
    assert alpha.min() >= 0
    assert (alpha <= fit.cost).all()
    assert abs(fit.beta.sum()) <= 1e-11 * max(alpha.sum(), fit.problem.settings.C)


def assert_optimal(fit):
    """The definition of converged, from the alphas alone."""
    problem, beta = fit.problem, fit.beta
    y, tol, K = problem.y, problem.settings.tol, gram_of(problem)
    assert fit.status == "converged"
    assert_feasible(fit)
    grad = y - K @ beta
    assert (
        grad[beta < problem.terms.high].max() - grad[beta > problem.terms.low].min() <= tol * 1.001
    )
    if problem.kernel.is_definite:
        margins = y * (K @ beta + fit.machine.bias)
        stretches = [1, *(1 + np.logspace(-12, -2, 200))]
        primal = min(
            s * s * (beta @ K @ beta) / 2 + fit.cost @ np.maximum(0, 1 - s * margins)
            for s in stretches
        )
        assert primal - dual_objective(K, beta) <= 1.01 * tol * primal


def problem_of(shape="moons", count=60, data_seed=0, **settings):
    return Problem.of(generate(shape, count, seed=data_seed), Settings.of(**settings))


@st.composite
def datasets(draw, most=60):
    data = generate(
        draw(st.sampled_from(TWO_CLASS_SHAPES)),
        draw(st.integers(2, most)),
        draw(st.sampled_from([0.0, 0.5, 1.0])),
        draw(st.integers(0, 10_000)),
    )
    X = np.round(data.X) if draw(st.booleans()) else data.X  # ties and repeated points
    return Dataset(X, np.append([1.0, -1.0], data.y[2:]))


def settings_of(kernels=("linear", "rbf", "poly"), solvers=("fast", "platt")):
    return st.builds(
        Settings.of,
        kernel=st.sampled_from(kernels),
        C=st.sampled_from([0.01, 0.6, 10.0, 1000.0]),
        sigma=st.sampled_from([None, 3.0, 10.0]),
        degree=st.integers(1, 3),
        coef0=st.sampled_from([0.0, 1.0]),
        scale=st.sampled_from(["none", "standard", "range"]),
        class_weight=st.sampled_from([1.0, 3.0, "balanced"]),
        solver=st.sampled_from(solvers),
        seed=st.integers(0, 99),
    )


def assert_kkt(solution, slack=2.01):
    """For any machine, from its f and its coefficients alone, by LIBSVM's definitions."""
    settings = solution.plan.settings
    for fit in solution.fits:
        problem, machine = fit.problem, fit.machine
        X, beta = problem.space.encoder.apply(problem.points), fit.coefficients
        K = gram(X, X, settings.kernel, problem.space.sigma, **settings.parameters)
        f, y = K @ beta + machine.bias, problem.y
        allowed = slack * settings.tol + 1e-13 * np.abs(K).max() * np.abs(beta).sum()
        if settings.task == "classify":
            room, total = y * f - 1, 0
            assert (beta * y >= 0).all()
        elif settings.task == "regress":
            allowed *= y.std() or 1
            room, total = (
                fit.reading.margin - np.where(beta, np.sign(beta) * (y - f), abs(y - f)),
                0,
            )
        else:
            allowed *= max(K.diagonal().max(), 1)
            room, total = f, settings.nu * len(f)
        assert beta.sum() == pytest.approx(total, abs=1e-8 * (1 + np.abs(beta).sum()))
        assert (fit.alpha <= fit.cost).all()
        assert (room[fit.alpha < fit.cost] >= -allowed).all()
        assert (room[fit.alpha > 0] <= allowed).all()


def fold_numbers(y, count, seed):
    """Each row's fold in our random split, so that scikit-learn can be given the same folds."""
    classes = np.unique(y, return_inverse=True)[1].astype(float)
    folds = make_folds(Dataset(np.empty((len(y), 0)), classes), count, seed)
    return np.argmax([fold.test for fold in folds], axis=0)
