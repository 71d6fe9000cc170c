"""What `converged` means, checked so that rounding drift in G cannot have faked it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.extremes import sample_median
from smo_gui.data.progress import Progress
from smo_gui.smo.certificate import Certificate, PerGroup, certify
from smo_gui.smo.dual import Dual
from smo_gui.smo.kernel_sums import add_kernel_sums
from smo_gui.smo.kernels import Kernel

_EPSILON = float(np.finfo(float).eps)
_SUM_TOLERANCE = 1e-9  # on Σβ, as a share of Σα
_NEARLY = 1.1  # times the tolerance
NARROWEST_MARGIN = 1e-6  # of the vectors' size in feature space. Rounding hides a narrower one


class Start(NamedTuple):
    """A feasible β, its gradient, and a bound on the rounding error gathered in that gradient."""

    beta: Floats
    grad: Floats
    drift: float = 0.0


class Goal(NamedTuple):
    sums: PerGroup
    tol: float
    # The size of f that `tol` is a share of, given β, G and the thresholds.
    unit: Callable[[Floats, Floats, PerGroup], float]
    # No row adds a larger residual than this to the objective that the duality gap is a share of.
    residual_cap: float


def usual_size(diag: Floats) -> float:
    """Of the points in feature space."""
    return max(float(sample_median(diag)), 1e-30 * float(diag.max())) ** 0.5


class Referee:
    """Watches the dual that a solver works on. No solver judges its own answer."""

    def __init__(self, dual: Dual, kernel: Kernel, goal: Goal, progress: Progress) -> None:
        self.dual, self.kernel, self.goal, self.progress = dual, kernel, goal, progress
        self.drift = 0.0
        self._largest_value = float(np.abs(dual.diag).max())
        self._largest_p = float(np.abs(dual.p).max())
        self.is_definite = kernel.is_definite
        self._certificate: Certificate | None = None
        self._unit: float | None = None

    @property
    def certificate(self) -> Certificate:
        if self._certificate is None:
            self._certificate = certify(self.dual, self.goal.sums, self.goal.residual_cap)
        return self._certificate

    @property
    def unit(self) -> float:
        if self._unit is None:
            self._unit = self.goal.unit(self.dual.beta, self.dual.grad, self.certificate.thresholds)
        return self._unit

    @property
    def tol(self) -> float:
        """The violation that is allowed."""
        return self.goal.tol * self.unit

    def noise(self, earlier_alpha_sum: float = 0.0) -> float:
        """The rounding error of one sum that makes up G. No smaller violation can be seen."""
        size = max(self.certificate.alpha_sum, earlier_alpha_sum) * self._largest_value
        # A p that f cannot come near leaves its variable on a bound, whatever the rounding.
        within_reach = max(map(abs, self.certificate.thresholds)) + size + self.goal.residual_cap
        return _EPSILON * (min(self._largest_p, within_reach) + size)

    def note_change(self, drift: float) -> None:
        self._certificate, self._unit, self.drift = None, None, drift

    def save(self) -> Start:
        return Start(self.dual.beta.copy(), self.dual.grad.copy(), self.drift)

    def restore(self, start: Start) -> None:
        self.dual.beta[:], self.dual.grad[:] = start.beta, start.grad
        self.note_change(start.drift)

    def refresh_gradient(self) -> None:
        dual, grad = self.dual, self.dual.p.copy()
        self.progress(0.0)
        X, net = dual.points, dual.beta.reshape(dual.copies, -1).sum(axis=0)
        add_kernel_sums(self.kernel, X, -net, X, grad, self.progress)
        dual.grad[:] = grad
        self.note_change(drift=0.0)

    def has_converged(self, can_go_on: bool = False) -> bool:
        """G is computed afresh only when its drift could matter, and not even then for a solver
        that `can_go_on`, if a little more of its work will outweigh the drift.
        """
        if not self._holds(0.0):
            return False
        if self._holds(self.drift):
            return True
        if can_go_on and self._holds(self.drift, _NEARLY):
            return False
        self.refresh_gradient()
        return self._holds(0.0)

    def finds_no_margin(self) -> bool:
        """w/Σα joins an average of one side's points to an average of the other's, so no margin
        can be wider than it is long. Any feasible β can prove that.
        """

        def is_short() -> bool:
            found, diag = self.certificate, self.dual.diag
            length = max(found.norm, 0) ** 0.5 / NARROWEST_MARGIN
            if not found.alpha_sum > 0 or length > found.alpha_sum * self._largest_value**0.5:
                return False
            # An outlier that has no part in w adds nothing to its rounding.
            size = float(np.abs(self.dual.beta) @ np.sqrt(diag))
            return length <= max(size, found.alpha_sum * usual_size(diag))

        if not (self.is_definite and is_short()):
            return False
        self.refresh_gradient()
        return is_short()

    def refine(self, change: Callable[[], float]) -> None:
        """Keep a `change` to β, which returns the drift it adds, if β stays converged."""
        before, is_better = self.save(), False
        try:
            self.note_change(before.drift + change())
            is_better = self.has_converged()
        finally:
            if not is_better:
                self.restore(before)

    def sweep_crumbs(self) -> None:
        """An α that only rounding keeps from its bound would count as free, and so would fix b.

        Where b has an interval, every α belongs on a bound, and all that they lack of it adds up
        to the error in Σβ. So nothing farther from a bound than that error can be such a crumb.
        """
        beta, low, high = self.dual.beta, self.dual.low, self.dual.high
        crumb = self.certificate.sum_error + 64 * _EPSILON * self.certificate.alpha_sum
        room = np.minimum(beta - low, high - beta)
        [rows] = ((room > 0) & (room <= crumb)).nonzero()

        def snap() -> float:
            beta[rows] = np.where(beta - low < high - beta, low, high)[rows]
            return crumb * len(rows) * self._largest_value

        if len(rows):
            self.refine(snap)

    def _holds(self, drift: float, slack: float = 1.0) -> bool:
        found, dual = self.certificate, self.dual
        is_feasible = found.sum_error <= _SUM_TOLERANCE * found.alpha_sum
        if not (is_feasible and found.violation + 2 * drift <= slack * self.tol):
            return False
        if not self.is_definite:  # the objectives bound nothing
            return True
        doubt = 2 * drift * (dual.high.sum() - dual.low.sum()) if drift else 0.0
        return found.duality_gap + doubt <= slack * self.goal.tol * found.capped_primal
