"""Each training point's α, f, slack and KKT status, as columns or as text."""

import csv
import io

import numpy as np

from smo_gui.data.dataset import Indices, Schema, class_numbers
from smo_gui.data.targets import Target
from smo_gui.formats.tables.cells import guard
from smo_gui.svm.fit import Fit
from smo_gui.svm.solution import Solution

_KKT_WORDS = ("zero", "free", "at C", "broken")
BROKEN = _KKT_WORDS.index("broken")

Columns = dict[str, np.ndarray]  # by their headings. KKT holds 0 to 3, as in _KKT_WORDS


def columns_of(solution: Solution, fit: Fit | None) -> Columns:
    """About that one machine, or else about all the pairs' together."""
    if fit is None:
        alpha, at_bound = solution.alpha, solution.at_bound
        rows, broken = np.arange(len(alpha)), solution.rows_where("violators")
        middle = {
            "class": solution.plan.data.y,
            "called": solution.scores.answers.y,
            "alpha": alpha,
        }
    else:
        rows, alpha, at_bound, broken = fit.problem.rows, fit.alpha, fit.at_bound, fit.violators
        middle = _of_one_machine(fit) | {
            "slack": fit.slack * (fit.slack > 1e-9 * fit.problem.terms.unit)
        }
    state = np.where(broken, BROKEN, (alpha > 0).astype(np.intp) + at_bound)
    return {"row": rows + 1, **middle, "KKT": state}


def _of_one_machine(fit: Fit) -> Columns:
    y, f, target = fit.problem.y, fit.decisions, fit.problem.task.target
    if target is Target.CLASSES:
        return {"class": y.astype(np.intp), "alpha": fit.alpha, "y*f": fit.margins, "E": f - y}
    if target is Target.QUANTITY:
        return {"y": y, "alpha-alpha*": fit.coefficients, "f": f, "f-y": f - y}
    return {"alpha": fit.alpha, "f": f}


def report_text(columns: Columns, schema: Schema, lines: Indices, separator: str) -> str:
    names = [guard(each.text) for each in schema.classes]

    def cells(heading: str, values: np.ndarray) -> list[object]:
        if heading == "KKT":
            return [_KKT_WORDS[state] for state in values]
        if heading in ("class", "called") and "called" in columns:
            return [names[number] for number in class_numbers(values)]
        return values.tolist()

    out = io.StringIO()
    table = zip(
        *(cells(heading, values[lines]) for heading, values in columns.items()), strict=True
    )
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows([list(columns), *table])
    return out.getvalue()
