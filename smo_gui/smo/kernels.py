"""The kernels, with γ = 1/σ². Those that LIBSVM has are defined as it defines them.

To add one, write its row function and give it an entry in `KERNELS`. Its title needs a translation.
A row function sets out[k] = K(point i of Z, point start + k of X).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.language import mark
from smo_gui.smo.kernel_type import KernelType, Parameter, Values
from smo_gui.smo.native.compiled import inlined, inner
from smo_gui.smo.native.vector_math import LOG2_E, dot_products, exp2, squared_distances

_MOST_PARAMETERS = 3


class Kernel(NamedTuple):
    """A kernel with its parameters, as compiled code takes it."""

    kind: int  # its place in KERNELS
    gamma: float
    own: tuple[float, ...]  # its parameters in order, padded to one length for all kernels

    @classmethod
    def named(cls, name: str, gamma: float, values: Values) -> Kernel:
        own = [float(values[parameter.key]) for parameter in KERNELS[name].parameters]
        return cls(_NAMES.index(name), float(gamma), (*own, *[0.0] * (_MOST_PARAMETERS - len(own))))

    @property
    def name(self) -> str:
        return _NAMES[self.kind]

    @property
    def type(self) -> KernelType:
        return KERNELS[self.name]

    @property
    def values(self) -> Values:
        pairs = zip(self.type.parameters, self.own, strict=False)
        return {each.key: int(value) if each.is_whole else value for each, value in pairs}

    @property
    def is_definite(self) -> bool:
        return self.type.is_definite(self.values)


COEF0 = Parameter("coef0", "r", mark("The constant term, LIBSVM's coef0"), 0.0, -1e6, 1e6)
DEGREE = Parameter("degree", "d", mark("The polynomial's degree"), 3, 1, 15)
Q = Parameter("q", "q", mark("The share that each higher frequency keeps"), 0.5, 1e-6, 0.999)


@inlined
def _linear(kernel: Kernel, Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    dot_products(Z, i, X, start, out)


@inlined
def _rbf(kernel: Kernel, Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    squared_distances(Z, i, X, start, out)
    for k in range(len(out)):
        out[k] = exp2(-LOG2_E * kernel.gamma * out[k])


def _rbf_log_factors(gamma: float, points: Floats, origin: Floats) -> Floats:
    """−γ‖z − x‖² = 2γ z·x − γ‖z‖² − γ‖x‖², about any origin."""
    factors = np.empty((len(points), len(origin) + 2))
    moved = np.subtract(points, origin, out=factors[:, :-2])
    moved *= math.sqrt(2 * gamma * LOG2_E)
    factors[:, -2], factors[:, -1] = np.einsum("ij,ij->i", moved, moved) / -2, 1
    return factors


@inlined
def _polynomial(kernel: Kernel, Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    r, degree = kernel.own[0], int(kernel.own[1])
    dot_products(Z, i, X, start, out)
    for k in range(len(out)):
        base, power = kernel.gamma * out[k] + r, 1.0
        for bit in range(4):  # repeated squaring, up to degree 15
            power *= base if degree >> bit & 1 else 1.0
            base *= base
        out[k] = power


@inlined
def _sigmoid(kernel: Kernel, Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    dot_products(Z, i, X, start, out)
    for k in range(len(out)):
        t = kernel.gamma * out[k] + kernel.own[0]
        decay = exp2(-2 * LOG2_E * abs(t))
        out[k] = (1 - decay if t > 0 else decay - 1) / (1 + decay)


_SINE_TERMS = tuple(
    (-1) ** n * math.pi ** (2 * n + 1) / math.factorial(2 * n + 1) for n in range(10, -1, -1)
)


@inner
def _sine_squared(half_turns: float) -> float:
    """sin²(πt), by a polynomial, since that compiles to vector instructions."""
    t, series = half_turns - np.rint(half_turns), 0.0
    for n in range(len(_SINE_TERMS)):
        series = series * (t * t) + _SINE_TERMS[n]
    return (t * series) ** 2


@inlined
def _fourier(kernel: Kernel, Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
    """Vapnik's regularised Fourier kernel. 1 − 2q·cos t + q² is (1 − q)² + 4q·sin²(t/2)."""
    q = kernel.own[0]
    depth, per_period = 4 * q / (1 - q) ** 2, math.sqrt(kernel.gamma) / (2 * math.pi)
    for f in range(X.shape[0]):
        x, z = X[f][start:], Z[f, i]
        for k in range(len(out)):
            product = out[k] if f else 1.0
            factor = 1 / (1 + depth * _sine_squared((x[k] - z) * per_period))
            out[k] = max(product * factor, 1e-60)  # keeps slow subnormal numbers away


