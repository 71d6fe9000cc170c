"""Results in words, the same in the window, the reports and the figures."""

from typing import NamedTuple

import numpy as np

from smo_gui.data.words import class_name, number
from smo_gui.language import mark, tr, trn
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.assessment.tuning import Cell, TuningMap
from smo_gui.svm.assessment.validation import Validation
from smo_gui.svm.plan import Plan
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.svm.tasks.scores import Scores
from smo_gui.teach.check import Verdict

SYMBOLS = {"C": "C", "nu": "ν", "epsilon": "ε", "sigma": "σ"}
SCALING_TITLES = {
    "none": mark("None"),
    "standard": mark("Standard"),
    "trimmed": mark("Trimmed"),
    "range": mark("Range"),
}
_SCALED = {
    "standard": mark("standard scaling"),
    "trimmed": mark("trimmed scaling"),
    "range": mark("range scaling"),
}
STATUS_TITLES = {
    Status.RUNNING: mark("Stopped"),
    Status.CONVERGED: mark("Converged"),
    Status.STALLED: mark("Stalled"),
    Status.LIMIT: mark("Limit reached"),
    Status.NOT_SEPARABLE: mark("Not separable"),
    Status.NO_MARGIN: mark("No margin"),
    Status.ENDED: mark("End of your steps"),
    Status.GIVEN: mark("Loaded model"),
}


def _equations(values: dict[str, float]) -> list[str]:
    return [f"{SYMBOLS.get(name, name)} = {number(value)}" for name, value in values.items()]


def parameters_of(plan: Plan) -> str:
    settings, kernel = plan.settings, plan.space.kernel
    values = {name: getattr(settings, name) for name in plan.task.dials}
    values |= {"sigma": plan.space.sigma} if kernel.type.has_sigma else {}
    values |= {each.symbol: kernel.values[each.key] for each in kernel.type.parameters}
    parts = [tr("{name} kernel", name=tr(kernel.type.title)), *_equations(values)]
    if settings.scale != "none":
        parts.append(tr(_SCALED[settings.scale]))
    if isinstance(weight := settings.class_weight, str):
        parts.append(tr("balanced weights"))
    elif weight != 1:
        parts.append(tr("+1 weighted {ratio}", ratio=number(weight)))
    return ", ".join(parts)


def pair_title(plan: Plan, pair: tuple[int, int]) -> str:
    first, second = (class_name(plan.data.schema, number) for number in pair)
    return tr("{second} against {first}", first=first, second=second)


def summary_of(solution: Solution, test: Scores | None) -> str:
    if solution.has_failed:
        count = int(solution.rows_where("conflict").sum())
        return trn("{count:,} point in conflict", "{count:,} points in conflict", count) * bool(
            count
        )
    parts = [trn("{count:,} support vector", "{count:,} support vectors", len(solution.support))]
    if not solution.given:  # a loaded model lacks the rest of its training points
        parts.append(tr("training: {summary}", summary=solution.scores.summary))
    if test:
        parts.append(tr("test: {summary}", summary=test.summary))
    return " · ".join(parts)


def caption_of(solution: Solution, test: Scores | None) -> str:
    parts = [parameters_of(solution.plan), summary_of(solution, test)]
    if solution.status is Status.RUNNING:
        parts.append(tr("iteration {number:,}", number=solution.counts.iterations))
    elif solution.status is not Status.CONVERGED:
        parts.append(tr(STATUS_TITLES[solution.status]))
    return " · ".join(filter(None, parts))


class LeadingScores(NamedTuple):
    """The scores that a report leads with, and how to present them."""

    scores: Scores
    headline: str
    basis: str  # a sentence that says which rows they come from
    beats_baseline: bool | None = None  # None where that says nothing, as on the training rows

    @property
    def warning(self) -> str:
        if self.beats_baseline is not False:
            return ""
        if self.scores.data.schema.classes and len(self.scores.data.present_classes) == 1:
            return tr("These rows are all of one class, so the score says little.")
        return tr("This is not clearly better than the baseline.")


