"""A student's steps, and the state that each of them was taken from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smo_gui.data.dataset import Floats, Indices
from smo_gui.smo.kernel_sums import kernel_row
from smo_gui.smo.native.vector_math import by_feature
from smo_gui.svm.problem import Problem
from smo_gui.teach.judgement import Printed

_ARITHMETIC = 2e-7  # their own rounding, as a share of each value. It covers single precision
_USUAL_THRESHOLD = 1e-5  # below which many solvers print no step


@dataclass(frozen=True, eq=False)
class Trace:
    pairs: Indices  # a line for each step, with rows from 0
    alphas: Printed  # likewise, after the step
    biases: Printed | None

    def __len__(self) -> int:
        return len(self.pairs)

    def turned(self) -> Trace:
        """With the other point of each pair as point 2."""
        alphas = Printed(self.alphas.values[:, ::-1], self.alphas.rounding[:, ::-1])
        return replace(self, pairs=self.pairs[:, ::-1], alphas=alphas)

    @cached_property
    def unlogged(self) -> float:
        """The largest step that may have gone unprinted: no larger than any that was printed."""
        last, least = dict[int, float](), np.inf
        for pair, values in zip(self.pairs.tolist(), self.alphas.values.tolist(), strict=True):
            change = max(
                abs(value - last.get(row, 0.0)) for row, value in zip(pair, values, strict=True)
            )
            least = min(least, change or np.inf)
            last.update(zip(pair, values, strict=True))
        usual = np.median(np.abs(np.nan_to_num(self.alphas.values)).max(axis=1))
        return float(
            min(least + 2 * self.alphas.rounding.min(), max(_USUAL_THRESHOLD, 1e-3 * usual))
        )


class Step(NamedTuple):
    """Pairs of numbers are for point 1 and point 2."""

    number: int  # from 1
    rows: Indices
    y: Floats
    cost: Floats
    old: Floats
    new: Floats  # theirs
    K: Floats  # 2 × 2
    errors: Floats  # E without b, before the step
    G: Floats  # y − Σ αyK at every point, after their step: the b that would make its E zero
    alphas: Floats  # of every point, likewise
    doubts: Doubts


class Doubts(NamedTuple):
    """How far each may be off: by the printed digits alone, and with unprinted steps too."""

    alpha: tuple[float, float]
    gap: tuple[float, float]  # E₁ − E₂
    b: tuple[float, float]


def steps_of(
    trace: Trace, problem: Problem, y: Floats | None = None, signed: bool = True
) -> Iterator[Step]:
    """As a solver with the labels `y` would see them. Unless `signed`, its f lacks their factor."""
    X, y = by_feature(problem.space.encoder.apply(problem.points)), problem.y if y is None else y
    cost, factors = problem.terms.high - problem.terms.low, y if signed else np.ones(len(y))
    alphas, G, doubt = np.zeros(len(y)), y.copy(), np.zeros(len(y))
    for number, (rows, new, rounding) in enumerate(
        zip(trace.pairs, *trace.alphas[:2], strict=True), 1
    ):
        K = np.array([kernel_row(problem.kernel, X, row) for row in rows.tolist()])
        old, errors, apart = alphas[rows], -G[rows], np.abs(K[0] - K[1])
        own = rounding + _ARITHMETIC * np.abs(np.nan_to_num(new))
        alpha, gap = float(doubt[rows].sum() + own.max()), float(apart @ doubt + _ARITHMETIC)
        alphas[rows], doubt[rows] = new, own
        G -= (factors[rows] * (new - old)) @ K
        size = np.abs(K).max(axis=0)
        b = float(size @ doubt + _ARITHMETIC)
        # Unprinted steps pile up as the run goes on, and have no common direction.
        drift = trace.unlogged * min((number - 1) / 2, 2 * number**0.5)
        doubts = Doubts(
            (alpha, alpha + 4 * drift),
            (gap, gap + drift * float(np.linalg.norm(apart))),
            (b, b + drift * float(np.linalg.norm(size))),
        )
        yield Step(
            number, rows, y[rows], cost[rows], old, new, K[:, rows], errors, G, alphas, doubts
        )
