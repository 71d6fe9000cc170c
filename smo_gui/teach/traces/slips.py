"""The textbook's pair step, with a switch for each way in which people get it wrong."""

from collections.abc import Callable
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from smo_gui.language import mark
from smo_gui.teach.traces.trace import Step

Ends = tuple[float, float]


def _ends(step: Step, differ: bool, a1: float, a2: float) -> Ends:
    c1, c2 = step.cost
    return (
        (max(0, a2 - a1), min(c2, c1 + a2 - a1))
        if differ
        else (max(0, a1 + a2 - c1), min(c2, a1 + a2))
    )


def right_ends(step: Step) -> Ends:
    return _ends(step, step.y[0] != step.y[1], *step.old)


class Recipe(NamedTuple):
    """The defaults are right."""

    eta: Callable[[np.ndarray], float] = lambda K: K[0, 0] + K[1, 1] - 2 * K[0, 1]
    factor: Callable[[np.ndarray], float] = lambda y: y[1]
    ends: Callable[[Step], Ends] = right_ends
    # The change in α₁, from the labels, and from α₂ before, unclipped and after.
    follow: Callable[..., float] = lambda y, old, _, new: y[0] * y[1] * (old - new)

    def fits(self, step: Step, is_strict: bool, gap: float | None = None) -> bool:
        """Whether it gives their alphas. `gap` is E₁ − E₂, if theirs is another."""
        level, eta = int(not is_strict), self.eta(step.K)
        doubt, (low, high), (a1, a2) = step.doubts.alpha[level], self.ends(step), step.old
        if abs(eta) <= 1e-9 * np.abs(step.K).max():  # no peak: any end will do, or no step
            peaks = [step.new[1]] * 2
        else:
            gap = step.errors[0] - step.errors[1] if gap is None else gap
            gaps = gap - step.doubts.gap[level], gap + step.doubts.gap[level]
            peaks = sorted(a2 + self.factor(step.y) * each / eta for each in gaps)
        least, most = (min(max(peak, low), high) for peak in peaks)
        if low > high and abs(step.new[1] - low) <= doubt:  # it depends on which they test last
            least = most = low
        moves = [self.follow(step.y, a2, peak, step.new[1]) for peak in peaks]
        return bool(
            least - doubt <= step.new[1] <= most + doubt
            and min(moves) - 2 * doubt <= step.new[0] - a1 <= max(moves) + 2 * doubt
        )


RIGHT = Recipe()


def _with_ends(ends: Callable[[Step, float, float, float], Ends]) -> Recipe:
    return Recipe(ends=lambda step: ends(step, step.old[0], step.old[1], step.cost[1]))


def _differ(step: Step) -> bool:
    return bool(step.y[0] != step.y[1])


def _with_one_case(differ: bool) -> Recipe:
    return _with_ends(lambda step, a1, a2, C: _ends(step, differ, a1, a2))


def _with_one_end(differ: bool, side: int, *factors: int) -> Recipe:
    """In one case, L or H is another sum of ±α₁, ±α₂ and ±C."""

    def ends(step: Step, a1: float, a2: float, C: float) -> Ends:
        found, end = list(right_ends(step)), float(np.dot(factors, (a1, a2, C)))
        if _differ(step) == differ:
            found[side] = (max(0, end), min(C, end))[side]
        return found[0], found[1]

    return _with_ends(ends)


# Each name has its sentence, and the recipes that go by it.
SLIPS: dict[str, tuple[str, list[Recipe]]] = {
    "no_y2": (
        mark("your α₂ is what you get without the factor y₂."),
        [Recipe(factor=lambda _: 1.0)],
    ),
    "y1_for_y2": (
        mark("your α₂ is what you get with the factor y₁ in place of y₂."),
        [Recipe(factor=lambda y: y[0])],
    ),
    "eta_sign": (
        mark(
            "your α₂ is what you get with the wrong sign for η, or for E₁ − E₂. With "
            "η = K₁₁ + K₂₂ − 2K₁₂, the change is added; with η = 2K₁₂ − K₁₁ − K₂₂, subtracted."
        ),
        [Recipe(eta=lambda K: -RIGHT.eta(K))],
    ),
    "eta_without_2": (
        mark("your α₂ is what you get without the 2 in η = K₁₁ + K₂₂ − 2K₁₂."),
        [Recipe(eta=lambda K: K[0, 0] + K[1, 1] - K[0, 1])],
    ),
    "eta_plus": (
        mark("your α₂ is what you get with the wrong sign for 2K₁₂ in η = K₁₁ + K₂₂ − 2K₁₂."),
        [Recipe(eta=lambda K: K[0, 0] + K[1, 1] + 2 * K[0, 1])],
    ),
    "no_clip": (
        mark("your α₂ is what you get with no clip to [L, H]."),
        [_with_ends(lambda *_: (-np.inf, np.inf))],
    ),
    "clip_to_box": (
        mark("your α₂ is what you get by clipping to [0, C], and not to [L, H]."),
        [_with_ends(lambda step, a1, a2, C: (0, C))],
    ),
    "bounds_swapped": (
        mark("your α₂ is what you get with L and H swapped, or with their two cases swapped."),
        [
            _with_ends(lambda step, a1, a2, C: _ends(step, not _differ(step), a1, a2)),
            _with_ends(lambda step, *_: (right_ends(step)[0],) * 2),
            _with_ends(lambda step, *_: (right_ends(step)[1],) * 2),
        ],
    ),
    "bounds_wrong": (
        mark("your α₂ is what you get with a wrong formula for L or H."),
        [
            _with_ends(lambda step, a1, a2, C: _ends(step, _differ(step), a2, a1)),
            *map(_with_one_case, (True, False)),
            _with_ends(lambda step, *_: (-np.inf, right_ends(step)[1])),
            _with_ends(lambda step, *_: (right_ends(step)[0], np.inf)),
            *starmap(_with_one_end, product((True, False), (0, 1), *[(1, 0, -1)] * 3)),
        ],
    ),
    "no_y1y2": (
        mark("your α₁ is what you get without the factor y₁y₂."),
        [Recipe(follow=lambda y, old, _, new: old - new)],
    ),
    "half_y1y2": (
        mark("your α₁ is what you get with only one of the factors y₁ and y₂."),
        [Recipe(follow=lambda y, old, _, new, k=k: y[k] * (old - new)) for k in (0, 1)],
    ),
    "alpha1_sign": (
        mark("your α₁ moved the wrong way: its change is y₁y₂(α₂ old − α₂ new)."),
        [Recipe(follow=lambda y, old, _, new: y[0] * y[1] * (new - old))],
    ),
    "alpha1_unclipped": (
        mark("your α₁ is what you get from α₂ before its clip."),
        [Recipe(follow=lambda y, old, peak, _: y[0] * y[1] * (old - peak))],
    ),
    "not_copied": (
        mark(
            "your α₁ did not move. That is what you get if the old α₂ was not copied, and so "
            "changed along with the new."
        ),
        [Recipe(follow=lambda *_: 0.0)],
    ),
}