def leading_scores(
    solution: Solution, test: Scores | None, validation: Validation | None
) -> LeadingScores:
    """Return the scores on the test rows, or else the folds', or else the training rows'."""
    if test:
        unseen, basis = test, tr("On the test points.")
    elif validation:
        unseen = validation.pooled
        basis = tr("Cross-validated in {folds} folds.", folds=len(validation.parts))
    else:
        training = solution.scores
        is_named = training.training_headline != training.headline
        basis = "" if is_named else tr("On the training points.")
        return LeadingScores(training, training.training_headline, basis)
    # A loaded model has only its support vectors to take a baseline from.
    beats_baseline = unseen.beats_baseline(unseen if solution.given else solution.scores)
    is_weighted = solution.plan.settings.class_weight != 1
    has_recall = isinstance(unseen, ClassScores) and unseen.is_balanced_above_chance
    if is_weighted and has_recall and not beats_baseline:
        beats_baseline = None  # Class weights give up accuracy for recall on purpose.
    return LeadingScores(unseen, unseen.headline, basis, beats_baseline)


def one_class_warning(solution: Solution) -> str:
    """With what to try. Empty unless a finished model gives all its training points one class."""
    if solution.has_failed or solution.status in (Status.RUNNING, Status.GIVEN, Status.ENDED):
        return ""
    scores, settings = solution.scores, solution.plan.settings
    if not isinstance(scores, ClassScores) or scores.only_answer is None:
        return ""
    name = class_name(scores.data.schema, scores.only_answer)
    is_uneven = scores.baseline(scores) * len(solution.plan.classes) > 1.05
    if solution.status is not Status.CONVERGED:
        return tr("Every point is called {name}: the run must get further.", name=name)
    if settings.class_weight != "balanced" and (is_uneven or settings.class_weight != 1):
        return tr(
            "Every point is called {name}: try balanced class weights, or a larger C.", name=name
        )
    if solution.plan.space.kernel.type.is_linear:
        return tr("Every point is called {name}: try a larger C, or the RBF kernel.", name=name)
    return tr("Every point is called {name}: try a larger C, or a smaller σ.", name=name)


def failure_of(solution: Solution) -> str:
    """Why there is no machine."""
    fit = next(fit for fit in solution.fits if fit.has_failed)
    about = f"{pair_title(solution.plan, fit.problem.pair)}: " if len(solution.fits) > 1 else ""
    if fit.status is Status.NOT_SEPARABLE:
        return about + tr(
            "These classes are not separable with this kernel, by any margin that rounding would "
            "not hide. Lower C, or remove points that conflict."
        )
    return about + tr(fit.problem.task.advice_without_margin)


def remark_on(solution: Solution) -> str:
    """What the status alone does not say."""
    if solution.has_failed:
        return failure_of(solution)
    fit, solver, remarks = solution.worst, solution.plan.settings.solver, []
    if any(each.handed_over for each in solution.fits):
        remarks.append(
            tr("Platt's rule was crawling, so the fast solver took over from its alphas.")
        )
    if fit.status is Status.STALLED and solver in ("simplified", "textbook"):
        remarks.append(
            tr("The {rule} rule finds no more steps, short of the optimum.", rule=solver)
        )
    elif fit.status is Status.STALLED:
        remarks.append(
            tr(
                "Rounding hides further progress. Scale the features, or lower C, or raise the "
                "tolerance."
            )
        )
    elif fit.status is Status.LIMIT and fit.counts.iterations == fit.problem.settings.max_iter:
        remarks.append(tr("The run used up its iterations short of the optimum."))
    elif fit.status is Status.LIMIT:
        remarks.append(tr("The run used up its budget of work short of the optimum."))
    elif fit.status is Status.CONVERGED and not fit.problem.kernel.is_definite:
        remarks.append(
            tr(
                "This kernel is not positive semi-definite: the KKT conditions hold, but the "
                "optimum may be local."
            )
        )
    if fit.status is Status.CONVERGED and not len(solution.support):
        remarks.append(tr("The tube holds every point, so f is the constant b. Lower ε."))
    if fit.status is Status.CONVERGED and all(each.is_flat for each in solution.fits):
        remarks.append(
            tr(
                "w = 0, so there is no boundary: with this kernel, none does better than giving "
                "every point the same class."
            )
        )
    return " ".join(remarks)


