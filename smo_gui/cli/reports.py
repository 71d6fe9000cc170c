"""Each report, for programs and for people."""

import json
import math
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import numpy as np

from smo_gui.data.splits import describe_split
from smo_gui.data.targets import Target
from smo_gui.data.words import number, short_class_name
from smo_gui.formats.tables.account import Account
from smo_gui.formats.tables.table import listing
from smo_gui.language import tr, trn
from smo_gui.svm.assessment.tuning import TuningMap
from smo_gui.svm.assessment.validation import Validation
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.svm.tasks.scores import Scores
from smo_gui.teach import wording
from smo_gui.teach.check import Verdict
from smo_gui.teach.traces.review import Review


class Report(NamedTuple):
    facts: dict[str, Any]
    lines: list[str]


def show(report: Report, account: Account | None, notes: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.facts | (_reading(account) if account else {}) | {"notes": notes}))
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
    widths = {name: sum(1 + (east_asian_width(c) in "WF") for c in name) for name in rows}
    width = max(24, *widths.values())
    return [f"  {name}{' ' * (width - widths[name])} {value}" for name, value in rows.items()]


def _performance(
    solution: Solution, test: Scores | None, validation: Validation | None, is_held_out: bool
) -> Report:
    """The report leads with rows that the model has not seen, if there are any."""
    training, split = solution.scores, solution.plan.data.schema.split
    facts = (test or training).facts(training) | ({"n_test": len(test)} if test else {})
    facts["split"] = split.kind
    if solution.plan.task.target is not Target.NONE:
        facts["target"] = training.data.schema.label
    leading = wording.leading_scores(solution, test, validation)
    figures = leading.scores.figures(training)
    rows = {each.title: each.value for name, each in figures.items() if name != "training"}
    rows[tr("Training points")] = training.summary
    if test:
        rows[tr("Test")] = test.summary
    lines = [f"{leading.headline}. {leading.basis}".strip()]
    lines += [describe_split(split)] if is_held_out or validation else []
    lines += filter(None, [wording.one_class_warning(solution), leading.warning])
    lines += _table(rows)
    if isinstance(scores := leading.scores, ClassScores):
        has_auc = (test or not validation) and scores.auc is not None
        lines += _table({tr("AUC"): f"{scores.auc:.3f}"}) if has_auc else []
        lines += _confusion(scores)
    if leading.scores is training and solution.plan.task.measures:
        lines.append(tr("For a score on rows that the model has not seen, give --folds 5."))
    return Report(facts, lines)


def _confusion(scores: ClassScores) -> list[str]:
    schema, order = scores.data.schema, scores.data.schema.sorted_order
    names = [short_class_name(schema, number, 12) for number in order]
    counts = scores.confusion[np.ix_(order, order)].tolist()
    table = [["", *names], *([name, *row] for name, row in zip(names, counts, strict=True))]
    width = 2 + max(len(str(cell)) for row in table for cell in row)
    rows = ("  " + "".join(f"{cell:>{width}}" for cell in row) for row in table)
    return ["  " + tr("Confusion: the true class down, and the answer across"), *rows]


def _validated(validation: Validation | None, test: Scores | None) -> Report:
    if validation is None:
        return Report({}, [])
    facts = {"folds": len(validation.parts)} | {
        f"cv_{name}{ending}": value
        for name, result in validation.results.items()
        for ending, value in zip(("", "_std"), result, strict=True)
    }
    unseen = validation.pooled
    facts |= {f"cv_{name}": value for name, value in unseen.further_facts.items()}
    heading = tr(
        "Cross-validated in {folds} folds, with their standard deviation:",
        folds=len(validation.parts),
    )
    rows = _table({each.title: each.value for each in validation.figures.values()})
    confusion = _confusion(unseen) if test and isinstance(unseen, ClassScores) else []
    return Report(facts, ["", heading, *rows, *confusion])


def _machine(solution: Solution) -> Report:
    """What only a single machine has."""
    if len(solution.fits) > 1:
        return Report(
            {"b": [fit.machine.b for fit in solution.fits]},
            _table({tr("Machines"): f"{len(solution.fits):,}"}),
        )
    [fit], rows = solution.fits, {}
    facts: dict[str, Any] = {"b": fit.machine.b}
    if fit.machine.is_linear:
        facts["w"] = fit.machine.w.tolist()
        rows["w"] = listing([f"{value:.6g}" for value in fit.machine.w], 12)
        if solution.plan.space.encoder.coding:
            facts["coded_features"] = solution.plan.space.encoder.names(solution.plan.data.schema)
    rows["b"] = f"{fit.machine.b:.6g}"
    if solution.plan.task.target is Target.QUANTITY:
        facts["epsilon"], rows["ε"] = fit.reading.margin, f"{fit.reading.margin:.6g}"
    return Report(facts, _table(rows))


