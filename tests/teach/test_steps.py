"""Recorded steps, redone from the textbook's formulas; and the history that replays them."""

from contextlib import suppress
from itertools import count, product

import numpy as np
import pytest

from smo_gui.data.dataset import Dataset
from smo_gui.data.progress import Cancelled
from smo_gui.smo.kernels import KERNELS
from smo_gui.smo.rules import RULES
from smo_gui.svm import run as run_module
from smo_gui.svm.plan import Plan
from smo_gui.svm.problem import Problem
from smo_gui.svm.relay import Course
from smo_gui.svm.run import Run
from smo_gui.svm.settings import SOLVERS, Settings
from smo_gui.teach import history as history_module
from smo_gui.teach.explanation import explain
from smo_gui.teach.history import History, Phase
from smo_gui.teach.pace import Pace
from smo_gui.teach.race import race
from tests.reference import gram_of, problem_of


def history_of(problem):
    return History(Course(Plan.of_one(problem)))


def steps_of(problem, most):
    run = Run(problem, watched=True)
    before = run.fit()
    while run.is_running and run.counts.steps < most:
        run.advance(until_step=run.counts.steps + 1)
        if run.counts.steps > before.counts.steps:
            yield before, (before := run.fit())


def redo(before, after):
    """Checks one step, and returns which case it was."""
    step, problem = explain(after), after.problem
    K, y, C = gram_of(problem), problem.y, problem.settings.C
    i, j, b = step.first.row, step.second.row, before.machine.bias
    a1, a2 = before.alpha[[i, j]]
    E1, E2 = (K @ before.beta + b - y)[[i, j]]
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    if y[i] != y[j]:
        L, H = max(0, a2 - a1), min(C, C + a2 - a1)
    else:
        L, H = max(0, a1 + a2 - C), min(C, a1 + a2)
    if eta > 1e-12:
        free = a2 + y[j] * (E1 - E2) / eta
        new2, case = np.clip(free, L, H), "L" if free < L else "H" if free > H else "inside"
        assert step.unclipped == pytest.approx(free, rel=1e-6, abs=1e-9)
    else:
        gains = [y[j] * (E1 - E2) * (end - a2) - eta * (end - a2) ** 2 / 2 for end in (L, H)]
        new2, case = (L, H)[np.argmax(gains)], "flat" if eta > -1e-12 else "concave"
        assert step.unclipped is None
    new1 = a1 + y[i] * y[j] * (a2 - new2)
    b1 = b - E1 - y[i] * (new1 - a1) * K[i, i] - y[j] * (new2 - a2) * K[i, j]
    b2 = b - E2 - y[i] * (new1 - a1) * K[i, j] - y[j] * (new2 - a2) * K[j, j]
    new_b = b1 if 1e-9 < new1 < C - 1e-9 else b2 if 1e-9 < new2 < C - 1e-9 else (b1 + b2) / 2

    one, two = step.first, step.second
    assert [one.error, two.error, step.eta, step.L, step.H] == pytest.approx(
        [E1, E2, eta, L, H], abs=1e-8
    )
    assert [one.self_kernel, two.self_kernel, step.k12] == pytest.approx(
        [K[i, i], K[j, j], K[i, j]]
    )
    assert [one.new_alpha, two.new_alpha] == pytest.approx([new1, new2], abs=1e-8)
    assert [step.old_b, one.b, two.b, step.new_b] == pytest.approx([b, b1, b2, new_b], abs=1e-7)
    assert list(after.alpha[[i, j]]) == [one.new_alpha, two.new_alpha]
    assert step.gain(np.array(new2)) == pytest.approx(
        after.certificate.dual - before.certificate.dual, abs=1e-8
    )
    return case


@pytest.mark.parametrize("rule", RULES)
def test_recorded_steps_follow_the_formulas(rule):
    cases = set()
    for kernel, shape in product(KERNELS, ("gaussians", "moons", "xor")):
        problem = problem_of(shape, 40, kernel=kernel, C=0.6, solver=rule)
        cases |= {redo(*pair) for pair in steps_of(problem, 60)}
    assert cases >= {"L", "H", "inside"}


def test_steps_without_curvature_go_to_the_better_end():
    twins = Dataset(np.array([[1.0, 1], [1, 1]]), np.array([1.0, -1]))
    problem = Problem.of(twins, Settings("linear", solver="platt"))
    assert [redo(*pair) for pair in steps_of(problem, 5)] == ["flat"]
    bent = problem_of("gaussians", 40, kernel="sigmoid", solver="platt")
    assert "concave" in {redo(*pair) for pair in steps_of(bent, 60)}


