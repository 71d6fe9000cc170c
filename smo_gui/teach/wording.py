"""Results in words, the same in the window, the reports and the figures."""

from smo_gui.data.dataset import Schema
from smo_gui.data.words import class_name, number, percent
from smo_gui.language import mark, tr, trn
from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.fit import Fit
from smo_gui.svm.problem import Problem
from smo_gui.svm.tasks.scores import Performance, Scores
from smo_gui.svm.tuning import TuningMap
from smo_gui.teach.check import Verdict

SCALING_TITLES = {"none": mark("None"), "standard": mark("Standard"), "range": mark("Range")}
_SCALED = {"standard": mark("standard scaling"), "range": mark("range scaling")}
STATUS_TITLES = {
    Status.RUNNING: mark("Stopped"),
    Status.CONVERGED: mark("Converged"),
    Status.STALLED: mark("Stalled"),
    Status.LIMIT: mark("Limit reached"),
    Status.GIVEN: mark("Loaded model"),
}


def parameters_of(problem: Problem) -> str:
    settings, kernel = problem.settings, problem.kernel
    parts = [tr("{name} kernel", name=tr(kernel.type.title)), f"C = {number(settings.C)}"]
    parts += [f"σ = {number(problem.sigma)}"] * kernel.type.has_sigma
    parts += [
        f"{each.symbol} = {number(kernel.values[each.key])}" for each in kernel.type.parameters
    ]
    if settings.scale != "none":
        parts.append(tr(_SCALED[settings.scale]))
    if isinstance(weight := settings.class_weight, str):
        parts.append(tr("balanced weights"))
    elif weight != 1:
        parts.append(tr("+1 weighted {ratio}", ratio=number(weight)))
    return ", ".join(parts)


def summary_of(fit: Fit, test: Scores | None) -> str:
    parts = [trn("{count:,} support vector", "{count:,} support vectors", len(fit.support))]
    if fit.status is not Status.GIVEN:  # a loaded model lacks the rest of its training points
        parts.append(
            tr("{errors:,} of {count:,} wrong", errors=fit.scores.errors, count=len(fit.beta))
        )
    if test:
        parts.append(
            tr("test: {errors:,} of {count:,} wrong", errors=test.errors, count=len(test.y))
        )
    return " · ".join(parts)


def caption_of(fit: Fit, test: Scores | None) -> str:
    parts = [parameters_of(fit.problem), summary_of(fit, test)]
    if fit.status is Status.RUNNING:
        parts.append(tr("iteration {number:,}", number=fit.counts.iterations))
    elif fit.status is not Status.CONVERGED:
        parts.append(tr(STATUS_TITLES[fit.status]))
    return " · ".join(parts)


def headline_of(performance: Performance) -> str:
    share = percent(performance.leading.accuracy)
    if performance.test:
        return tr("{share} right on the test points", share=share)
    return tr("{share} right on the training points", share=share)


def baseline_of(performance: Performance, schema: Schema) -> str:
    return tr(
        "Always answering {name} gets {share}.",
        name=class_name(schema, performance.commonest),
        share=percent(performance.baseline),
    )


def one_class_warning(fit: Fit) -> str:
    """With what to try. Empty unless a finished model gives all its training points one class."""
    answer = Performance(fit.scores, None).only_answer
    if answer is None or fit.status in (Status.RUNNING, Status.GIVEN):
        return ""
    data, settings = fit.problem.data, fit.problem.settings
    name, is_uneven = class_name(data.schema, answer), abs(data.y.mean()) > 0.05
    if fit.status is not Status.CONVERGED:
        return tr("Every point is called {name}: the run must get further.", name=name)
    if settings.class_weight != "balanced" and (is_uneven or settings.class_weight != 1):
        return tr(
            "Every point is called {name}: try balanced class weights, or a larger C.", name=name
        )
    if fit.machine.is_linear:
        return tr("Every point is called {name}: try a larger C, or the RBF kernel.", name=name)
    return tr("Every point is called {name}: try a larger C, or a smaller σ.", name=name)


def remark_on(fit: Fit) -> str:
    """What the status alone does not say."""
    solver, remarks = fit.problem.settings.solver, []
    if fit.handed_over:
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
    if fit.status is Status.CONVERGED and fit.is_flat:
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
                "  " + tr("row {row}: {fault}", row=row + 1, fault=verdict.broken_condition(row))
            )
        if count > most_points:
            lines.append("  " + tr("and {count:,} more", count=count - most_points))
    return lines


def setting_of(tuning: TuningMap, cell: tuple[int, int]) -> str:
    C, sigma = tuning.setting(*cell)
    return f"C = {number(C)}" + ("" if sigma is None else f", σ = {number(sigma)}")


def best_of(tuning: TuningMap) -> str:
    return tr(
        "Best: {setting}, with {share} right in {folds} folds.",
        setting=setting_of(tuning, tuning.best),
        share=percent(tuning.accuracy[tuning.best]),
        folds=tuning.folds,
    )
