"""The solver's record of a pair step, in a textbook's terms: α, y, E, η, L, H and b."""

import math
from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.smo.rules import HEURISTICS, RULES
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.machine import Machine
from smo_gui.svm.tasks.task import Notation


@dataclass(frozen=True)
class PairPoint:
    row: int  # among all the training points
    y: float  # the sign of its β
    target: float  # what f should be there if it is free: y, y ∓ ε or 0
    cost: float  # its C
    old_alpha: float
    new_alpha: float
    error: float  # E before the step
    self_kernel: float  # K(x, x)
    b: float  # the b that makes its error 0 after the step

    @property
    def old_f(self) -> float:
        return self.target + self.error

    @property
    def is_free(self) -> bool:
        return 0 < self.new_alpha < self.cost


@dataclass(frozen=True)
class PairStep:
    first: PairPoint
    second: PairPoint
    k12: float
    eta: float
    L: float
    H: float
    unclipped: float | None  # None when η ≤ 0
    old_b: float
    new_b: float
    why_first: str
    why_second: str
    before: Machine
    notation: Notation

    @property
    def has_top(self) -> bool:
        return self.notation.bound != "∞" or self.first.y == self.second.y

    def within_reach(self) -> "PairStep":
        """For a chart: with a far box in place of a hard margin's endless one."""
        if math.isfinite(self.first.cost):
            return self
        points = (self.first, self.second)
        largest = max(max(each.old_alpha, each.new_alpha) for each in points)
        first, second = (replace(each, cost=100 * largest) for each in points)
        return replace(self, first=first, second=second, H=min(self.H, 2 * largest))

    def gain(self, alpha2: np.ndarray) -> np.ndarray:
        """How far the dual rises when α₂ moves from its old value to `alpha2`."""
        t = self.second.y * (alpha2 - self.second.old_alpha)
        return t * (self.first.error - self.second.error - self.eta * t / 2)


def _why_second(fit: Fit, second: PairPoint) -> str:
    record = fit.record
    assert record is not None
    blocked, level = int(record["passed_blocked"]), int(record["passed_level"])
    if blocked and level:
        passed = mark(
            "Passed over before it: {blocked:,} with no room to move that way, "
            "and {level:,} with the same error as point 1."
        )
    elif blocked:
        passed = mark("Passed over before it: {blocked:,} with no room to move that way.")
    elif level:
        passed = mark("Passed over before it: {level:,} with the same error as point 1.")
    else:
        passed = mark("None was passed over.")
    chosen = tr(HEURISTICS[record["heuristic"]], row=second.row + 1)
    return f"{chosen} {tr(passed, blocked=blocked, level=level)}"


def _why_first(fit: Fit, first: PairPoint) -> str:
    if RULES[fit.problem.settings.solver].sweeps:
        why = mark("Point 1 (row {row}) broke its KKT condition: {condition}, but it had {had}.")
    else:
        why = mark(
            "Point 1 (row {row}) has the lowest error of the points that can raise f, so it "
            "bounds the "
            "worst KKT violation: {condition}, and it had {had}."
        )
    notation, error = fit.problem.task.notation, first.error
    had = {"y·f": first.y * first.old_f, "f": first.old_f, "E": error}[notation.tested]
    condition = notation.condition(first.old_alpha, first.cost)
    return tr(why, row=first.row + 1, condition=condition, had=f"{notation.tested} = {number(had)}")


def _without_dust(value: float, size: float) -> float:
    """1e-17 is how a computer spells 0."""
    return 0.0 if abs(value) < 1e-13 * size else value


def explain(fit: Fit) -> PairStep | None:
    """None when no pair step led to this state."""
    record, problem = fit.record, fit.problem
    if record is None:
        return None
    variables, terms = [int(record["first"]), int(record["second"])], problem.terms
    old_beta, group = fit.beta.copy(), int(terms.group[variables[0]])
    old_beta[variables] = record["old1"], record["old2"]
    old_b = [*fit.thresholds]
    old_b[group] = float(record["old_b"])
    thresholds = old_b[0], old_b[problem.task.n_groups - 1]
    before = replace(fit, beta=old_beta, thresholds=thresholds, status=Status.RUNNING)

    # The solver centres linear problems, and any target. Move K and b back to the user's origin.
    space, rows = problem.space, problem.rows_of(variables)
    centre = space.centre
    lifts = centre @ space.X[: len(centre), rows] + centre @ centre / 2

    def b_shift(state: Fit) -> float:
        along = float(state.machine.scaled_w @ centre) if centre.any() else 0.0
        return terms.origin - along / state.reading.gain

    shift = b_shift(fit)
    first, second = (
        PairPoint(
            int(row),
            1.0 if terms.high[k] > 0 else -1.0,
            float(terms.p[k] + terms.origin),
            math.inf if problem.task.notation.bound == "∞" else float(terms.high[k] - terms.low[k]),
            abs(float(record[f"old{index}"])),
            abs(float(record[f"new{index}"])),
            _without_dust(float(record[f"error{index}"]), terms.unit),
            float(space.diag[row] + 2 * lift),
            float(record[f"b{index}"] + shift),
        )
        for index, k, row, lift in zip((1, 2), variables, rows, lifts, strict=True)
    )
    L, H = sorted(float(second.y * record[end]) + 0.0 for end in ("lowest", "highest"))
    return PairStep(
        first,
        second,
        float(record["k12"] + lifts.sum()),
        float(record["eta"]),
        L,
        math.inf if math.isinf(second.cost) and first.y != second.y else H,
        float(second.y * record["unclipped"]) if record["eta"] > 0 else None,
        float(record["old_b"] + b_shift(before)),
        float(record["new_b"] + shift),
        _why_first(fit, first),
        _why_second(fit, second),
        before.machine,
        problem.task.notation,
    )
