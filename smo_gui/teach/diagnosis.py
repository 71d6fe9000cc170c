"""What can be said of alphas that are not optimal. A mistake is named when undoing it works."""

import math
from collections.abc import Iterator

import numpy as np

from smo_gui.data.progress import Progress
from smo_gui.language import mark, tr
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import C_RANGE, SIGMA_RANGE
from smo_gui.teach.judgement import Judgement, Printed, judge

NO_STEP_CAUSES = mark(
    "A solver that takes no step at all may have any of these: labels 0 and 1; the two cases of L "
    "and H swapped; the wrong sign for η, or in the test of it; or an old α that was not copied."
)
HINTS = {
    "all_zero": mark("Every α is 0, so no step was taken."),
    "signed": mark("The signs follow the labels: these look like αᵢyᵢ (dual_coef), not α."),
    "few_digits": mark("These may be right, but they have too few digits to tell. Print more."),
    "other_C": mark("These alphas are optimal for another C: {C:.6g}."),
    "two_sigma_squared": mark(
        "These alphas are optimal for the 2σ² convention, as in exp(−‖x − z‖² / 2σ²). Here the "
        "kernel has no 2: use σ = {sigma:.6g}."
    ),
    "half_sigma_squared": mark(
        "These alphas are optimal for σ = {sigma:.6g}: the factor of the 2σ² convention seems to "
        "be applied once too often."
    ),
    "sigma_as_gamma": mark(
        "These alphas are optimal for σ = {sigma:.6g}: σ and γ = 1/σ² seem to be mixed up."
    ),
    "default_gamma": mark(
        "These alphas are optimal for σ = {sigma:.6g}, which is what the default gamma of "
        "scikit-learn or LIBSVM gives."
    ),
    "unscaled": mark(
        "These alphas are optimal for the unscaled features: set the scaling to none."
    ),
    "linear": mark("These alphas are optimal for the linear kernel."),
    "other_problem": mark(
        "These alphas are worse than all zeros, which no run of SMO on this problem gives. Check "
        "the kernel, σ, the scaling and the order of the rows."
    ),
    "outside_box": mark("Some α lie outside the box [0, C]. Check L, H and the clipping of α₂."),
    "nonzero_sum": mark(
        "Σαy ≠ 0. Check that α₁ moves by y₁y₂(α₂ old − α₂ new), after α₂ is clipped."
    ),
    "stopped_early": mark(
        "The alphas are feasible, but short of the optimum. They alone cannot tell whether the run "
        "gave up early or took wrong steps: a trace can."
    ),
    "opposite_b": mark(
        "b has the opposite sign. Here f = Σ αyK + b; Platt's paper and LIBSVM's rho subtract it."
    ),
    "wrong_b": mark(
        "The alphas are optimal, but b should be about {b:.6g}. Check the update of b."
    ),
}
Hints = dict[str, str]  # by their names in HINTS


def _hint(name: str, **numbers: float) -> Hints:
    return {name: tr(HINTS[name], **numbers)}


def diagnose(
    problem: Problem, alphas: Printed, bias: Printed | None, found: Judgement, progress: Progress
) -> Hints:
    if not alphas.values.any():
        return {"all_zero": tr(HINTS["all_zero"]) + " " + tr(NO_STEP_CAUSES)}
    signs = (np.sign(alphas.values) * problem.y)[np.abs(alphas.values) > alphas.doubt()]
    if len(found.outside_box) and alphas.values.min() < 0 and abs(signs.sum()) == len(signs):
        unsigned = alphas._replace(values=np.abs(alphas.values))
        return _hint("signed") | diagnose(
            problem, unsigned, bias, judge(problem, unsigned, progress), progress
        )
    if found.optimal:
        return _about_bias(found, bias)
    for hint, other in _other_problems(problem, alphas, found):
        if (there := judge(other, alphas, progress)).optimal:
            return hint | _about_bias(there, bias)
    is_coarse = alphas.values.any() and (alphas.rounding > alphas.doubt()).any()
    if is_coarse and judge(problem, alphas._replace(most_rounding=1.0), progress).optimal:
        return _hint("few_digits")
    if found.feasible:
        cause = "other_problem" if found.fit.certificate.dual < 0 else "stopped_early"
        return _hint(cause) | _about_bias(found, bias)
    broken = {"outside_box": len(found.outside_box), "nonzero_sum": not found.sum_is_zero}
    return {name: tr(HINTS[name]) for name, applies in broken.items() if applies}


def _other_problems(
    problem: Problem, alphas: Printed, found: Judgement
) -> Iterator[tuple[Hints, Problem]]:
    """Problems that people solve by mistake."""
    settings = problem.settings
    C = problem.terms.size * float((alphas.values / found.fit.cost).max())
    if found.sum_is_zero and C_RANGE[0] <= C <= C_RANGE[1] and not math.isclose(C, settings.C):
        yield _hint("other_C", C=C), problem.with_settings(C=C)
    if found.feasible and settings.scale != "none":
        yield _hint("unscaled"), problem.in_space(scale="none")
    if not found.feasible or not problem.kernel.type.has_sigma:
        return
    for name, width in other_widths(problem):
        yield _hint(name, sigma=width), problem.in_space(sigma=width)
    yield _hint("linear"), problem.in_space(kernel="linear")


def other_widths(problem: Problem) -> list[tuple[str, float]]:
    """The σ that other conventions amount to."""
    sigma, X = problem.space.sigma, problem.space.encoder.coded(problem.points)
    widths = [
        ("two_sigma_squared", sigma * 2**0.5),
        ("half_sigma_squared", sigma / 2**0.5),
        *(("sigma_as_gamma", sigma**power) for power in (-0.5, 0.5, -1, -2)),
        *(("default_gamma", math.sqrt(X.shape[1] * variance)) for variance in (X.var(), 1)),
    ]
    return [each for each in widths if SIGMA_RANGE[0] <= each[1] <= SIGMA_RANGE[1]]


def _about_bias(found: Judgement, bias: Printed | None) -> Hints:
    if bias is None:
        return {}
    b, doubt, best = float(bias.values[0]), float(bias.doubt()[0]), found.fit.machine.b
    if found.allows_bias(b, doubt):
        return {}
    if found.allows_bias(-b, doubt) or (abs(b + best) < 0.1 * abs(best) and abs(best) > 0.1):
        return _hint("opposite_b")
    return _hint("wrong_b", b=best) if found.optimal else {}
