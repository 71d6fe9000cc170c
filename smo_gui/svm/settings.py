"""Everything that the user chooses about a training run."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

from smo_gui.data.encoder import SCALINGS
from smo_gui.data.errors import InputError
from smo_gui.language import mark, tr
from smo_gui.smo.kernels import KERNELS, PARAMETERS
from smo_gui.smo.rules import RULES

SOLVERS = {name: rule.description for name, rule in RULES.items()}
SOLVERS["fast"] = mark("working sets of second-order steps, with Newton steps")
TASK_NAMES = ("classify", "regress", "novelty")
NU_RANGE, USUAL_NU = (1e-9, 1.0), 0.1
C_RANGE = (1e-30, 1e30)
SIGMA_RANGE = (1e-120, 1e120)
_DEFAULT_PARAMETERS = frozendict({key: each.default for key, each in PARAMETERS.items()})


def check_number(name: str, value: Any, low: float, high: float, whole: bool = False) -> None:
    is_number = isinstance(value, (int, Integral) if whole else (float, int, Real))
    if is_number and not isinstance(value, bool) and low <= value <= high:
        return
    if whole:
        message = mark("{name} must be a whole number from {low:g} to {high:g}, not {value!r}.")
    elif low > 0:
        message = mark("{name} must be a positive number from {low:g} to {high:g}, not {value!r}.")
    else:
        message = mark("{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    raise InputError(tr(message, name=name, low=low, high=high, value=value))


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            tr(
                "{name} must be one of {choices}, not {value!r}.",
                name=name,
                choices=", ".join(choices),
                value=value,
            )
        )


def only_given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def sigma_from_gamma(gamma: float) -> float:
    check_number("gamma", gamma, SIGMA_RANGE[1] ** -2, SIGMA_RANGE[0] ** -2)
    return float(gamma) ** -0.5


@dataclass(frozen=True)
class Settings:
    kernel: str = "rbf"
    C: float = 1.0  # infinite for a hard margin
    sigma: float | None = None  # in scaled units; None takes the data's spread
    scale: str = "none"
    class_weight: float | str = 1.0  # C for +1 over C for −1, or "balanced"
    solver: str = "fast"
    tol: float = 1e-3
    max_iter: int | None = None
    seed: int = 0
    # Of every kernel, so that a value survives trying another kernel.
    parameters: Mapping[str, float] = frozendict()
    task: str = "classify"
    epsilon: float = 0.1  # in the target's units
    nu: float | None = None  # it takes the place of C for classes, and of ε for regression
    probability: bool = False

    def __post_init__(self) -> None:
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("scale", self.scale, SCALINGS)
        check_choice("solver", self.solver, SOLVERS)
        check_choice("task", self.task, TASK_NAMES)
        if math.inf != self.C:
            check_number("C", self.C, *C_RANGE)
        check_number("epsilon", self.epsilon, 0, 1e102)
        if self.nu is not None:
            check_number("nu", self.nu, *NU_RANGE)
        elif self.task == "novelty":
            object.__setattr__(self, "nu", USUAL_NU)
        if self.task != "classify":
            self._refuse_what_needs_classes()
        check_number("tol", self.tol, 1e-15, 1)
        check_number("seed", self.seed, 0, 2**32 - 1, whole=True)
        if self.sigma is not None:
            check_number("sigma", self.sigma, *SIGMA_RANGE)
        if self.class_weight != "balanced":
            check_number(tr("class weight (unless 'balanced')"), self.class_weight, 1e-9, 1e9)
        if self.max_iter is not None:
            check_number(tr("the iteration limit"), self.max_iter, 1, 10**15, whole=True)
        for key, value in self.parameters.items():
            if key not in PARAMETERS:
                raise InputError(tr("There is no option {name!r}.", name=key))
            parameter = PARAMETERS[key]
            check_number(key, value, parameter.low, parameter.high, parameter.is_whole)
        object.__setattr__(self, "parameters", _DEFAULT_PARAMETERS | dict(self.parameters))

    def _refuse_what_needs_classes(self) -> None:
        if math.inf == self.C:
            raise InputError(tr("Only classification has a hard margin: C must be finite."))
        if self.class_weight != 1:
            raise InputError(tr("Only classification has class weights."))
        if self.probability:
            raise InputError(tr("Only classification has probabilities."))

    @classmethod
    def of(cls, **values: Any) -> Settings:
        """From one flat set of names, the kernels' parameters among them."""
        parameters = {key: values.pop(key) for key in list(values) if key not in cls.__match_args__}
        return cls(**values, parameters=parameters)

    def as_choices(self) -> dict[str, Any]:
        """Return the flat set of names and values that `of` takes."""
        values = vars(self) | dict(self.parameters)
        del values["parameters"]
        return values

    @property
    def quick(self) -> Settings:
        """For the same optimum, by the shortest way."""
        return replace(self, solver="fast", max_iter=None)

    def changed(self, **values: Any) -> Settings:
        parameters = {key: values.pop(key, value) for key, value in self.parameters.items()}
        return replace(self, **values, parameters=parameters)
