"""One machine's training run. It advances in short slices, for play, step and the API alike."""

import math
from typing import Any, NamedTuple

from smo_gui.data.progress import Progress, no_progress, still_at
from smo_gui.smo.fast.workspace import Workspace
from smo_gui.smo.referee import Referee, Start
from smo_gui.smo.rules import RULES
from smo_gui.smo.steppers.hand_over import HandOver
from smo_gui.smo.steppers.pairs import PairStepper
from smo_gui.smo.steppers.script import Script, ScriptStepper
from smo_gui.smo.steppers.stepper import FOREVER, Counts, Status, Stepper
from smo_gui.smo.steppers.working_sets import WorkingSetStepper
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem
from smo_gui.svm.sample_start import sample_of, start_like
from smo_gui.svm.warm_start import warm_start

HAND_OVER_WORK = 5_000_000_000  # then `fast` finishes for Platt
HAND_OVER_WORK_PER_POINT = 10_000_000  # or sooner, on a few points: some 15,000 steps for each
UNAIDED_FACTOR = 10  # a rule without help gives up after this many times as much
_MOST_POLISHED = 500  # points


class Checkpoint(NamedTuple):
    status: Status
    counts: Counts
    start: Start
    memory: Any  # the stepper's


class Run:
    def __init__(
        self,
        problem: Problem,
        start: Start | None = None,
        progress: Progress = no_progress,
        watched: bool = False,
        race_budget: int | None = None,
        polish: bool = True,
        script: Script | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        """In a race, every pair rule has the same budget of work, and none gets any help."""
        beta, grad, drift = start or problem.start_from(problem.terms.start, progress)
        dual = problem.dual(beta.copy(), grad.copy())
        self.problem, self.progress = problem, progress
        self.status = self._outcome = Status.RUNNING
        self._referee = Referee(dual, problem.kernel, problem.goal, progress)
        self._referee.note_change(drift)
        self._fast = WorkingSetStepper(self._referee, watched, workspace)
        self._stepper = (
            ScriptStepper(self._referee, script) if script else self._choose_stepper(race_budget)
        )
        self._polishes = polish and not (race_budget or script) and len(problem) <= _MOST_POLISHED

    @property
    def counts(self) -> Counts:
        return self._stepper.counts

    @property
    def is_running(self) -> bool:
        return self.status is Status.RUNNING

    @property
    def spent_share(self) -> float:
        return self._stepper.spent_share

    def advance(self, until_step: int = FOREVER, until_iteration: int = FOREVER) -> None:
        """Do one short slice of work, stopping early at the given totals."""
        if self._outcome is Status.RUNNING:
            limit = self.problem.settings.max_iter or FOREVER
            outcome = self._stepper.advance(until_step, min(until_iteration, limit))
            if outcome is Status.RUNNING and self.counts.iterations >= limit:
                outcome = Status.CONVERGED if self._referee.has_converged() else Status.LIMIT
            failure = self.problem.task.without_margin
            self._outcome = failure if failure and self._has_no_margin(outcome) else outcome
        if self.is_running and self._outcome is Status.CONVERGED:  # the same, whoever found it
            if self._polishes and self._referee.is_definite:
                self._fast.polish()
            self._referee.sweep_crumbs()
        self.status = self._outcome  # last, so that a cancelled finish is taken up again

    def finish(self) -> Fit:
        tol, referee = min(self.problem.settings.tol, 1), self._referee
        while self.is_running:
            self.advance()
            if self.is_running:  # the violation falls from about 2 to the tolerance
                violation = min(max(referee.certificate.violation / referee.unit, tol), 2)
                self.progress(math.log(2 / violation) / math.log(2 / tol))
        return self.fit()

    def fit(self) -> Fit:
        (beta, grad, drift), certificate, thresholds, record, handed_over = self._stepper.snapshot(
            not self.is_running
        )
        return Fit(
            self.problem,
            beta,
            grad,
            thresholds,
            certificate,
            self.status,
            self.counts,
            drift,
            handed_over,
            record,
        )

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.status, self.counts, self._referee.save(), self._stepper.save())

    def restore(self, checkpoint: Checkpoint) -> None:
        self.status = self._outcome = checkpoint.status
        self._referee.restore(checkpoint.start)
        self._stepper.restore(checkpoint.memory)

    def _has_no_margin(self, outcome: Status) -> bool:
        first, second = self._referee.certificate.thresholds
        have_crossed = self.problem.task.n_groups == 2 and first >= second
        return (outcome is Status.CONVERGED and have_crossed) or self._referee.finds_no_margin()

    def _choose_stepper(self, race_budget: int | None) -> Stepper:
        settings = self.problem.settings
        if settings.solver not in RULES:
            return self._fast
        is_aided = settings.solver == "platt" and not race_budget
        budget = min(HAND_OVER_WORK, HAND_OVER_WORK_PER_POINT * len(self.problem))
        budget = race_budget or budget * (1 if is_aided else UNAIDED_FACTOR)
        pairs = PairStepper(self._referee, RULES[settings.solver], settings.seed, budget)
        return HandOver(pairs, self._fast) if is_aided else pairs


def solve(
    problem: Problem,
    earlier: Fit | None = None,
    progress: Progress = no_progress,
    polish: bool = True,
    workspace: Workspace | None = None,
) -> Fit:
    """Run to the end, from an `earlier` fit of similar points where that helps."""
    start = warm_start(problem, earlier, progress) if earlier else None
    if not start and (sample := sample_of(problem)):
        start = start_like(solve(sample, None, still_at(progress, 0.0), False), problem, progress)
    fit = Run(problem, start, progress, polish=polish, workspace=workspace).finish()
    if start and fit.status is Status.STALLED:  # the start may have led it astray
        return Run(problem, None, progress, polish=polish).finish()
    return fit
