"""The trained function f(x) = Σ βᵢK(xᵢ, x) + b, taking points in the file's units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.encoder import Encoder
from smo_gui.data.progress import Progress, no_progress
from smo_gui.smo.kernel_sums import KernelSums
from smo_gui.smo.kernels import Kernel
from smo_gui.smo.native.vector_math import by_feature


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
    ) -> Machine:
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
        return decisions_of([self], X, progress)[0]


def decisions_of(machines: Sequence[Machine], X: Floats, progress: Progress) -> Floats:
    """A row for each of some machines that share their kernel and their encoder."""
    first, biases = machines[0], np.array([[each.bias] for each in machines])
    points = first.encoder.apply(X)
    if first.is_linear:
        return np.einsum("mj,ij->mi", [each.scaled_w for each in machines], points) + biases
    sums, f = (
        KernelSums(first.kernel, by_feature(points), len(machines) > 1),
        biases.repeat(len(X), axis=1),
    )
    for machine, own in zip(machines, f, strict=True):
        progress(0.0)
        sums.add(by_feature(machine.scaled_vectors), machine.coefficients, own, progress)
    return f
