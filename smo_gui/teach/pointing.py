"""What to say of the place, or the point, that the mouse is over."""

import numpy as np

from smo_gui.data.dataset import Floats, class_numbers
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.data.words import number, percent, short_class_name
from smo_gui.language import mark, tr
from smo_gui.svm.fit import Fit
from smo_gui.svm.solution import Solution


def answer_at(x: Floats, solution: Solution, fit: Fit | None) -> str:
    """`fit` is the machine that is drawn alone, if one is."""
    if solution.has_failed:
        return ""
    parts = [f"f = {number(fit.machine.decision(x[None])[0], 3)}"] if fit else []
    model = solution.model
    if not fit or (model.sigmoids is not None and len(solution.fits) == 1):
        f = model.decisions(x[None])
        [scores] = model.class_scores(f)
        name = short_class_name(model.schema, winner := int(scores.argmax()))
        if model.sigmoids is None:
            parts.append(tr("{name}, with {votes} of the votes", name=name, votes=scores[winner]))
        else:
            parts.append(f"p({name}) = {percent(model.probabilities_at(f)[0, winner])}")
    return "   ".join(parts)


def facts_of_point(points: Points, row: int, solution: Solution, fit: Fit | None) -> list[str]:
    x, k = points.all.X[row], int(np.searchsorted(points.training_rows, row))
    if points.is_test[row]:
        return [tr("test point: {answer}", answer=answer_at(x, solution, fit))]
    if fit is None or k not in fit.problem.rows:
        uses = sum(k in each.problem.rows[each.support] for each in solution.fits)
        called = class_numbers(solution.scores.answers.y)[k]
        return [
            tr(
                "row {row}: called {name}",
                row=k + 1,
                name=short_class_name(points.all.schema, called),
            ),
            tr("machines with it as a support vector: {count}", count=uses),
        ]
    own, task = int(np.searchsorted(fit.problem.rows, k)), solution.plan.task
    weight = (
        mark("row {row}: α = {alpha} (at {bound})")
        if fit.at_bound[own]
        else mark("row {row}: α = {alpha}")
    )
    name, values = ("y·f", fit.margins) if task.target is Target.CLASSES else ("f", fit.decisions)
    slack = fit.slack[own] * (fit.slack[own] > fit.tolerance * fit.reading.gain)
    return [
        tr(weight, row=k + 1, alpha=number(fit.alpha[own]), bound=task.notation.bound),
        tr(
            "{name} = {value}, slack = {slack}",
            name=name,
            value=number(values[own]),
            slack=number(slack),
        ),
    ]
