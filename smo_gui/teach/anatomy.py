"""What a solution consists of, figure by figure."""

import numpy as np

from smo_gui.data.targets import Target
from smo_gui.data.words import Figure, number, without_dust
from smo_gui.language import tr
from smo_gui.svm.fit import Fit
from smo_gui.svm.solution import Solution

Figures = dict[str, Figure]


def figures_of(solution: Solution, fit: Fit | None) -> Figures:
    """About that one machine, or else about all together."""
    figures = _support(solution, fit)
    if fit is None:
        figures["machines"] = Figure(
            tr("Machines"),
            f"{len(solution.fits):,}",
            tr("One for each pair of classes. They vote"),
            True,
        )
    elif solution.plan.task.target is Target.CLASSES:
        figures |= _slack(fit) | _function(fit)
    else:
        figures |= _function(fit)
    figures |= _objective(solution if fit is None else Solution(solution.plan, (fit,)))
    unknown = ("outside", "gap") if solution.given else ()  # these need all the training points
    return {key: figure for key, figure in figures.items() if key not in unknown}


def _support(solution: Solution, fit: Fit | None) -> Figures:
    source, task = fit or solution, solution.plan.task
    count, at_bound = len(source.support), int(source.at_bound.sum())
    whole = Figure(tr("Support vectors"), f"{count:,}", tr("Points with α > 0. They alone shape f"))
    if (bound := task.notation.bound) == "∞":
        return {"support": whole}
    free, bounded = map(tr, task.meanings)
    return {
        "support": whole,
        "free": Figure("    " + tr("free"), f"{count - at_bound:,}", f"0 < α < {bound}. {free}"),
        "at C": Figure(
            "    " + tr("at {bound}", bound=bound), f"{at_bound:,}", f"α = {bound}. {bounded}"
        ),
    }


def _slack(fit: Fit) -> Figures:
    inside, wrong = int(fit.inside_margin.sum()), int(fit.misclassified.sum())
    return {
        "outside": Figure(
            tr("On or outside the margin"),
            f"{len(fit.problem) - inside - wrong:,}",
            tr("y·f ≥ 1, so no slack"),
            True,
        ),
        "inside": Figure(
            tr("Inside the margin"),
            f"{inside:,}",
            tr("On the right side, with slack between 0 and 1"),
        ),
        "wrong": Figure(tr("Misclassified"), f"{wrong:,}", tr("On the wrong side: slack above 1")),
    }


def _function(fit: Fit) -> Figures:
    machine, task, figures = fit.machine, fit.problem.task, {}
    w = machine.w * (not fit.is_flat) if machine.is_linear else np.zeros(0)
    w = np.array([without_dust(each, 10 * np.abs(w).max()) for each in w])
    if 0 < len(w) <= 2:
        shown = number(w[0]) if len(w) == 1 else f"({', '.join(map(number, w))})"
        figures["w"] = Figure("w", shown, tr("f(x) = w·x + b, in the data's own units"), True)
    figures["b"] = Figure(
        "b",
        number(without_dust(machine.b, 10 * fit.problem.terms.unit)),
        tr("The constant term of f"),
        not machine.is_linear,
    )
    if task.target is Target.QUANTITY:
        figures["epsilon"] = Figure("ε", number(fit.reading.margin), tr("The tube's half-width"))
    elif task.n_groups == 2 and not fit.has_failed:
        figures["C"] = Figure(
            tr("The same as C"), number(fit.reading.gain), tr("1/ρ: this C gives the same machine")
        )
    if machine.is_linear and task.target is Target.CLASSES:
        width = number(2 / float(np.hypot.reduce(w))) if w.any() else tr("none")
        figures["width"] = Figure(tr("Margin width"), width, tr("2/‖w‖, in the data's own units"))
    return figures


def _objective(solution: Solution) -> Figures:
    dual = Figure(tr("Dual objective"), number(solution.dual, 6), tr("What SMO maximises"), True)
    if not solution.plan.space.kernel.is_definite:
        return {"dual": dual}
    gap = solution.gap
    shown = f"{gap:.1%}" if gap > 0.001 else number(gap, 2) if gap > 1e-9 else "< 1e−9"
    tip = tr("(primal − dual) / primal: how far from the optimum this can be")
    return {"dual": dual, "gap": Figure(tr("Duality gap"), shown, tip)}
