"""How well predicted classes match the true ones."""

from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from smo_gui.data.dataset import Floats, Indices, Mask, class_code, class_numbers
from smo_gui.data.words import Figure, class_name, percent
from smo_gui.language import mark, tr
from smo_gui.svm.tasks.scores import Scores

_MOST_RECALLS = 10  # beyond this, only the worst are listed


def roc_curve(is_positive: Mask, f: Floats) -> Floats:
    """False and true positive rates as the threshold falls."""
    order = np.argsort(-f)
    ends_of_ties = np.append(np.diff(f[order]) != 0, True)
    counts = np.cumsum([~is_positive[order], is_positive[order]], axis=1)[:, ends_of_ties]
    return np.column_stack([[0, 0], counts / counts[:, -1:]])


class ClassScores(Scores):
    wrong_title = mark("wrong")

    @cached_property
    def wrong(self) -> Mask:
        return self.answers.y != self.data.y

    @property
    def accuracy(self) -> float:
        return 1 - self.errors / len(self)

    @cached_property
    def confusion(self) -> Indices:
        """Counts by true class (rows) and predicted class (columns), in the schema's order."""
        count = len(self.data.schema.classes)
        cells = count * class_numbers(self.data.y) + class_numbers(self.answers.y)
        return np.bincount(cells, minlength=count**2).reshape(count, count)

    @property
    def recalls(self) -> list[float | None]:
        """The share of each class that is called so. None for a class without points."""
        totals = self.confusion.sum(axis=1).tolist()
        return [int(self.confusion[k, k]) / n if n else None for k, n in enumerate(totals)]

    @property
    def balanced(self) -> float:
        return float(np.mean([recall for recall in self.recalls if recall is not None]))

    def roc(self, positive: int, negative: int) -> Floats:
        """Return the ROC curve of one class against another, on the rows of those two."""
        rows = np.concatenate([self._rows_of[negative], self._rows_of[positive]])
        is_positive = np.arange(len(rows)) >= len(self._rows_of[negative])
        return roc_curve(is_positive, self.answers.rankings[rows, positive])

    @cached_property
    def _rows_of(self) -> dict[int, Indices]:
        return {k: np.flatnonzero(self.data.y == class_code(k)) for k in self.data.present_classes}

    @cached_property
    def auc(self) -> float | None:
        """The one-against-one AUC of Hand and Till (2001): the mean over the ordered pairs."""
        curves = (self.roc(*pair) for pair in permutations(self.data.present_classes, 2))
        areas = [np.trapezoid(true_rate, false_rate) for false_rate, true_rate in curves]
        return float(np.mean(areas)) if areas else None

    @property
    def commonest(self) -> int:
        return int(self.confusion.sum(axis=1).argmax())

    @property
    def only_answer(self) -> int | None:
        """The class that every point is called, if there is one."""
        called = np.flatnonzero(self.confusion.sum(axis=0))
        return int(called[0]) if len(called) == 1 else None

    def baseline(self, training: ClassScores) -> float:
        return float(self.confusion[training.commonest].sum() / len(self))

    @property
    def headline(self) -> str:
        return tr("Accuracy {share}", share=percent(self.accuracy))

    @property
    def training_headline(self) -> str:
        return tr("Training accuracy {share}", share=percent(self.accuracy))

    @property
    def summary(self) -> str:
        return tr("{errors:,} of {count:,} wrong", errors=self.errors, count=len(self))

    def beats_baseline(self, training: Any) -> bool:
        """It must do so by three standard errors, since cross-validated noise can reach two."""
        baseline = max(self.baseline(training), self.baseline(self))
        return self.accuracy > baseline + 3 * (baseline * (1 - baseline) / len(self)) ** 0.5

    @property
    def is_balanced_above_chance(self) -> bool:
        """Whether the mean recall beats guessing by three standard errors."""
        sizes = self.confusion.sum(axis=1)
        sizes, chance = sizes[sizes > 0], 1 / np.count_nonzero(sizes)
        error = chance * np.sqrt(chance * (1 - chance) * np.sum(1 / sizes))
        return bool(self.balanced > chance + 3 * error)

    def figures(self, training: Any) -> dict[str, Figure]:
        schema, recalls = self.data.schema, self.recalls
        figures = {
            "baseline": Figure(
                tr("Always answering {name}", name=class_name(schema, training.commonest)),
                percent(self.baseline(training)),
                tr("The baseline: the commonest class. A useful model beats it"),
            )
        }
        listed = {k: recall for k in schema.shown_order if (recall := recalls[k]) is not None}
        if len(listed) > _MOST_RECALLS:
            figures["balanced"] = Figure(
                tr("Mean recall"), percent(self.balanced), tr("Below are the three lowest")
            )
            listed = dict(sorted(listed.items(), key=lambda item: item[1])[:3])
        for number, recall in listed.items():
            figures[f"recall {number}"] = Figure(
                tr("Recall of {name}", name=class_name(schema, number)),
                percent(recall),
                tr("The share of that class that is called so"),
            )
        if training is not self:
            figures["training"] = Figure(
                tr("Right on the training points"),
                percent(training.accuracy),
                tr("This flatters: the model has seen them"),
            )
        return figures

    @property
    def further_facts(self) -> dict[str, Any]:
        return {"recall": [self.recalls[k] for k in self.data.schema.sorted_order]}

    def facts(self, training: Any) -> dict[str, Any]:
        classes, order = self.data.schema.classes, self.data.schema.sorted_order
        facts = {
            "classes": [classes[k].text for k in order],
            "confusion": self.confusion[np.ix_(order, order)].tolist(),
            **self.further_facts,
            "baseline": self.baseline(training),
            "train_errors": training.errors,
        }
        if len(classes) == 2:
            facts |= {"negative": classes[0].text, "positive": classes[1].text}
        if training is not self:
            facts |= {"test_errors": self.errors, "test_auc": self.auc}
        return facts
