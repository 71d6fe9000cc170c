"""The points as Data.txt, CSV and LIBSVM data. Every number reads back bit for bit."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from smo_gui.data.dataset import Dataset, Floats, Schema, class_numbers
from smo_gui.data.encoder import Encoder
from smo_gui.formats.files import by_extension, write_atomically
from smo_gui.formats.tables.cells import UNCLEAR, guard, kind_of
from smo_gui.language import mark


def data_txt(dataset: Dataset) -> str:
    schema = dataset.schema
    labels = ["-1", "1"] if len(schema.classes) == 2 else libsvm_labels(schema)
    rows = zip(_coded(dataset), targets_as_text(dataset, labels), strict=True)
    return "".join("\t".join([*map(repr, x.tolist()), y]) + "\n" for x, y in rows)


def points_csv(dataset: Dataset) -> str:
    schema = dataset.schema
    columns = [(name, feature_texts(dataset, k)) for k, name in enumerate(schema.features)]
    if schema.id_name and dataset.ids is not None:
        columns.insert(0, (schema.id_name, list(map(as_cell, dataset.ids.tolist()))))
    targets = targets_as_text(dataset, [as_cell(each.text) for each in schema.classes])
    names, cells = zip(*columns, (schema.label, targets), strict=True)
    return csv_text([map(guard, names), *zip(*cells, strict=True)])


def libsvm_data(dataset: Dataset) -> str:
    """Zeros are written too, so that a last feature of only zeros is not lost."""
    X, schema = _coded(dataset), dataset.schema
    indices = range(1, X.shape[1] + 1) if schema.categories else schema.indices
    rows = zip(X, targets_as_text(dataset, libsvm_labels(schema)), strict=True)
    return "".join(f"{y} {libsvm_pairs(indices, x.tolist())}\n" for x, y in rows)


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    text = out.getvalue()
    return text if text.isascii() else "\N{BYTE ORDER MARK}" + text  # or Excel garbles it


def libsvm_pairs(indices: Sequence[int], values: Sequence[object]) -> str:
    return " ".join(
        f"{index}:{value}" for index, value in sorted(zip(indices, values, strict=True))
    )


def has_whole_classes(schema: Schema) -> bool:
    """Such as LIBSVM can keep in its C ints."""
    values = (each.value for each in schema.classes)
    return all(not isinstance(v, str) and abs(v) < 2**31 and v == int(v) for v in values)


def libsvm_labels(schema: Schema) -> list[str]:
    """The classes themselves, or stand-ins."""
    if has_whole_classes(schema):
        return [str(int(each.value)) for each in schema.classes]
    count = len(schema.classes)
    return ["-1", "+1"] if count == 2 else [str(number + 1) for number in range(count)]


def as_cell(text: str) -> str:
    """A number stays one. Other text is guarded, so that a spreadsheet never runs it."""
    return text if kind_of(text) <= UNCLEAR else guard(text)


def feature_texts(dataset: Dataset, feature: int) -> list[str]:
    """A gap is an empty cell."""
    names = [*map(as_cell, dataset.schema.categories_of(feature) or ()), ""]  # the last for UNSEEN
    x = dataset.X[:, feature].tolist()
    return ["" if math.isnan(v) else names[int(v)] if len(names) > 1 else repr(v) for v in x]


def targets_as_text(dataset: Dataset, labels: list[str]) -> list[str]:
    """Without `labels` for its classes, y is a quantity."""
    y = dataset.y
    return [labels[k] for k in class_numbers(y)] if labels else list(map(repr, y.tolist()))


def _coded(dataset: Dataset) -> Floats:
    """For the formats that hold only numbers."""
    return Encoder.fit("none", dataset).coded(dataset.X)


POINT_FORMATS = {
    ".txt": (mark("Data.txt points"), data_txt),
    ".csv": (mark("CSV with names"), points_csv),
    ".libsvm": (mark("LIBSVM data"), libsvm_data),
}


def write_points(path: Path, dataset: Dataset) -> None:
    _, spell = POINT_FORMATS[by_extension(path, POINT_FORMATS)]
    write_atomically(path, spell(dataset))
