"""Being the solver: from two clicked rows to a pair, and what Platt would have gained instead."""

from itertools import product

from smo_gui.data.errors import InputError
from smo_gui.language import tr
from smo_gui.svm.fit import Fit
from smo_gui.svm.run import Run
from smo_gui.teach.explanation import PairStep, explain, state_before


def variables_for(fit: Fit, rows: list[int]) -> tuple[int, int]:
    """Of regression's two for each row, those that have most to gain."""
    problem, terms = fit.problem, fit.problem.terms
    if not set(rows) <= set(problem.rows.tolist()):
        raise InputError(tr("Both points must be training points of this machine."))
    own = [range(int(problem.rows.searchsorted(row)), len(fit.beta), len(problem)) for row in rows]
    pairs = [(i, j) for i, j in product(*own) if terms.group[i] == terms.group[j]]
    if not pairs:
        raise InputError(tr("With ν, both points of a pair must be of one class."))

    def slope(pair: tuple[int, int]) -> float:
        rising, falling = sorted(pair, key=lambda k: -fit.grad[k])
        has_room = fit.beta[rising] < terms.high[rising] and fit.beta[falling] > terms.low[falling]
        return float(fit.grad[rising] - fit.grad[falling]) * bool(has_room)

    return max(pairs, key=slope)


def platts_step(fit: Fit) -> PairStep | None:
    """From the state before the step that led to `fit`, at the start of a sweep."""
    problem = fit.problem.with_settings(solver="platt", max_iter=None)
    run = Run(problem, problem.start_from(state_before(fit).beta), polish=False)
    while run.is_running and not run.counts.steps:
        run.advance(until_step=1)
    return explain(run.fit())
