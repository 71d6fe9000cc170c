"""Redo each step of a trace from the student's own state, and stop at the first that differs."""

from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from smo_gui.data.dataset import Indices
from smo_gui.data.errors import InputError
from smo_gui.data.progress import Progress, no_progress
from smo_gui.data.words import number as spelled
from smo_gui.language import tr, trn
from smo_gui.smo.steppers.script import Script
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem, Space
from smo_gui.svm.run import Run
from smo_gui.teach.check import why_not_checkable
from smo_gui.teach.diagnosis import Hints
from smo_gui.teach.explanation import explain
from smo_gui.teach.judgement import Printed, judge
from smo_gui.teach.traces import thresholds
from smo_gui.teach.traces.causes import causes_of, other_worlds
from smo_gui.teach.traces.slips import RIGHT
from smo_gui.teach.traces.trace import Step, Trace, steps_of

_MOST_SUSPECTS = 3  # steps that unprinted ones could excuse, but that are looked into all the same
_LISTED_ROWS = 12


@dataclass(frozen=True, eq=False)
class Review:
    trace: Trace
    problem: Problem
    wrong_step: int | None  # from 1
    hints: Hints
    sign: float = 1.0  # with which their f has b
    is_about_b: bool = False
    optimal: bool = False
    violators: Indices = field(default_factory=lambda: np.empty(0, np.intp))

    @property
    def never_taken(self) -> Indices:
        return np.setdiff1d(self.violators, self.trace.pairs)

    @property
    def title(self) -> str:
        if self.wrong_step:
            return tr("Step {number:,} is the first that is wrong", number=self.wrong_step)
        count = len(self.trace)
        if self.optimal:
            return trn(
                "The {count:,} step is right, and ends at the optimum",
                "All {count:,} steps are right, and end at the optimum",
                count,
            )
        return trn(
            "The {count:,} step is right, but the run stopped early",
            "All {count:,} steps are right, but the run stopped early",
            count,
        )

    @property
    def explanation(self) -> list[str]:
        either = [tr("Each of these gives your numbers, and the trace cannot tell them apart.")]
        return [*either * (len(self.hints) > 1 and not self.is_about_b), *self.hints.values()]

    @property
    def step_in_question(self) -> dict[str, tuple[float, float]]:
        """Their values beside the right ones."""
        if not self.wrong_step:
            return {}
        script = self.script.until(self.wrong_step)
        problem = replace(
            self.problem.with_settings(max_iter=None),
            space=Space.of(self.problem.space.data, self.problem.settings, centres=False),
        )
        step = explain(Run(problem, script=script).finish())
        assert step is not None
        right = {
            "α₁": step.first.new_alpha,
            "α₂": step.second.new_alpha,
            "b": self.sign * step.new_b,
        }
        return {
            name: (value, right[name]) for name, value in self.values_at(self.wrong_step).items()
        }

    def values_at(self, number: int) -> dict[str, float]:
        """As they printed them."""
        values = dict(zip(("α₁", "α₂"), self.trace.alphas.values[number - 1].tolist(), strict=True))
        return values | (
            {"b": float(self.trace.biases.values[number - 1])} if self.trace.biases else {}
        )

    @property
    def script(self) -> Script:
        """Up to their first value that cannot be drawn, for which 0 stands in."""
        trace, biases = self.trace, self.trace.biases
        values = np.column_stack(
            [trace.alphas.values, *([] if biases is None else [biases.values])]
        )
        is_drawable = np.abs(values) < 1e100
        count = int(np.append(is_drawable.all(axis=1), False).argmin()) + 1
        values = np.where(is_drawable, values, 0)[:count]
        betas = values[:, :2] * self.problem.y[trace.pairs[:count]]
        return Script(
            trace.pairs[:count],
            betas,
            None if biases is None else self.sign * values[:, 2],
        )


def review(problem: Problem, trace: Trace, progress: Progress = no_progress) -> Review:
    if reason := why_not_checkable(problem.settings):
        raise InputError(reason)
    with np.errstate(all="ignore"):  # their numbers may be anything
        found = _first_fault(problem, trace, progress)
        if found.wrong_step and not found.hints:
            return replace(found, hints=_without_a_cause(found))
    return found if found.wrong_step else _judge_the_end(found, progress)


def _is_skipped(step: Step) -> bool:
    """Many solvers print a pair, though they found its step too small to take."""
    is_still = (np.abs(step.new - step.old) <= step.doubts.alpha[0]).all()
    slack = 1e-5 + 2e-3 * step.old.max()
    return bool(is_still) and RIGHT.fits(
        step._replace(doubts=step.doubts._replace(alpha=(slack, slack + step.doubts.alpha[1]))),
        False,
    )


def _first_fault(problem: Problem, trace: Trace, progress: Progress) -> Review:
    """After a wrong b, a later wrong α is told too: its slip may be the cause of both."""
    found = _first_wrong_alpha(problem, trace, progress)
    if not trace.biases:
        return found
    until = found.wrong_step or len(trace) + 1
    faults = {sign: _first_wrong_b(problem, trace, sign, until, progress) for sign in (1.0, -1.0)}
    sign = max(faults, key=lambda sign: faults[sign][0])
    number, hints = faults[sign]
    if number == until:
        return replace(found, sign=sign)
    return replace(found, wrong_step=number, hints=hints | found.hints, sign=sign, is_about_b=True)


