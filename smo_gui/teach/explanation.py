"""The solver's record of a pair step, in a textbook's terms: α, y, E, η, L, H and b."""

from dataclasses import dataclass, replace

import numpy as np

from smo_gui.data.words import number
from smo_gui.language import mark, tr
from smo_gui.smo.rules import HEURISTICS, RULES
from smo_gui.svm.fit import Fit, kkt_condition
from smo_gui.svm.machine import Machine


@dataclass(frozen=True)
class PairPoint:
    row: int
    y: float
    cost: float  # its C
    old_alpha: float
    new_alpha: float
    error: float  # E before the step
    self_kernel: float  # K(x, x)
    b: float  # the b that makes its error 0 after the step

    @property
    def old_margin(self) -> float:
        """y·f before the step."""
        return 1 + self.y * self.error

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

    def gain(self, alpha2: np.ndarray) -> np.ndarray:
        """How far the dual rises when α₂ moves from its old value to `alpha2`."""
        t = self.second.y * (alpha2 - self.second.old_alpha)
        return t * (self.first.error - self.second.error - self.eta * t / 2)


def _why_second(fit: Fit) -> str:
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
    chosen = tr(HEURISTICS[record["heuristic"]], row=record["second"] + 1)
    return f"{chosen} {tr(passed, blocked=blocked, level=level)}"


def _why_first(fit: Fit, first: PairPoint) -> str:
    if RULES[fit.problem.settings.solver].sweeps:
        why = mark("Point 1 (row {row}) broke its KKT condition: {condition}, but it had {margin}.")
    else:
        why = mark(
            "Point 1 (row {row}) has the lowest error of the points whose αy can rise, so it "
            "bounds the "
            "worst KKT violation: {condition}, and it had {margin}."
        )
    condition = kkt_condition(first.old_alpha, first.cost)
    return tr(why, row=first.row + 1, condition=condition, margin=number(first.old_margin))


def explain(fit: Fit) -> PairStep | None:
    """None when no pair step led to this state."""
    record, problem = fit.record, fit.problem
    if record is None:
        return None
    rows = [int(record["first"]), int(record["second"])]
    old_beta = fit.beta.copy()
    old_beta[rows] = record["old1"], record["old2"]
    before = replace(fit, beta=old_beta, offset=float(record["old_b"])).machine

    # The solver centres linear problems. Move K and b back to the origin that the user sees.
    centre = problem.centre
    lifts = centre @ problem.X[: len(centre), rows] + centre @ centre / 2
    b_shift = fit.machine.bias - fit.offset
    first, second = (
        PairPoint(
            row,
            float(problem.data.y[row]),
            float(fit.cost[row]),
            abs(float(record[f"old{index}"])),
            abs(float(record[f"new{index}"])),
            round(float(record[f"error{index}"]), 13) + 0.0,  # 1e-17 is how a computer spells 0
            float(problem.diag[row] + 2 * lift),
            float(record[f"b{index}"] + b_shift),
        )
        for index, row, lift in zip((1, 2), rows, lifts, strict=True)
    )
    L, H = sorted(float(second.y * record[end]) + 0.0 for end in ("lowest", "highest"))
    return PairStep(
        first,
        second,
        float(record["k12"] + lifts.sum()),
        float(record["eta"]),
        L,
        H,
        float(second.y * record["unclipped"]) if record["eta"] > 0 else None,
        before.bias,
        float(record["new_b"] + b_shift),
        _why_first(fit, first),
        _why_second(fit),
        before,
    )
