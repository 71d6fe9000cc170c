"""What a kernel declares about itself. The rest of the program asks this, never which kernel."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from smo_gui.data.dataset import Floats

Values = Mapping[str, float]  # of a kernel's own parameters, by their keys


class Parameter(NamedTuple):
    """It becomes a field in the window, an option, a keyword of `train` and a stored setting."""

    key: str
    symbol: str
    description: str
    default: float  # a whole number if only those are allowed
    low: float
    high: float

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)


class KernelType(NamedTuple):
    title: str
    formula: str
    row: Callable[..., None]  # compiled, with the arguments of `kernel_values`
    # K for the rows X against one vector z, in the exported module. It has GAMMA, and each
    # parameter's key in capitals.
    numpy_source: str
    parameters: tuple[Parameter, ...] = ()  # beside σ
    has_sigma: bool = True
    libsvm_name: str | None = None
    is_definite: Callable[[Values], bool] = lambda _: True  # so that the optimum is global

    # Fast paths, which a kernel need not have.
    is_linear: bool = False  # K = x·z, so a sum of kernel values is one product with w
    is_of_product: bool = False  # K is a function of x·z
    is_stationary: bool = False  # K depends on x − z alone, and K(x, x) = 1
    # K is the product over the features of this function of (xₖ − zₖ)/σ.
    axis_factor: Callable[[Floats, Values], Floats] | None = None
    # From γ, points in rows and an origin: a row for each point, such that log₂ K is the product of
    # two rows, once the last two entries of one have changed places.
    log_factors: Callable[[float, Floats, Floats], Floats] | None = None
    reach: float = math.inf  # K is below 1e-15 this many σ away
    terms_per_sigma: float | None = None  # of a Chebyshev series that gives K to rounding
