"""The points as Data.txt, CSV and LIBSVM data. Every number reads back bit for bit."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from smo_gui.data.dataset import ClassName, Dataset, Schema
from smo_gui.formats.files import by_extension, write_atomically
from smo_gui.formats.tables.cells import UNCLEAR, guard, kind_of
from smo_gui.language import mark


def data_txt(dataset: Dataset) -> str:
    return "".join("\t".join([*x, label]) + "\n" for x, label in _rows(dataset, "1", "-1"))


def points_csv(dataset: Dataset) -> str:
    schema, out = dataset.schema, io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(guard, (*schema.features, schema.label)))
    rows = _rows(dataset, _csv_class(schema.positive), _csv_class(schema.negative))
    writer.writerows([*x, label] for x, label in rows)
    text = out.getvalue()
    return text if text.isascii() else "\N{BYTE ORDER MARK}" + text  # or Excel garbles it


def libsvm_data(dataset: Dataset) -> str:
    """Zeros are written too, so that a last feature of only zeros is not lost."""
    indices, rows = dataset.schema.indices, _rows(dataset, *libsvm_labels(dataset.schema))
    return "".join(f"{label} {libsvm_pairs(indices, x)}\n" for x, label in rows)


def libsvm_pairs(indices: Sequence[int], values: Sequence[object]) -> str:
    return " ".join(
        f"{index}:{value}" for index, value in sorted(zip(indices, values, strict=True))
    )


def libsvm_labels(schema: Schema) -> tuple[str, str]:
    """The positive and the negative label. LIBSVM keeps them in C ints, so others get stand-ins."""
    values = (schema.positive.value, schema.negative.value)
    whole = [int(v) for v in values if not isinstance(v, str) and abs(v) < 2**31 and v == int(v)]
    return (str(whole[0]), str(whole[1])) if len(whole) == 2 else ("+1", "-1")


def _csv_class(name: ClassName) -> str:
    return name.text if kind_of(name.text) <= UNCLEAR else guard(name.text)


def _rows(dataset: Dataset, positive: str, negative: str) -> Iterator[tuple[list[str], str]]:
    for x, y in zip(dataset.X, dataset.y, strict=True):
        yield [repr(value) for value in x.tolist()], positive if y > 0 else negative


POINT_FORMATS = {
    ".txt": (mark("Data.txt points"), data_txt),
    ".csv": (mark("CSV with names"), points_csv),
    ".libsvm": (mark("LIBSVM data"), libsvm_data),
}


def write_points(path: Path, dataset: Dataset) -> None:
    _, spell = POINT_FORMATS[by_extension(path, POINT_FORMATS)]
    write_atomically(path, spell(dataset))
