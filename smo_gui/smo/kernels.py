"""The kernels, as LIBSVM defines them, with γ = 1/σ².

To add one, give it a row in `KERNELS`, a constant below that, and a branch in `kernel_values`.
The solvers, the window, the command line and the exports all read this file.
"""

from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.smo.native.compiled import inner
from smo_gui.smo.native.vector_math import LOG2_E, exp2

MAX_DEGREE = 15


class KernelType(NamedTuple):
    title: str
    formula: str
    parameters: tuple[str, ...]
    radial: bool  # a function of ‖x − z‖², not of x·z
    definite: bool  # positive semi-definite (given coef0 ≥ 0), so the optimum is global
    libsvm_name: str | None
    numpy_source: str  # K for rows X against one vector z, in the exported module

    @property
    def has_sigma(self) -> bool:
        return "sigma" in self.parameters


KERNELS = {
    "linear": KernelType(
        "Linear",
        "x·z",
        (),
        radial=False,
        definite=True,
        libsvm_name="linear",
        numpy_source="X @ z",
    ),
    "rbf": KernelType(
        "RBF",
        "exp(−‖x − z‖² / σ²)",
        ("sigma",),
        radial=True,
        definite=True,
        libsvm_name="rbf",
        numpy_source="np.exp(-GAMMA * ((X - z) ** 2).sum(axis=1))",
    ),
    "poly": KernelType(
        "Polynomial",
        "(γ x·z + r)ᵈ",
        ("sigma", "coef0", "degree"),
        radial=False,
        definite=True,
        libsvm_name="polynomial",
        numpy_source="(GAMMA * (X @ z) + COEF0) ** DEGREE",
    ),
    "sigmoid": KernelType(
        "Sigmoid",
        "tanh(γ x·z + r)",
        ("sigma", "coef0"),
        radial=False,
        definite=False,
        libsvm_name="sigmoid",
        numpy_source="np.tanh(GAMMA * (X @ z) + COEF0)",
    ),
}
KERNEL_NAMES = tuple(KERNELS)
LINEAR, RBF, POLY, SIGMOID = range(len(KERNELS))


class Kernel(NamedTuple):
    kind: int
    radial: bool
    gamma: float
    coef0: float
    degree: int

    @classmethod
    def named(cls, name: str, gamma: float, coef0: float, degree: int) -> "Kernel":
        return cls(
            KERNEL_NAMES.index(name), KERNELS[name].radial, float(gamma), float(coef0), int(degree)
        )

    @property
    def name(self) -> str:
        return KERNEL_NAMES[self.kind]

    @property
    def type(self) -> KernelType:
        return KERNELS[self.name]

    @property
    def is_definite(self) -> bool:
        return self.type.definite and ("coef0" not in self.type.parameters or self.coef0 >= 0)


def by_feature(X: Floats) -> Floats:
    """Points as compiled code takes them: a contiguous row per feature, padded to an even count."""
    count, features = X.shape
    rows = np.zeros((features + features % 2, count))
    rows[:features] = X.T
    return rows


@inner
def kernel_values(
    kernel: Kernel, Z: Floats, i: int, X: Floats, start: int | np.intp, out: Floats
) -> None:
    """out[k] = K(point i of Z, point start + k of X)."""
    count = len(out)
    for f in range(0, X.shape[0], 2):  # two features a pass: ‖x − z‖² or x·z
        u, v, zu, zv = X[f][start:], X[f + 1][start:], Z[f, i], Z[f + 1, i]
        if kernel.radial:
            for k in range(count):
                du, dv = u[k] - zu, v[k] - zv
                out[k] = (out[k] if f else 0.0) + du * du + dv * dv
        else:
            for k in range(count):
                out[k] = (out[k] if f else 0.0) + u[k] * zu + v[k] * zv

    if kernel.kind == RBF:
        for k in range(count):
            out[k] = exp2(-LOG2_E * kernel.gamma * out[k])
    elif kernel.kind == POLY:
        for k in range(count):
            base, power = kernel.gamma * out[k] + kernel.coef0, 1.0
            for bit in range(4):  # repeated squaring, up to MAX_DEGREE
                power *= base if kernel.degree >> bit & 1 else 1.0
                base *= base
            out[k] = power
    elif kernel.kind == SIGMOID:
        for k in range(count):
            t = kernel.gamma * out[k] + kernel.coef0
            decay = exp2(-2 * LOG2_E * abs(t))
            out[k] = (1 - decay if t > 0 else decay - 1) / (1 + decay)
