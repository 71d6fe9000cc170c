"""Each report, for programs and for people."""

import json
from typing import Any, NamedTuple

import numpy as np

from smo_gui.data.words import class_name, percent
from smo_gui.formats.tables.account import Account
from smo_gui.language import tr, trn
from smo_gui.svm.fit import Fit
from smo_gui.svm.tasks.scores import Performance, Scores
from smo_gui.svm.tuning import TuningMap
from smo_gui.teach import wording
from smo_gui.teach.check import Verdict


class Report(NamedTuple):
    facts: dict[str, Any]
    lines: list[str]


def show(report: Report, account: Account, notes: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.facts | _reading(account) | {"notes": notes}))
    else:
        print(*report.lines, "", *notes, sep="\n")


def _reading(account: Account) -> dict[str, Any]:
    """What became of each line of the training file."""
    skipped = [
        {"cause": each.cause, "column": each.column, "lines": each.lines.tolist()}
        for each in account.skipped
    ]
    return {"lines": account.line_counts, "skipped": skipped}


def _table(rows: dict[str, str]) -> list[str]:
    width = max(16, *map(len, rows))
    return [f"  {name:<{width}} {value}" for name, value in rows.items()]


def _errors(scores: Scores) -> str:
    return tr(
        "{errors:,} of {count:,} (accuracy {share:.6g}%)",
        errors=scores.errors,
        count=len(scores.y),
        share=100 * scores.accuracy,
    )


def _performance(fit: Fit, test: Scores | None) -> Report:
    performance, schema = Performance(fit.scores, test), fit.problem.data.schema
    leading, names = performance.leading, (schema.positive, schema.negative)
    # In sorted order, as other tools give them. Scores have +1 first.
    order = sorted((0, 1), key=lambda k: names[k].value)
    facts = {
        "target": schema.label,
        "positive": schema.positive.text,
        "negative": schema.negative.text,
        "classes": [names[k].text for k in order],
        "confusion": leading.confusion[np.ix_(order, order)].tolist(),
        "recall": [leading.recalls[k] for k in order],
        "baseline": performance.baseline,
        "train_errors": fit.scores.errors,
    }
    rows = {}
    for k, (sign, recall) in enumerate(zip((1, -1), leading.recalls, strict=True)):
        if recall is not None:
            rows[tr("Recall of {name}", name=class_name(schema, sign))] = tr(
                "{share} ({found:,} of {count:,})",
                share=percent(recall),
                found=leading.confusion[k, k],
                count=leading.confusion[k].sum(),
            )
    rows[tr("Training errors")] = _errors(fit.scores)
    if test:
        facts |= {"n_test": len(test.y), "test_errors": test.errors, "test_auc": test.auc}
        rows[tr("Test errors")] = _errors(test)
    lead = f"{wording.headline_of(performance)}. {wording.baseline_of(performance, schema)}"
    return Report(facts, [*filter(None, (lead, wording.one_class_warning(fit))), *_table(rows)])


def _solution(fit: Fit) -> Report:
    problem, machine, bounds = fit.problem, fit.machine, fit.certificate
    definite, at_bound = problem.kernel.is_definite, int(fit.at_bound.sum())
    facts = {
        "status": fit.status.value,
        "n_points": len(problem.data),
        "n_features": len(problem.data.schema.features),
        "n_support": len(fit.support),
        "dual": bounds.dual,
        "primal": bounds.primal if definite else None,
        "gap": bounds.gap if definite else None,
        "b": machine.b,
        "kernel": problem.kernel.name,
        "C": problem.settings.C,
        "sigma": problem.sigma if problem.kernel.type.has_sigma else None,
        **problem.kernel.values,
        "scale": problem.settings.scale,
        "solver": problem.settings.solver,
        "iterations": fit.counts.iterations,
        "handed_over": fit.handed_over,
        "features": problem.data.schema.features,
    }
    rows = {
        tr("Model"): wording.parameters_of(problem),
        tr("Support vectors"): tr(
            "{count:,} ({free:,} free, {bound:,} at C)",
            count=len(fit.support),
            free=len(fit.support) - at_bound,
            bound=at_bound,
        ),
        tr("Dual"): f"{bounds.dual:.8g}",
    }
    if definite:
        rows[tr("Primal")] = tr(
            "{primal:.8g} (relative gap {gap:.2g})", primal=bounds.primal, gap=bounds.gap
        )
    if machine.is_linear:
        facts["w"] = machine.w.tolist()
        rows["w"] = ", ".join(f"{value:.6g}" for value in machine.w)
    rows["b"] = f"{machine.b:.6g}"
    title = trn(
        "{status} after {count:,} outer iteration of {solver}.",
        "{status} after {count:,} outer iterations of {solver}.",
        fit.counts.iterations,
        status=tr(wording.STATUS_TITLES[fit.status]),
        solver=problem.settings.solver,
    )
    return Report(facts, [f"{title} {wording.remark_on(fit)}".strip(), *_table(rows)])


def training(fit: Fit, test: Scores | None) -> Report:
    """How well the model does comes first, and how well it was solved second."""
    performance, solution = _performance(fit, test), _solution(fit)
    return Report(solution.facts | performance.facts, [*performance.lines, "", *solution.lines])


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
    hints = [tr("Likely cause: {hint}", hint=hint) for hint in verdict.hints.values()]
    title = f"{wording.verdict_title(verdict)}."
    return Report(facts, [title, *wording.verdict_details(verdict, 12), *hints])


def tuning(result: TuningMap) -> Report:
    C, sigma = result.setting(*result.best)
    grid = [
        dict(zip(("C", "sigma"), result.setting(*cell), strict=True), accuracy=float(accuracy))
        for cell, accuracy in np.ndenumerate(result.accuracy)
    ]
    facts = {"C": C, "sigma": sigma, "accuracy": float(result.accuracy[result.best])}
    header = (
        tr("Accuracy in %; σ down, C across.")
        + "\n"
        + " " * 9
        + "".join(f"{c:>8g}" for c in result.Cs)
    )
    rows = [
        f"{'' if sigma is None else format(result.setting(row, 0)[1], '.3g'):>9}"
        + "".join(f"{100 * value:8.1f}" for value in result.accuracy[row])
        for row in reversed(range(len(result.accuracy)))
    ]
    lines = [header, *rows, "", wording.best_of(result)]
    return Report(
        facts | {"folds": result.folds, "scale": result.settings.scale, "grid": grid}, lines
    )
