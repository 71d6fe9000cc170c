"""The trained function f(x) = Σ βᵢK(xᵢ, x) + b, taking points in the file's units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.encoder import Encoder
from smo_gui.data.progress import Progress, in_chunks, no_progress, still_at
from smo_gui.smo.kernel_sums import add_kernel_sums
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.native.vector_math import by_feature

LEAST_ROWS = 4096  # at once, since matrix products need many


@dataclass(frozen=True, eq=False)
class Machine:
    kernel: Kernel
    encoder: Encoder
    vectors: Floats  # in the file's units
    coefficients: Floats  # βᵢ = αᵢyᵢ
    bias: float  # b, for scaled points
    has_zero_sum: bool = True  # of the coefficients

    @classmethod
    def centred_at(
        cls,
        centre: Floats,
        kernel: Kernel,
        encoder: Encoder,
        vectors: Floats,
        coefficients: Floats,
        bias: float,
        has_zero_sum: bool,
    ) -> "Machine":
        """From a `bias` that was found with the scaled points moved by −`centre`."""
        machine = cls(kernel, encoder, vectors, coefficients, bias, has_zero_sum)
        if not machine.is_linear:
            return machine
        return replace(machine, bias=bias - float(machine.scaled_w @ centre))

    @property
    def is_linear(self) -> bool:
        return self.kernel.type.is_linear

    @cached_property
    def scaled_vectors(self) -> Floats:
        return self.encoder.apply(self.vectors)

    @cached_property
    def scaled_w(self) -> Floats:
        """If Σβ = 0, any vector can be the origin; one nearby avoids cancellation."""
        vectors = self.scaled_vectors
        return self.coefficients @ (vectors - vectors[:1] if self.has_zero_sum else vectors)

    @property
    def w(self) -> Floats:
        """For the linear kernel, f(x) = w·x + b in the file's units, once x is coded."""
        return self.scaled_w / self.encoder.divisor

    @property
    def b(self) -> float:
        return self.bias - float(self.w @ self.encoder.shift) if self.is_linear else self.bias

    def decision(self, X: Floats, progress: Progress = no_progress) -> Floats:
        return self.scaled_decision(self.encoder.apply(X), progress)

    def scaled_decision(self, points: Floats, progress: Progress = no_progress) -> Floats:
        if self.is_linear:
            return np.einsum("ij,j->i", points, self.scaled_w) + self.bias
        vectors, f = by_feature(self.scaled_vectors), np.full(len(points), self.bias)
        for rows in in_chunks(len(points), vectors.size, progress, LEAST_ROWS):
            X, check = by_feature(points[rows]), still_at(progress, rows.start / len(points))
            add_kernel_sums(self.kernel, vectors, self.coefficients, X, f[rows], check)
        return f