def _run(solution: Solution) -> Report:
    plan, settings = solution.plan, solution.plan.settings
    kernel, dials = plan.space.kernel, plan.task.dials
    facts = {
        "task": settings.task,
        "status": solution.status.value,
        "n_points": len(plan.data),
        "n_features": len(plan.data.schema.features),
        "kernel": kernel.name,
        "C": settings.C if "C" in dials and math.isfinite(settings.C) else None,
        "nu": settings.nu,
        "sigma": plan.space.sigma if kernel.type.has_sigma else None,
        **kernel.values,
        "scale": settings.scale,
        "solver": settings.solver,
        "iterations": solution.counts.iterations,
        "handed_over": any(fit.handed_over for fit in solution.fits),
        "features": plan.data.schema.features,
    }
    title = trn(
        "{status} after {count:,} outer iteration of {solver}.",
        "{status} after {count:,} outer iterations of {solver}.",
        solution.counts.iterations,
        status=tr(wording.STATUS_TITLES[solution.status]),
        solver=settings.solver,
    )
    lines = [f"{title} {wording.remark_on(solution)}".strip()]
    return Report(facts, lines + _table({tr("Model"): wording.parameters_of(plan)}))


def _optimum(solution: Solution) -> Report:
    count, at_bound = len(solution.support), int(solution.at_bound.sum())
    definite = solution.plan.space.kernel.is_definite
    facts = {
        "n_support": count,
        "dual": solution.dual,
        "primal": solution.primal if definite else None,
        "gap": solution.gap if definite else None,
    }
    rows = {
        tr("Support vectors"): tr(
            "{count:,} ({free:,} free, {bound:,} at their bound)",
            count=count,
            free=count - at_bound,
            bound=at_bound,
        ),
        tr("Dual"): f"{solution.dual:.8g}",
    }
    if definite:
        rows[tr("Primal")] = tr(
            "{primal:.8g} (relative gap {gap:.2g})", primal=solution.primal, gap=solution.gap
        )
    return Report(facts, _table(rows))


def _conflict(solution: Solution) -> Report:
    rows = np.flatnonzero(solution.rows_where("conflict")) + 1
    lines = _table({tr("Rows in conflict"): listing(rows, 20)}) if len(rows) else []
    return Report({"conflicts": rows.tolist()}, lines)


def _joined(*reports: Report) -> Report:
    facts = {key: value for report in reports for key, value in report.facts.items()}
    return Report(facts, [line for report in reports for line in report.lines])


def training(
    solution: Solution, test: Scores | None, validation: Validation | None, is_held_out: bool
) -> Report:
    """How well the model does comes first, and how well it was solved second."""
    if solution.has_failed:
        return _joined(_run(solution), _conflict(solution))
    gap = Report({}, [""])
    return _joined(
        _performance(solution, test, validation, is_held_out),
        _validated(validation, test),
        gap,
        _run(solution),
        _optimum(solution),
        _machine(solution),
    )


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
    title = f"{wording.verdict_title(verdict)}."
    return Report(facts, [title, *wording.verdict_details(verdict, 12), *verdict.hints.values()])


def reviewing(review: Review) -> Report:
    facts = {
        "first_wrong_step": review.wrong_step,
        "steps": len(review.trace),
        "optimal": review.optimal,
        "violators": (review.violators + 1).tolist(),
        "never_taken": (review.never_taken + 1).tolist(),
        "hints": list(review.hints.values()),
        "causes": list(review.hints),
    }
    step = review.step_in_question
    rows = (
        _table(
            {
                name: tr("yours {yours}, right {right}", yours=number(a, 8), right=number(b, 8))
                for name, (a, b) in step.items()
            }
        )
        if step
        else []
    )
    return Report(facts, [review.title, *review.explanation, *rows])


def tuning(result: TuningMap) -> Report:
    def shown(score: float) -> str:
        return f"{100 * score:9.1f}" if result.measure.is_share else f"{score:9.3g}"

    heading = tr(
        "The {measure}: σ down, {dial} across.",
        measure=tr(result.measure.title),
        dial=wording.SYMBOLS[result.dial],
    )
    lines = [heading, " " * 9 + "".join(f"{value:>9g}" for value in result.values)]
    for row in reversed(range(len(result.scores))):
        sigma = "" if result.sigmas is None else f"{result.sigmas[row]:.3g}"
        lines.append(f"{sigma:>9}" + "".join(map(shown, result.scores[row])))
    facts = {
        "score": result.aim,
        "folds": result.folds,
        "scale": result.settings.scale,
        "split": result.data.schema.split.kind,
        "grid": result.cells,
    }
    if result.held_out:
        facts |= {
            "n_test": len(result.held_out),
            f"test_{result.aim}": result.held_out.measure(result.aim),
        }
    lines += [
        "",
        wording.best_of(result),
        describe_split(result.data.schema.split),
        wording.verdict_on_best(result),
    ]
    return Report(result.facts(*result.best) | facts, lines)
