"""Everything that the user chooses about a training run."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from smo_gui.data.errors import InputError
from smo_gui.data.scaling import SCALINGS
from smo_gui.smo.kernels import KERNELS, MAX_DEGREE
from smo_gui.smo.rules import RULES

SOLVERS = {name: rule.description for name, rule in RULES.items()}
SOLVERS["fast"] = "working sets of second-order steps, with Newton steps"
C_RANGE = (1e-30, 1e30)
SIGMA_RANGE = (1e-120, 1e120)


def check_number(name: str, value: object, low: float, high: float, kind: type = Real) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:  # type: ignore[operator]
        wanted = "whole number" if kind is Integral else "positive number" if low > 0 else "number"
        raise InputError(f"{name} must be a {wanted} from {low:g} to {high:g}, not {value!r}.")


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def sigma_from_gamma(gamma: float) -> float:
    check_number("gamma", gamma, SIGMA_RANGE[1] ** -2, SIGMA_RANGE[0] ** -2)
    return float(gamma) ** -0.5


@dataclass(frozen=True)
class Settings:
    kernel: str = "rbf"
    C: float = 1.0
    sigma: float | None = None  # in scaled units; None takes the data's spread
    degree: int = 3
    coef0: float = 0.0
    scale: str = "none"
    class_weight: float | str = 1.0  # C for +1 over C for −1, or "balanced"
    solver: str = "fast"
    tol: float = 1e-3
    max_iter: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        _check_choice("kernel", self.kernel, KERNELS)
        _check_choice("scale", self.scale, SCALINGS)
        _check_choice("solver", self.solver, SOLVERS)
        check_number("C", self.C, *C_RANGE)
        check_number("degree", self.degree, 1, MAX_DEGREE, Integral)
        check_number("coef0", self.coef0, -1e6, 1e6)
        check_number("tol", self.tol, 1e-15, 1)
        check_number("seed", self.seed, 0, 2**32 - 1, Integral)
        if self.sigma is not None:
            check_number("sigma", self.sigma, *SIGMA_RANGE)
        if self.class_weight != "balanced":
            check_number("class weight (unless 'balanced')", self.class_weight, 1e-9, 1e9)
        if self.max_iter is not None:
            check_number("the iteration limit", self.max_iter, 1, 10**15, Integral)
