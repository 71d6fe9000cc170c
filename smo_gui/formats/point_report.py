"""Each point's ID, α, f, slack, KKT status and values, as columns or as text."""

from dataclasses import dataclass

import numpy as np

from smo_gui.data.dataset import Dataset, Indices, class_numbers
from smo_gui.data.points import Points
from smo_gui.data.targets import Target
from smo_gui.formats.points import as_cell, csv_text, feature_texts
from smo_gui.formats.tables.cells import guard
from smo_gui.svm.fit import Fit
from smo_gui.svm.solution import Solution
from smo_gui.svm.tasks.scores import Scores

_KKT_WORDS = ("zero", "free", "at C", "broken", "test")
BROKEN, TEST = _KKT_WORDS.index("broken"), _KKT_WORDS.index("test")

Columns = dict[str, np.ndarray]  # by their headings


@dataclass(frozen=True, eq=False)
class PointReport:
    """The training points, and then the test points. NaN is what a test point lacks."""

    points: Points
    rows: Indices  # each entry's, in `points`
    columns: Columns  # KKT holds a place in _KKT_WORDS
    wrong: np.ndarray
    margin: float
    bound: str  # the name of the bound on α

    @classmethod
    def of(
        cls, solution: Solution, fit: Fit | None, points: Points | None, test: Scores | None
    ) -> PointReport:
        """About that one machine, or else about all the pairs' together."""
        if points is None or not solution.plan.data.has_points_of(points.training):
            points, test = Points.of(solution.plan.data), None
        is_one_pair = fit is not None and len(solution.fits) > 1
        own = fit.problem.rows if fit else np.arange(len(solution.plan.data))
        source = fit or solution
        state = (source.alpha > 0).astype(np.intp) + source.at_bound
        broken = fit.violators if fit else solution.rows_where("violators")
        found = _training(solution, fit)
        if fit and "alpha" in found:  # someone else's may lie outside the box
            beyond = np.maximum(-found["alpha"], found["alpha"] - fit.cost)
            broken = broken | (beyond > 1e-6 * fit.alpha.max())
        columns = {
            "row": own + 1.0,
            **found,
            "KKT": np.where(broken, BROKEN, state),
        }
        rows, wrong = (
            points.training_rows[own],
            fit.misclassified if fit and is_one_pair else solution.scores.wrong,
        )
        if test and not is_one_pair:
            known = _outcomes(solution, test) | {"KKT": np.full(len(test), TEST)}
            blank = np.full(len(test), np.nan)
            columns = {
                name: np.append(each, known.get(name, blank)) for name, each in columns.items()
            }
            rows, wrong = (
                np.append(rows, np.flatnonzero(points.is_test)),
                np.append(wrong, test.wrong),
            )
        return cls(
            points,
            rows,
            columns,
            wrong,
            solution.fits[0].reading.margin,
            solution.plan.task.notation.bound,
        )

    @property
    def data(self) -> Dataset:
        return self.points.all

    @property
    def names_classes(self) -> bool:
        """Otherwise the class column holds ±1."""
        return "called" in self.columns

    def text(self, entries: Indices, separator: str) -> str:
        data = self.data.take(self.rows[entries])
        names = [as_cell(each.text) for each in data.schema.classes]

        def cells(heading: str, values: np.ndarray) -> list[object]:
            if heading == "KKT":
                return [_KKT_WORDS[state] for state in values]
            if heading in ("class", "called") and self.names_classes:
                return [names[number] for number in class_numbers(values)]
            kind = int if heading in ("row", "class") else float
            return ["" if np.isnan(value) else kind(value) for value in values]

        table: list[list] = [
            [name, *cells(name, each[entries])] for name, each in self.columns.items()
        ]
        if data.ids is not None:
            table.append([guard(data.schema.id_name or "line"), *map(as_cell, data.ids.tolist())])
        table += [
            [guard(name), *feature_texts(data, k)] for k, name in enumerate(data.schema.features)
        ]
        return csv_text(zip(*table, strict=True), separator)


def _outcomes(solution: Solution, scores: Scores) -> Columns:
    """What is known of any row, seen in training or not."""
    y, (answer, decisions, _), target = scores.data.y, scores.answers, solution.plan.task.target
    f = decisions.sum(axis=1)  # one machine fills one column
    if target is Target.QUANTITY:
        return {"y": y, "f": f, "f-y": f - y}
    if target is Target.NONE:
        return {"f": f}
    if len(solution.fits) > 1:
        return {"class": y, "called": answer}
    sign = np.where(class_numbers(y) == solution.fits[0].problem.pair[1], 1.0, -1.0)
    return {"class": sign, "y*f": sign * f, "E": f - sign}


def _training(solution: Solution, fit: Fit | None) -> Columns:
    if fit is None:
        return _outcomes(solution, solution.scores) | {"alpha": solution.alpha}
    y, f, target = fit.problem.y, fit.decisions, fit.problem.task.target
    slack = {"slack": fit.slack * (fit.slack > 1e-9 * fit.problem.terms.unit)}
    if target is Target.CLASSES:
        alpha = y * fit.beta + 0.0  # never −0
        return {"class": y, "alpha": alpha, "y*f": fit.margins, "E": f - y} | slack
    if target is Target.QUANTITY:
        return {"y": y, "alpha-alpha*": fit.coefficients, "f": f, "f-y": f - y} | slack
    return {"alpha": fit.alpha, "f": f} | slack