def _fourier_factor(t: Floats, values: Values) -> Floats:
    q = values["q"]
    return (1 - q) ** 2 / (1 - 2 * q * np.cos(t) + q * q)


KERNELS = {
    "linear": KernelType(
        mark("Linear"),
        "x·z",
        _linear,
        "X @ z",
        has_sigma=False,
        libsvm_name="linear",
        is_linear=True,
        is_of_product=True,
    ),
    "rbf": KernelType(
        mark("RBF"),
        "exp(−‖x − z‖² / σ²)",
        _rbf,
        "np.exp(-GAMMA * ((X - z) ** 2).sum(axis=1))",
        libsvm_name="rbf",
        is_stationary=True,
        axis_factor=lambda t, _: np.exp(-np.square(t.clip(-12, 12))),  # no slow subnormal numbers
        log_factors=_rbf_log_factors,
        reach=6.0,
        terms_per_sigma=6.0,  # the terms of exp(−a²t²) on [−1, 1] fall like exp(−k²/4a²)
    ),
    "poly": KernelType(
        mark("Polynomial"),
        "(γ x·z + r)ᵈ",
        _polynomial,
        "(GAMMA * (X @ z) + COEF0) ** DEGREE",
        (COEF0, DEGREE),
        libsvm_name="polynomial",
        is_definite=lambda values: values["coef0"] >= 0,
        is_of_product=True,
    ),
    "sigmoid": KernelType(
        mark("Sigmoid"),
        "tanh(γ x·z + r)",
        _sigmoid,
        "np.tanh(GAMMA * (X @ z) + COEF0)",
        (COEF0,),
        libsvm_name="sigmoid",
        is_definite=lambda _: False,
        is_of_product=True,
    ),
    "fourier": KernelType(
        mark("Fourier"),
        "Πₖ (1 − q)² /\n(1 + q² − 2q cos((xₖ − zₖ)/σ))",
        _fourier,
        "((1 - Q) ** 2 / (1 - 2 * Q * np.cos((X - z) * GAMMA**0.5) + Q**2)).prod(axis=1)",
        (Q,),
        is_stationary=True,
        axis_factor=_fourier_factor,
    ),
}
PARAMETERS = {each.key: each for kind in KERNELS.values() for each in kind.parameters}
_NAMES = tuple(KERNELS)


def _branches(kind: int = 0) -> Callable[..., None]:
    """Compiles to `if kind == 0: … elif kind == 1: …`, so that one solver serves every kernel."""
    row = KERNELS[_NAMES[kind]].row
    if kind + 1 == len(KERNELS):
        return row
    later = _branches(kind + 1)

    @inlined
    def branch(kernel: Kernel, Z: Floats, i: int, X: Floats, start: int, out: Floats) -> None:
        if kernel.kind == kind:
            row(kernel, Z, i, X, start, out)
        else:
            later(kernel, Z, i, X, start, out)

    return branch


_row_of_any_kind = _branches()


@inner
def kernel_values(
    kernel: Kernel, Z: Floats, i: int | np.intp, X: Floats, start: int | np.intp, out: Floats
) -> None:
    """out[k] = K(point i of Z, point start + k of X), for Z and X `by_feature`."""
    _row_of_any_kind(kernel, Z, i, X, start, out)