def test_platt_chooses_partners_by_his_heuristics():
    problem, seen = problem_of(C=1, solver="platt"), set()
    for before, after in steps_of(problem, 150):
        step, record = explain(after), after.record
        first, second = step.first.row, step.second.row
        free = np.flatnonzero((before.alpha > 0) & ~before.at_bound)
        assert before.breaks_kkt(0)[first]
        assert record["full_sweep"] or first in free
        passed = record["passed_blocked"] + record["passed_level"]
        if "largest |E₁ − E₂| of the non-bound" in step.why_second:
            gaps = np.abs(before.errors - before.errors[first])
            assert (gaps[second], passed) == (pytest.approx(gaps[free].max()), 0)
        elif "first of all the points" in step.why_second:
            assert second not in free
            assert passed >= len(set(free) - {first})
        else:
            assert second in free
        seen.add(int(record["heuristic"]))
    assert seen == {0, 1, 2}


@pytest.mark.parametrize("solver", SOLVERS)
def test_seeking_to_step_k_equals_running_k_steps(solver, monkeypatch):
    monkeypatch.setattr(history_module, "_CHECKPOINT_WORK", 20_000)
    problem = problem_of(count=120, C=30, solver=solver, seed=4)
    states = [Run(problem).fit(), *(after for _, after in steps_of(problem, 400))]
    history = history_of(problem)
    for k in [*np.random.default_rng(0).integers(len(states), size=40), 0]:
        fit = history.at_step(k).fit_of()
        assert fit.counts.steps == k
        assert np.array_equal(fit.beta, states[k].beta)
        assert fit.record == states[k].record


def test_history_thins_its_checkpoints_to_stay_in_its_memory(monkeypatch):
    monkeypatch.setattr(history_module, "_CHECKPOINT_WORK", 1000)
    monkeypatch.setattr(history_module, "MAX_CHECKPOINT_BYTES", 20_000)
    problem = problem_of("gaussians", 100, kernel="linear", C=1, solver="platt")
    history = history_of(problem)
    while not history.is_complete:
        history.record()
        assert history.checkpoint_bytes <= 20_000
    step = history.front.counts.steps * 2 // 3
    assert step > 200
    *_, (_, expected) = steps_of(problem, step)
    assert np.array_equal(history.at_step(step).fit_of().beta, expected.beta)


def test_the_hand_over_is_one_step(monkeypatch):
    monkeypatch.setattr(run_module, "HAND_OVER_WORK", 300_000)
    history = history_of(problem_of("gaussians", 100, kernel="linear", C=100, solver="platt"))
    last = history.at_step(10**9).fit_of()
    before = history.at_step(last.counts.steps - 1).fit_of()
    assert (last.status, last.handed_over, explain(last)) == ("converged", True, None)
    assert (before.status, before.handed_over) == ("running", False)
    assert explain(before)
    assert {sample.phase for sample in history.samples[1:]} == {
        Phase.FULL_SWEEP,
        Phase.NON_BOUND_SWEEP,
        Phase.FAST,
    }


@pytest.mark.parametrize("iterations", [34, 1261, 3764, 2_000_000])
def test_a_run_plays_in_three_to_five_seconds_and_starts_slowly(iterations):
    pace = Pace(iterations)
    assert pace.advanced(0, 3) < iterations < pace.advanced(0, 5)
    assert 1 <= pace.advanced(0, 1 / 8) < 1.5


def test_the_race_reports_how_each_rule_ended():
    runners = {runner.solver: runner for runner in race(problem_of(count=100, C=10))}
    assert list(runners) == list(SOLVERS)
    for solver in ("platt", "max-violating", "second-order", "fast"):
        assert runners[solver].status == "converged"
        assert runners[solver].shares[-1] == pytest.approx(1, abs=1e-3)
    assert runners["textbook"].status == "stalled"
    assert 0 < runners["textbook"].shares[-1] < 0.9
    assert runners["second-order"].counts.evaluations == 200 * runners["second-order"].counts.steps


def test_a_cancelled_recording_goes_on_exactly_as_before():
    problem, calls = problem_of(C=100, solver="platt"), count()

    def cancel_every_other_time(done):
        if next(calls) % 2 == 0:
            raise Cancelled

    run = Run(problem, progress=cancel_every_other_time)
    while run.is_running:
        with suppress(Cancelled):
            run.advance()
    assert next(calls) > 1
    assert run.counts == Run(problem).finish().counts
