"""Each report, for programs and for people."""

import json
from typing import Any, NamedTuple

import numpy as np

from smo_gui.formats import wording
from smo_gui.formats.wording import counted
from smo_gui.svm.check import Verdict
from smo_gui.svm.fit import Fit
from smo_gui.svm.scores import Scores
from smo_gui.svm.tuning import TuningMap


class Report(NamedTuple):
    facts: dict[str, Any]
    lines: list[str]


def show(report: Report, notes: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.facts | {"notes": notes}))
    else:
        print(*notes, "", *report.lines, sep="\n")


def _errors(scores: Scores) -> str:
    return f"{scores.errors:,} of {len(scores.y):,} (accuracy {100 * scores.accuracy:.6g}%)"


def training(fit: Fit, test: Scores | None) -> Report:
    problem, machine, bounds = fit.problem, fit.machine, fit.certificate
    definite, train = problem.kernel.is_definite, Scores(problem.data.y, fit.decisions)
    schema, at_bound = problem.data.schema, int(fit.at_bound.sum())
    facts = {
        "status": fit.status.value,
        "n_points": len(problem.data),
        "n_features": len(schema.features),
        "n_support": len(fit.support),
        "dual": bounds.dual,
        "primal": bounds.primal if definite else None,
        "gap": bounds.gap if definite else None,
        "b": machine.b,
        "train_errors": train.errors,
        "kernel": problem.kernel.name,
        "C": problem.settings.C,
        "sigma": problem.sigma if problem.kernel.type.has_sigma else None,
        "solver": problem.settings.solver,
        "iterations": fit.counts.iterations,
        "handed_over": fit.handed_over,
        "features": schema.features,
        "positive": schema.positive.text,
        "negative": schema.negative.text,
    }
    rows = {
        "Model": wording.parameters_of(problem),
        "Support vectors": (
            f"{len(fit.support):,} ({len(fit.support) - at_bound:,} free, {at_bound:,} at C)"
        ),
        "Dual": f"{bounds.dual:.8g}",
    }
    if definite:
        rows["Primal"] = f"{bounds.primal:.8g} (relative gap {bounds.gap:.2g})"
    if machine.is_linear:
        facts["w"] = machine.w.tolist()
        rows["w"] = ", ".join(f"{value:.6g}" for value in machine.w)
    rows |= {"b": f"{machine.b:.6g}", "Training errors": _errors(train)}
    if test:
        facts |= {"n_test": len(test.y), "test_errors": test.errors, "test_auc": test.auc}
        rows["Test errors"] = _errors(test)
    iterations = counted(fit.counts.iterations, "outer iteration")
    title = f"{wording.STATUS_TITLES[fit.status]} after {iterations} of {problem.settings.solver}."
    lines = [f"{title} {wording.remark_on(fit)}".strip()]
    return Report(facts, lines + [f"  {name:<16} {value}" for name, value in rows.items()])


def checking(verdict: Verdict) -> Report:
    facts = {
        "optimal": verdict.optimal,
        "feasible": verdict.feasible,
        "dual": verdict.given.certificate.dual,
        "optimal_dual": verdict.optimum.certificate.dual,
        "violators": (verdict.violators + 1).tolist(),
        "hints": list(verdict.hints.values()),
        "causes": list(verdict.hints),
    }
    hints = [f"Likely cause: {hint}" for hint in verdict.hints.values()]
    title = f"{wording.verdict_title(verdict)}."
    return Report(facts, [title, *wording.verdict_details(verdict, 12), *hints])


def tuning(result: TuningMap) -> Report:
    C, sigma = result.setting(*result.best)
    grid = [
        dict(zip(("C", "sigma"), result.setting(*cell), strict=True), accuracy=float(accuracy))
        for cell, accuracy in np.ndenumerate(result.accuracy)
    ]
    facts = {"C": C, "sigma": sigma, "accuracy": float(result.accuracy[result.best])}
    header = "Accuracy in %; σ down, C across.\n" + " " * 9 + "".join(f"{c:>8g}" for c in result.Cs)
    rows = [
        f"{'' if sigma is None else format(result.setting(row, 0)[1], '.3g'):>9}"
        + "".join(f"{100 * value:8.1f}" for value in result.accuracy[row])
        for row in reversed(range(len(result.accuracy)))
    ]
    lines = [header, *rows, "", f"{wording.best_of(result)}."]
    return Report(facts | {"folds": result.folds, "grid": grid}, lines)