def verdict_title(verdict: Verdict) -> str:
    if verdict.optimal and verdict.given.problem.kernel.is_definite:
        return tr("Feasible and optimal")
    if verdict.optimal:
        return tr("Feasible, and the KKT conditions hold")
    return tr("Feasible, but not optimal") if verdict.feasible else tr("Not feasible")


def verdict_details(verdict: Verdict, most_points: int) -> list[str]:
    given = verdict.given
    if not given.problem.kernel.is_definite:
        comparison = mark("Your dual is {yours}, against the fast solver's, {best}.")
    elif verdict.feasible:
        comparison = mark("Your dual is {yours}, {share:.3%} of the optimum, {best}.")
    else:
        comparison = mark("Your dual is {yours}, against the optimum, {best}.")
    yours, best = (number(fit.certificate.dual, 7) for fit in (given, verdict.optimum))
    lines = [tr(comparison, yours=yours, best=best, share=verdict.share)]
    if not verdict.sum_is_zero:
        lines.append(tr("Σαy is {total} and should be 0.", total=number(given.beta.sum())))
    if count := len(verdict.violators):
        lines.append(
            trn(
                "{count:,} point with a broken condition:",
                "{count:,} points with a broken condition:",
                count,
            )
        )
        for row in verdict.violators[:most_points].tolist():
            lines.append(
                "  "
                + tr(
                    "row {row}: {fault}",
                    row=given.problem.rows[row] + 1,
                    fault=verdict.broken_condition(row),
                )
            )
        if count > most_points:
            lines.append("  " + tr("and {count:,} more", count=count - most_points))
    return lines + ([] if verdict.optimal else _beside_the_optimum(verdict, most_points))


def _beside_the_optimum(verdict: Verdict, most_points: int) -> list[str]:
    problem, best = verdict.given.problem, verdict.optimum.alpha
    yours = verdict.given.beta * problem.y
    apart = np.abs(yours - best)
    rows = [
        k for k in np.argsort(-apart, kind="stable")[:most_points] if apart[k] > 1e-6 * best.max()
    ]
    line = mark("row {row}: {yours}, against {best}")
    values = (
        {"row": problem.rows[k] + 1, "yours": number(yours[k]), "best": number(best[k])}
        for k in rows
    )
    return [
        tr("Your α, where they are farthest from the optimum's:"),
        *("  " + tr(line, **each) for each in values),
    ] * bool(rows)


def setting_of(tuning: TuningMap, cell: Cell) -> str:
    return ", ".join(_equations(tuning.setting(*cell)))


def verdict_on_best(tuning: TuningMap) -> str:
    """Return what must be said of the best score."""
    unscored = trn(
        "{count:,} row with an extreme value was not scored.",
        "{count:,} rows with extreme values were not scored.",
        tuning.n_unscored,
    )
    return (
        f"{_selection_bias_note(tuning)} {unscored}"
        if tuning.n_unscored
        else _selection_bias_note(tuning)
    )


def _selection_bias_note(tuning: TuningMap) -> str:
    if tuning.held_out is None:
        return tr(
            "That flatters, since it is the best of many tries, and no rows were held out to "
            "check it."
        )
    score = tuning.held_out.measure(tuning.aim)
    return tr(
        "That flatters, since it is the best of many tries. The {count:,} held-out rows give "
        "{score}.",
        count=len(tuning.held_out),
        score=tuning.held_out.headline if score is None else tuning.measure.show(score),
    )


def best_of(tuning: TuningMap) -> str:
    return tr(
        "Best: {setting}, with {measure} {score} in {folds} folds.",
        setting=setting_of(tuning, tuning.best),
        measure=tr(tuning.measure.title),
        score=tuning.measure.show(tuning.scores[tuning.best]),
        folds=tuning.folds,
    )
