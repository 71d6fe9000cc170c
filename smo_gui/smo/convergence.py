"""What `converged` means, checked so that rounding drift in G cannot have faked it."""

from collections.abc import Callable

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress
from smo_gui.smo.certificate import Certificate, certify
from smo_gui.svm.problem import Problem

_EPSILON = float(np.finfo(float).eps)
_SUM_TOLERANCE = 1e-9  # on Σαy, as a share of Σα


class Iterate:
    """A solver's β and G, with a bound on the rounding error that the updates have left in G."""

    def __init__(self, problem: Problem, beta: Floats, grad: Floats, drift: float) -> None:
        self.problem, self.drift = problem, drift
        self.dual = problem.dual(beta.copy(), grad.copy())
        self._certificate: Certificate | None = None

    @property
    def certificate(self) -> Certificate:
        if self._certificate is None:
            self._certificate = certify(self.dual, self.problem.data.y)
        return self._certificate

    def noise(self, earlier_alpha_sum: float = 0.0) -> float:
        """The rounding error of one sum that makes up G. No smaller violation can be seen."""
        alpha_sum = max(self.certificate.alpha_sum, earlier_alpha_sum)
        return _EPSILON * (1 + alpha_sum * self.problem.largest_value)

    def note_change(self, drift: float) -> None:
        self._certificate, self.drift = None, drift

    def refresh_gradient(self, progress: Progress) -> None:
        self.dual.grad[:] = self.problem.gradient(self.dual.beta, lambda _: progress(1.0))
        self.note_change(drift=0.0)

    def has_converged(self, progress: Progress) -> bool:
        """G is computed afresh only when its drift could matter."""
        if not self._holds(0.0):
            return False
        if self._holds(self.drift):
            return True
        self.refresh_gradient(progress)
        return self._holds(0.0)

    def refine(self, change: Callable[[], float], progress: Progress) -> None:
        """Keep a `change` to β, which returns the drift it adds, if β stays converged."""
        beta, grad, drift = self.dual.beta.copy(), self.dual.grad.copy(), self.drift
        is_better = False
        try:
            self.note_change(drift + change())
            is_better = self.has_converged(progress)
        finally:
            if not is_better:
                self.dual.beta[:], self.dual.grad[:] = beta, grad
                self.note_change(drift)

    def sweep_crumbs(self, progress: Progress) -> None:
        """An α that only rounding keeps from its bound would count as free, and so would fix b.

        Where b has an interval, every α belongs on a bound, and all that they lack of it adds up
        to the error in Σβ. So nothing farther from a bound than that error can be such a crumb.
        """
        _, beta, _, low, high, _ = self.dual
        crumb = abs(self.certificate.beta_sum) + 64 * _EPSILON * self.certificate.alpha_sum
        free = np.flatnonzero((low < beta) & (beta < high))
        nearest = np.where(beta[free] - low[free] < high[free] - beta[free], low[free], high[free])
        is_crumb = np.abs(nearest - beta[free]) <= crumb

        def snap() -> float:
            beta[free[is_crumb]] = nearest[is_crumb]
            return crumb * np.count_nonzero(is_crumb) * self.problem.largest_value

        if is_crumb.any():
            self.refine(snap, progress)

    def _holds(self, drift: float) -> bool:
        found, problem = self.certificate, self.problem
        tol = problem.settings.tol
        is_feasible = abs(found.beta_sum) <= _SUM_TOLERANCE * found.alpha_sum
        if not (is_feasible and found.violation + 2 * drift <= tol):
            return False
        if not problem.kernel.is_definite:  # the objectives bound nothing
            return True
        doubt = 2 * drift * (problem.high.sum() - problem.low.sum()) if drift else 0.0
        return found.primal > 0 and found.primal - found.dual + doubt <= tol * found.primal
