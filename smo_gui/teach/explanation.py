"""The solver's record of a pair step, in a textbook's terms: α, y, E, η, L, H and b."""

import math
from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.words import number, without_dust
from smo_gui.language import mark, tr
from smo_gui.smo.rules import GIVEN, HEURISTICS, RULES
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
        return without_dust(self.target + self.error, abs(self.target))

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

    @property
    def gained(self) -> float:
        return float(self.gain(np.array(self.second.new_alpha)))

    def within_reach(self) -> PairStep:
        """For a chart: with a far box in place of a hard margin's endless one."""
        if math.isfinite(self.first.cost):
            return self
        points = (self.first, self.second)
        largest = max(max(each.old_alpha, each.new_alpha) for each in points) or 1.0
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
            "Points passed over: {blocked:,} with no room to move that way, "
            "and {level:,} with the same error as point 1."
        )
    elif blocked:
        passed = mark("Points passed over: {blocked:,} with no room to move that way.")
    elif level:
        passed = mark("Points passed over: {level:,} with the same error as point 1.")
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


def _with_pair(fit: Fit, betas: tuple[str, str], b: str) -> Fit:
    """With those fields of its record in place."""
    record, problem = fit.record, fit.problem
    assert record is not None
    beta, thresholds = fit.beta.copy(), [*fit.thresholds]
    beta[[record["first"], record["second"]]] = [record[name] for name in betas]
    thresholds[int(problem.terms.group[record["first"]])] = float(record[b])
    both = thresholds[0], thresholds[problem.task.n_groups - 1]
    return replace(fit, beta=beta, thresholds=both, status=Status.RUNNING)


def state_before(fit: Fit) -> Fit:
    """Only its β and its machine are to be relied on."""
    return _with_pair(fit, ("old1", "old2"), "old_b")


def _b_shift(fit: Fit) -> float:
    """The solver centres linear problems, and any target. This moves b back."""
    centre = fit.problem.space.centre
    along = float(fit.machine.scaled_w @ centre) if centre.any() else 0.0
    return fit.problem.terms.origin - along / fit.reading.gain


def explain(fit: Fit) -> PairStep | None:
    """None when no pair step led to this state."""
    record, problem = fit.record, fit.problem
    if record is None:
        return None
    variables, terms, space = (
        [int(record["first"]), int(record["second"])],
        problem.terms,
        problem.space,
    )
    before, shift = state_before(fit), _b_shift(_with_pair(fit, ("new1", "new2"), "new_b"))
    rows, centre = problem.rows_of(variables), space.centre
    lifts = centre @ space.X[: len(centre), rows] + centre @ centre / 2  # K, likewise
    largest_alpha = max(abs(record[name]) for name in ("old1", "old2", "new1", "new2"))
    largest_K = float(np.abs(space.diag[rows] + 2 * lifts).max())

    def alpha(name: str, sign: float) -> float:
        return without_dust(sign * record[name], largest_alpha)

    def b(value: float) -> float:
        return without_dust(value, max(terms.unit, abs(shift)))

    first, second = (
        PairPoint(
            int(row),
            sign := 1.0 if terms.high[k] > 0 else -1.0,
            b(terms.p[k] + terms.origin),
            math.inf if problem.task.notation.bound == "∞" else float(terms.high[k] - terms.low[k]),
            alpha(f"old{index}", sign),
            alpha(f"new{index}", sign),
            b(record[f"error{index}"]),
            without_dust(space.diag[row] + 2 * lift, largest_K),
            b(record[f"b{index}"] + shift),
        )
        for index, k, row, lift in zip((1, 2), variables, rows, lifts, strict=True)
    )
    L, H = sorted(alpha(end, second.y) for end in ("lowest", "highest"))
    is_given = record["heuristic"] == GIVEN
    yours = tr(
        "Your pair: point 1 is row {first}, and point 2 is row {second}.",
        first=first.row + 1,
        second=second.row + 1,
    )
    return PairStep(
        first,
        second,
        without_dust(record["k12"] + lifts.sum(), largest_K),
        without_dust(record["eta"], float(np.abs(space.diag[rows]).max())),
        L,
        math.inf if math.isinf(second.cost) and first.y != second.y else H,
        alpha("unclipped", second.y) if record["eta"] > 0 else None,
        b(record["old_b"] + _b_shift(before)),
        b(record["new_b"] + shift),
        yours if is_given else _why_first(fit, first),
        "" if is_given else _why_second(fit, second),
        before.machine,
        problem.task.notation,
    )
