"""Results in words, the same in the window, the reports and the figures."""

from smo_gui.svm.check import Verdict
from smo_gui.svm.fit import Fit, Status
from smo_gui.svm.problem import Problem
from smo_gui.svm.scores import Scores
from smo_gui.svm.tuning import TuningMap

SCALING_TITLES = {"none": "None", "standard": "Standard", "range": "Range"}
STATUS_TITLES = {
    Status.RUNNING: "Stopped",
    Status.CONVERGED: "Converged",
    Status.STALLED: "Stalled",
    Status.LIMIT: "Limit reached",
    Status.GIVEN: "Loaded model",
}


def number(value: float, digits: int = 4) -> str:
    """Never in the locale's style, and with a real minus sign."""
    value = float(f"{value:.{digits}g}") + 0.0
    text = f"{value:.{max(digits, 6)}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def one_line(text: str) -> str:
    """A user's text without line breaks or control characters, which XML cannot hold."""
    return "".join(c if c.isprintable() else " " for c in text[:500])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def parameters_of(problem: Problem) -> str:
    settings, kernel = problem.settings, problem.kernel
    values = {"sigma": f"σ = {number(problem.sigma)}", "degree": f"d = {kernel.degree}"}
    values["coef0"] = f"r = {number(kernel.coef0)}"
    parts = [f"{kernel.type.title} kernel", f"C = {number(settings.C)}"]
    parts += [values[parameter] for parameter in kernel.type.parameters]
    if settings.scale != "none":
        parts.append(f"{settings.scale} scaling")
    if (weight := settings.class_weight) != 1:
        parts.append(
            "balanced weights" if isinstance(weight, str) else f"+1 weighted {number(weight)}"
        )
    return ", ".join(parts)


def summary_of(fit: Fit, test: Scores | None) -> str:
    parts = [counted(len(fit.support), "support vector")]
    if fit.status is not Status.GIVEN:  # a loaded model lacks the rest of its training points
        parts.append(f"{int(fit.misclassified.sum()):,} of {len(fit.beta):,} wrong")
    if test:
        parts.append(f"test: {test.errors:,} of {len(test.y):,} wrong")
    return " · ".join(parts)


def caption_of(fit: Fit, test: Scores | None) -> str:
    parts = [parameters_of(fit.problem), summary_of(fit, test)]
    if fit.status is Status.RUNNING:
        parts.append(f"iteration {fit.counts.iterations:,}")
    elif fit.status is not Status.CONVERGED:
        parts.append(STATUS_TITLES[fit.status].lower())
    return " · ".join(parts)


def remark_on(fit: Fit) -> str:
    """What the status alone does not say."""
    solver, remarks = fit.problem.settings.solver, []
    if fit.handed_over:
        remarks.append("Platt's rule was crawling, so the fast solver took over from its alphas.")
    if fit.status is Status.STALLED and solver in ("simplified", "textbook"):
        remarks.append(f"The {solver} rule finds no more steps, short of the optimum.")
    elif fit.status is Status.STALLED:
        remarks.append(
            "Rounding hides further progress. Scale the features, or lower C, or raise "
            "the tolerance."
        )
    elif fit.status is Status.LIMIT:
        by_count = fit.counts.iterations == fit.problem.settings.max_iter
        remarks.append(
            f"The run used up its {'iterations' if by_count else 'budget of work'} short of "
            "the optimum."
        )
    elif fit.status is Status.CONVERGED and not fit.problem.kernel.is_definite:
        remarks.append(
            "This kernel is not positive semi-definite: the KKT conditions hold, but the "
            "optimum may be local."
        )
    if fit.status is Status.CONVERGED and fit.is_flat:
        remarks.append(
            "w = 0, so there is no boundary: with this kernel, none does better than giving "
            "every point the same class."
        )
    return " ".join(remarks)


def verdict_title(verdict: Verdict) -> str:
    if verdict.optimal:
        return (
            "Feasible and optimal"
            if verdict.given.problem.kernel.is_definite
            else "Feasible, and the KKT conditions hold"
        )
    return "Feasible, but not optimal" if verdict.feasible else "Not feasible"


def verdict_details(verdict: Verdict, most_points: int) -> list[str]:
    given, best = verdict.given, verdict.optimum.certificate.dual
    against = "the optimum" if given.problem.kernel.is_definite else "the fast solver's"
    lines = [
        f"Your dual is {number(given.certificate.dual, 7)}, "
        + (f"{verdict.share:.3%} of " if verdict.feasible else "against ")
        + f"{against}, {number(best, 7)}."
    ]
    if not verdict.sum_is_zero:
        lines.append(f"Σαy is {number(given.beta.sum())} and should be 0.")
    if count := len(verdict.violators):
        lines.append(f"{counted(count, 'point')} with a broken condition:")
        for row in verdict.violators[:most_points].tolist():
            lines.append(f"  row {row + 1}: {verdict.broken_condition(row)}")
        lines += [f"  and {count - most_points:,} more"] * (count > most_points)
    return lines


def best_of(tuning: TuningMap) -> str:
    C, sigma = tuning.setting(*tuning.best)
    setting = f"C = {number(C)}" + ("" if sigma is None else f", σ = {number(sigma)}")
    return f"Best: {setting}, with {tuning.accuracy[tuning.best]:.1%} right in {tuning.folds} folds"
