"""A model's answers for the rows of a table, and the table written out with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from smo_gui.data.dataset import Floats, Mask, class_numbers
from smo_gui.data.progress import Progress
from smo_gui.formats import tables
from smo_gui.formats.files import by_extension, write_atomically
from smo_gui.formats.models.libsvm import coded_rows
from smo_gui.formats.points import as_cell, csv_text
from smo_gui.formats.tables.cells import guard
from smo_gui.language import mark, tr
from smo_gui.svm.model import Model

PREDICTION_FORMATS = {
    ".csv": mark("The table, with the predictions"),
    ".libsvm": mark("Its rows, coded for LIBSVM"),
}


@dataclass(frozen=True, eq=False)
class Prediction:
    model: Model
    table: tables.Table
    X: Floats  # of the rows that can be answered
    answered: Mask
    remarks: list[str]

    @classmethod
    def of(cls, model: Model, table: tables.Table, missing: str = "auto") -> Prediction:
        X, answered, notes = tables.features_like(table, model.schema, missing)
        if not model.is_optimum:
            notes.insert(0, tr("This model is not the optimum: its run ended short of that."))
        return cls(model, table, model.with_gaps_filled(X[answered]), answered, notes)

    @property
    def could_fill_more(self) -> bool:
        """Whether rows were skipped for gaps that the model has the medians to fill."""
        table, model = self.table, self.model
        has_medians = model.medians is not None or model.machine.encoder.coding is not None
        return has_medians and bool((~self.answered & ~table.empty_rows).any())

    def notes(self, paths: Sequence[Path]) -> list[str]:
        """For answers that went to those files, or to none."""
        notes, has_libsvm = list(self.remarks), [p.suffix.lower() == ".libsvm" for p in paths]
        if not self.answered.all() and not (paths and all(has_libsvm)):
            notes.append(tr("Each skipped row has the answer {word}.", word=self.gap))
        if not self.answered.all() and any(has_libsvm):
            notes.append(tr("The LIBSVM file has no line for a skipped row."))
        return notes

    @property
    def gap(self) -> str:
        classes = [each.text for each in self.model.schema.classes]
        return next(word for word in ("NA", "?", "NaN", "") if word not in classes)

    def aligned(self, answers: list[str]) -> list[str]:
        """With one for every row."""
        lines = np.full(len(self.answered), self.gap, object)
        lines[self.answered] = answers
        return lines.tolist()

    def answers(self, progress: Progress) -> list[str]:
        y, classes = self.model.predicted(self.X, progress), self.model.schema.classes
        return (
            [classes[k].text for k in class_numbers(y)] if classes else list(map(repr, y.tolist()))
        )

    def probabilities(self, progress: Progress) -> Floats:
        return self.model.probabilities(self.X, progress)[:, self.model.schema.sorted_order]

    def write(self, path: Path, progress: Progress) -> None:
        if by_extension(path, PREDICTION_FORMATS) == ".csv":
            return write_atomically(path, self._csv(progress))
        write_atomically(path, coded_rows(self.model, self.X, ["0"] * len(self.X)))

    def _csv(self, progress: Progress) -> str:
        """A table with decimal commas keeps them, and so gets semicolons."""
        schema, table = self.model.schema, self.table
        has_commas = any(column.has_decimal_comma for column in table.columns)

        def spelled(numbers: list[str]) -> list[str]:
            return [text.replace(".", ",") for text in numbers] if has_commas else numbers

        answers = self.answers(progress)
        added = {"predicted": list(map(as_cell, answers)) if schema.classes else spelled(answers)}
        if self.model.sigmoids is not None:
            for number, p in zip(schema.sorted_order, self.probabilities(progress).T, strict=True):
                added[f"p_{schema.classes[number].text}"] = spelled(list(map(repr, p.tolist())))
        names = [column.name for column in table.columns]
        names = [f"{name} (input)" if name in added else name for name in names]
        columns = [*map(_cells, table.columns), *map(self.aligned, added.values())]
        rows = [list(map(guard, [*names, *added])), *zip(*columns, strict=True)]
        return csv_text(rows, ";" if has_commas else ",")


def _cells(column: tables.Column) -> list[str]:
    """As they were spelled. Gaps such as NA stay gaps, unless they could pass for formulas."""
    cells = zip(
        column.all_cells(), column.not_numbers.tolist(), column.missing.tolist(), strict=True
    )
    return [
        as_cell(text) if is_word or (is_gap and text[:1] in "=+-@") else text
        for text, is_word, is_gap in cells
    ]
