"""The points as Data.txt, CSV and LIBSVM data. Every number reads back bit for bit."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from smo_gui.data.dataset import ClassName, Dataset, Schema, class_numbers
from smo_gui.formats.files import by_extension, write_atomically
from smo_gui.formats.tables.cells import UNCLEAR, guard, kind_of
from smo_gui.language import mark


def data_txt(dataset: Dataset) -> str:
    schema = dataset.schema
    labels = ["-1", "1"] if len(schema.classes) == 2 else libsvm_labels(schema)
    return "".join("\t".join([*x, label]) + "\n" for x, label in _rows(dataset, labels))


def points_csv(dataset: Dataset) -> str:
    schema, out = dataset.schema, io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(guard, (*schema.features, schema.label)))
    writer.writerows([*x, label] for x, label in _rows(dataset, [*map(_csv_class, schema.classes)]))
    text = out.getvalue()
    return text if text.isascii() else "\N{BYTE ORDER MARK}" + text  # or Excel garbles it


def libsvm_data(dataset: Dataset) -> str:
    """Zeros are written too, so that a last feature of only zeros is not lost."""
    indices, rows = dataset.schema.indices, _rows(dataset, libsvm_labels(dataset.schema))
    return "".join(f"{label} {libsvm_pairs(indices, x)}\n" for x, label in rows)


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


def _csv_class(name: ClassName) -> str:
    return name.text if kind_of(name.text) <= UNCLEAR else guard(name.text)


def _rows(dataset: Dataset, labels: list[str]) -> Iterator[tuple[list[str], str]]:
    """Without `labels` for its classes, y is a quantity."""
    y = dataset.y
    targets = (labels[k] for k in class_numbers(y)) if labels else map(repr, y.tolist())
    for x, target in zip(dataset.X, targets, strict=True):
        yield [repr(value) for value in x.tolist()], target


POINT_FORMATS = {
    ".txt": (mark("Data.txt points"), data_txt),
    ".csv": (mark("CSV with names"), points_csv),
    ".libsvm": (mark("LIBSVM data"), libsvm_data),
}


def write_points(path: Path, dataset: Dataset) -> None:
    _, spell = POINT_FORMATS[by_extension(path, POINT_FORMATS)]
    write_atomically(path, spell(dataset))