def _first_wrong_alpha(problem: Problem, trace: Trace, progress: Progress) -> Review:
    suspects = 0
    for step in steps_of(trace, problem):
        progress(step.number / len(trace))
        if RIGHT.fits(step, True) or _is_skipped(step):
            continue
        is_sure, suspects = not RIGHT.fits(step, False), suspects + 1
        if not is_sure and suspects > _MOST_SUSPECTS:
            continue
        if (causes := causes_of(trace, problem, step.number, progress, is_sure)) or is_sure:
            hints = {cause.name: _at(step.number, cause.sentence) for cause in causes}
            return Review(
                trace.turned() if causes and causes[0].is_turned else trace,
                problem,
                step.number,
                hints,
            )
    return Review(trace, problem, None, {})


def _first_wrong_b(
    problem: Problem, trace: Trace, sign: float, until: int, progress: Progress
) -> tuple[int, Hints]:
    """The step, which is `until` if there is none before.

    A valid b may be a slip's by chance, so it is blamed only once something is surely wrong.
    """
    judge, suspects = thresholds.BiasJudge(trace, problem, sign), 0
    first: tuple[int, Hints] | None = None
    for step in islice(steps_of(trace, problem), until - 1):
        progress(step.number / len(trace))
        if judge.follows_the_pair(step):
            continue
        is_sure, suspects = not judge.is_valid(step), suspects + 1
        if not first and (is_sure or suspects <= _MOST_SUSPECTS):
            causes = _causes_of_b(judge, trace, problem, step, is_sure)
            if causes or is_sure:
                first = step.number, {name: _at(step.number, each) for name, each in causes.items()}
        if first and is_sure:
            return first
    return first if first and until <= len(trace) else (until, {})


def _causes_of_b(
    judge: thresholds.BiasJudge, trace: Trace, problem: Problem, step: Step, is_sure: bool
) -> Hints:
    """Those that give this b, and nearly all of the next ones too."""
    span = (step.number - 1, step.number + 20)
    slips = [judge.slips(each) for each in islice(steps_of(trace, problem), *span)]
    counts = {name: sum(name in each for each in slips) for name in slips[0]}
    least = max(0.8 * len(slips), *counts.values(), 0 if is_sure else 5)
    if names := [name for name, count in counts.items() if count >= least]:
        return {name: tr(thresholds.SENTENCES[name]) for name in names}
    for name, sentence, steps in other_worlds(trace, problem) if is_sure else ():
        if all(
            RIGHT.fits(each, False) and judge.follows_the_pair(each)
            for each in islice(steps, span[1])
        ):
            return {name: sentence}
    return {}


def _at(number: int, sentence: str) -> str:
    return tr("Step {number:,}: {sentence}", number=number, sentence=sentence)


def _without_a_cause(found: Review) -> Hints:
    """Facts alone."""
    trace, number = found.trace, found.wrong_step or 1
    for shift in (1, -1):
        rows = trace.pairs + shift
        if rows.min() >= 0 and rows.max() < len(found.problem):
            steps = islice(steps_of(replace(trace, pairs=rows), found.problem), number + 20)
            if not found.is_about_b and all(RIGHT.fits(step, False) for step in steps):
                advice = tr(
                    "These steps are right if your rows count from {first}.", first=int(shift < 0)
                )
                return {"row_numbering": advice}
    if found.is_about_b and trace.biases:
        sentence = tr(
            "your b, {value}, is not what any usual rule gives.",
            value=spelled(trace.biases.values[number - 1], 6),
        )
    else:
        sentence = tr(
            "your alphas differ from the right ones, and no single slip that is known here gives "
            "them. "
            "Compare the formulas, and check that the data, the kernel and C are the same as yours."
        )
    return {"unknown": _at(number, sentence)}


def _judge_the_end(found: Review, progress: Progress) -> Review:
    trace, problem = found.trace, found.problem
    alphas, rounding = np.zeros((2, len(problem)))
    alphas[trace.pairs.ravel()] = trace.alphas.values.ravel()  # the last of each row stays
    rounding[trace.pairs.ravel()] = trace.alphas.rounding.ravel() + 4 * trace.unlogged
    verdict = judge(problem, Printed(alphas, rounding), progress)
    given = Fit.given(problem, alphas * problem.y, progress)
    if verdict.optimal or given.certificate.violation <= verdict.tolerance:
        return replace(found, optimal=True)
    found = replace(found, violators=np.flatnonzero(given.violators))
    sentences = [
        trn(
            "{count:,} point still breaks its KKT condition.",
            "{count:,} points still break their KKT conditions.",
            len(found.violators),
        )
    ]
    if len(rows := problem.rows[found.never_taken] + 1):
        listed = ", ".join(map(str, rows[:_LISTED_ROWS])) + ", …" * (len(rows) > _LISTED_ROWS)
        sentences.append(
            tr("Of those, the run never took these rows, counted from 1: {rows}.", rows=listed)
        )
    else:
        sentences.append(tr("Each of them was in some step, but not often enough."))
    return replace(found, hints={"stopped_early": " ".join(sentences)})
