"""Naming the slip behind a wrong α. It must give their numbers, there and in the steps around."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.data.progress import Progress
from smo_gui.language import mark, tr
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import C_RANGE
from smo_gui.teach.diagnosis import other_widths
from smo_gui.teach.traces.slips import RIGHT, SLIPS
from smo_gui.teach.traces.thresholds import BiasJudge
from smo_gui.teach.traces.trace import Step, Trace, steps_of

_BEFORE, _AFTER = 20, 60  # steps around the wrong one, which tell similar slips apart
_LEAST_SHARE = 0.9  # of them, that a slip must give
_LEAST_WITNESSES = 3  # one odd step can match a slip by chance
SENTENCES = {
    "labels_0_1": mark(
        "your numbers are what you get with the labels 0 and 1. SMO needs −1 and +1."
    ),
    "f_without_y": mark("your α₂ is what you get if f sums αK, without the factor y."),
    "stale_errors": mark(
        "your α₂ is what you get with errors from an earlier step. Every E changes at every step: "
        "update them all, or compute E₁ and E₂ afresh."
    ),
    "other_C": mark("your numbers are what you get with C = {C:.6g}."),
    "unscaled": mark("your numbers are what you get from the unscaled features."),
    "linear": mark("your numbers are what you get with the linear kernel."),
    "sigma": mark(
        "your numbers are what you get with σ = {sigma:.6g}, so your kernel has another "
        "convention. "
        "Here γ = 1/σ², and RBF is exp(−‖x − z‖²/σ²), with no 2."
    ),
}


class Cause(NamedTuple):
    name: str
    sentence: str
    fits: list[bool]  # for each step around
    b_fits: int = 0  # how many of those steps' b agree with it, which settles a tie
    is_turned: bool = False


def causes_of(
    trace: Trace, problem: Problem, number: int, progress: Progress, is_sure: bool
) -> list[Cause]:
    """Those that explain that step, and the most around it. Equals cannot be told apart.

    Unless the step `is_sure` to be wrong, a slip must give every printed digit of all of them.
    """
    first = max(number - 1 - _BEFORE, 0)
    steps = islice(steps_of(trace, problem), first, number + _AFTER)
    if not is_sure and sum(_is_odd(step, trace.unlogged) for step in steps) < _LEAST_WITNESSES:
        return []
    found = [
        cause._replace(is_turned=bool(is_turned))
        for is_turned, each in enumerate((trace, trace.turned()))
        for cause in _candidates(each, problem, first, number, progress, not is_sure)
        if cause.fits[number - 1 - first]
        and np.mean(cause.fits) >= (_LEAST_SHARE if is_sure else 1)
    ]
    most = max(((sum(cause.fits), cause.b_fits) for cause in found), default=None)
    best = [cause for cause in found if (sum(cause.fits), cause.b_fits) == most]
    best = [cause for cause in best if cause.is_turned == best[0].is_turned]
    named = {cause.name: cause for cause in best}
    # Some miswritten L or H can mimic nearly anything that ends on a bound, rounding too.
    if not is_sure or (len(named) > 1 and trace.alphas.values.any()):
        named.pop("bounds_wrong", None)
    return list(named.values())


def _is_odd(step: Step, unlogged: float) -> bool:
    """By more than one unprinted step would explain."""
    alpha = (step.doubts.alpha[0] + unlogged, step.doubts.alpha[1])
    return not RIGHT.fits(step._replace(doubts=step.doubts._replace(alpha=alpha)), True)


def _candidates(
    trace: Trace, problem: Problem, first: int, number: int, progress: Progress, is_strict: bool
) -> Iterator[Cause]:
    def around(steps: Iterator[Step]) -> list[Step]:
        progress(0.0)
        some = islice(steps, first, number + _AFTER)
        return [step for step in some if step.number <= number or np.isfinite(step.errors).all()]

    judges = [BiasJudge(trace, problem, sign) for sign in (1, -1) if trace.biases]

    def b_fits(steps: list[Step]) -> int:
        return max((sum(map(judge.follows_the_pair, steps)) for judge in judges), default=0)

    steps = around(steps_of(trace, problem))
    right_bs = b_fits(steps)
    for name, (sentence, recipes) in SLIPS.items():
        for recipe in recipes:
            if recipe.fits(steps[number - 1 - first], is_strict):
                yield Cause(
                    name, tr(sentence), [recipe.fits(step, is_strict) for step in steps], right_bs
                )
    for name, sentence, other in other_worlds(trace, problem):
        there = around(other)
        yield Cause(name, sentence, [RIGHT.fits(step, is_strict) for step in there], b_fits(there))
    for gaps in _stale_gaps(trace, problem, steps):
        fits = [
            any(RIGHT.fits(step, True, gap) for gap in some)
            for step, some in zip(steps, gaps, strict=True)
        ]
        yield Cause(
            "stale_errors",
            tr(SENTENCES["stale_errors"]),
            fits,
            (len(steps) - right_bs) * bool(judges),
        )


def other_worlds(trace: Trace, problem: Problem) -> Iterator[tuple[str, str, Iterator[Step]]]:
    """In which their steps may be right."""

    def world(
        name: str, other: Problem, key: str = "", **values: float
    ) -> tuple[str, str, Iterator[Step]]:
        return name, tr(SENTENCES[key or name], **values), steps_of(trace, other)

    yield "labels_0_1", tr(SENTENCES["labels_0_1"]), steps_of(trace, problem, (problem.y + 1) / 2)
    yield "f_without_y", tr(SENTENCES["f_without_y"]), steps_of(trace, problem, signed=False)
    if C_RANGE[0] <= (C := float(np.nan_to_num(trace.alphas.values).max())) <= C_RANGE[1]:
        values = trace.alphas.values
        if np.count_nonzero(values == C) > 1:  # a bound is met again and again
            yield world("other_C", problem.with_settings(C=C), C=C)
    if problem.settings.scale != "none":
        yield world("unscaled", problem.in_space(scale="none"))
    if problem.kernel.type.has_sigma:
        yield world("linear", problem.in_space(kernel="linear"))
        for name, sigma in other_widths(problem):
            yield world(name, problem.in_space(sigma=sigma), "sigma", sigma=sigma)


def _stale_gaps(trace: Trace, problem: Problem, steps: list[Step]) -> Iterator[list[Floats]]:
    """For each way of keeping errors too long: the values that E₁ − E₂ might have at each step."""
    rows = np.unique([step.rows for step in steps])
    history, biases = [-problem.y[rows]], [0.0]
    for step in islice(steps_of(trace, problem), steps[-1].number):
        history.append(-step.G[rows])
        is_free = (step.new > 0) & (step.new < step.cost)
        own = step.G[step.rows]
        biases.append(float(own[is_free][0] if is_free.any() else own.mean()))
    printed = [] if trace.biases is None else [np.append(0, trace.biases.values)[: len(biases)]]

    def last_step(row: int, number: int) -> int:
        return int(
            np.flatnonzero(np.append(True, (trace.pairs[: number - 1] == row).any(axis=1)))[-1]
        )

    for b in (*printed, *(-each for each in printed), np.array(biases)):
        E = np.array(history) + b[:, None]
        policies: list[list[Floats]] = [[] for _ in range(5)]
        for step in steps:
            now, columns = step.number - 1, np.searchsorted(rows, step.rows)
            last = np.array([last_step(row, step.number) for row in step.rows])
            fresh, kept = E[now, columns], E[last, columns]
            at_once = E[max(now - 200, 0) : now + 1, columns] @ [
                1,
                -1,
            ]  # as at the start of a sweep
            gaps = (
                E[0, columns] @ [1, -1],
                kept @ [1, -1],
                at_once,
                [fresh[0] - kept[1], fresh @ [1, -1]],
                [kept[0] - fresh[1], fresh @ [1, -1]],
            )
            for policy, gap in zip(policies, gaps, strict=True):
                policy.append(np.atleast_1d(gap))
        yield from policies
