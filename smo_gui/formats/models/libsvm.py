"""The model for LIBSVM's `svm-predict`, and its scaling for `svm-scale -r`."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from smo_gui.data.dataset import MAX_CLASSES, Dataset, Floats, Schema
from smo_gui.data.encoder import IGNORING
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats.files import write_atomically
from smo_gui.formats.points import (
    csv_text,
    has_whole_classes,
    libsvm_labels,
    libsvm_pairs,
    targets_as_text,
)
from smo_gui.formats.tables.cells import guard
from smo_gui.formats.tables.table import listing
from smo_gui.language import tr
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.machine import Machine
from smo_gui.svm.model import Model
from smo_gui.svm.settings import Settings

_ACCEPTABLE_ROUNDING = 1e-7
_FARTHEST_ZERO = 100  # in spreads: no real value is further, and svm-scale keeps only six digits
_VAST = 2.0**500
_LONGEST_RANGES = 2_000_000  # bytes, for the most features allowed


def plan(path: Path, schema: Schema, settings: Settings) -> Path | None:
    if KERNELS[settings.kernel].libsvm_name is None:
        raise InputError(
            tr(
                "LIBSVM has no {kernel} kernel. Write the model as .json or .py.",
                kernel=tr(KERNELS[settings.kernel].title),
            )
        )
    ranges = _range_path(path)
    is_in_the_way = _needs_ranges(schema, settings) and ranges.exists() and not _owns_ranges(path)
    return ranges if is_in_the_way else None


def write_model(path: Path, model: Model, rows: Dataset | None) -> list[str]:
    schema, ranges, notes = model.schema, _range_path(path), []
    if not has_whole_classes(schema):
        stand_ins = zip(libsvm_labels(schema), schema.classes, strict=True)
        names = listing([f"{label} = {each.text}" for label, each in stand_ins], MAX_CLASSES)
        notes.append(tr("LIBSVM needs numbers for the classes: {names}.", names=names))
    if model.sigmoids is not None:
        notes.append(tr("Give svm-predict -b 1, so that it answers with the most probable class."))
    if model.class_weights is not None:
        notes.append(
            tr(
                "svm-predict -b 1 ignores the class weights, so its answers differ from this "
                "model's. Take the class with the largest weight × probability: {weights}.",
                weights=listing(
                    [
                        f"{label}: {weight:.6g}"
                        for label, weight in zip(
                            libsvm_labels(schema), model.class_weights, strict=True
                        )
                    ],
                    MAX_CLASSES,
                ),
            )
        )
    needs_ranges, owned_ranges = _needs_ranges(schema, model.settings), _owns_ranges(path)
    machines, indices = [member.machine for member in model.members], _indices(model)
    if schema.needs_coding:
        notes += _write_coding(path, model, rows)
    if needs_ranges and 0 in indices:
        machines, all_indices = zip(*(_unshifted(each, schema) for each in machines), strict=True)  # type: ignore[assignment]
        indices = all_indices[0]
    write_atomically(path, _model_text(model, machines, indices))
    if needs_ranges:
        write_atomically(ranges, _signed(_range_lines(machines[0], schema, indices).encode()))
        notes.append(
            tr("Scale data for it first, with: svm-scale -r {name} DATA", name=ranges.name)
        )
    elif owned_ranges:  # of the model that was just replaced
        ranges.unlink()
    elif ranges.exists() and not schema.needs_coding:
        notes.append(
            tr("It takes data as in the training file: {name} is no part of it.", name=ranges.name)
        )
    return notes


def _indices(model: Model) -> Sequence[int]:
    coded = range(1, len(model.machine.encoder.shift) + 1)
    return coded if model.schema.needs_coding else model.schema.indices


def coded_rows(model: Model, X: Floats, labels: Sequence[str]) -> str:
    """Ready for `svm-predict`: filled, coded and scaled."""
    indices, rows = _indices(model), model.machine.encoder.apply(X).tolist()
    return "".join(f"{y} {libsvm_pairs(indices, x)}\n" for y, x in zip(labels, rows, strict=True))


def _write_coding(path: Path, model: Model, rows: Dataset | None) -> list[str]:
    """LIBSVM knows neither text nor gaps. These files are named after the model's whole name."""
    encoder = model.machine.encoder
    assert encoder.coding is not None
    fills = np.where(encoder.coding.is_indicator, "", encoder.coding.values.astype(str))
    columns = (
        _indices(model),
        map(guard, encoder.names(model.schema)),
        fills,
        encoder.shift,
        encoder.divisor,
    )
    text = csv_text([("index", "column", "fill", "shift", "divisor"), *zip(*columns, strict=True)])
    write_atomically(coding := path.with_name(f"{path.name}.coding.csv"), text)
    notes = [tr("It takes rows that are coded as {name} describes.", name=coding.name)]
    if rows:
        known = dict(zip(model.schema.classes, libsvm_labels(model.schema), strict=True))
        labels = targets_as_text(rows, [known.get(each, "0") for each in rows.schema.classes])
        write_atomically(
            coded := path.with_name(f"{path.name}.libsvm"), coded_rows(model, rows.X, labels)
        )
        notes.append(tr("The table's own rows are coded in {name}.", name=coded.name))
    return notes


def _range_path(model_path: Path) -> Path:
    return model_path.with_suffix(".range")


def _needs_ranges(schema: Schema, settings: Settings) -> bool:
    """An index that is no feature adds nothing to x·z, but would add to ‖x − z‖."""
    has_spare_indices = len(schema.indices) < len(schema.all_indices)
    is_stationary = KERNELS[settings.kernel].is_stationary
    return not schema.needs_coding and (
        settings.scale != "none" or (has_spare_indices and is_stationary)
    )


def _signed(lines: bytes) -> bytes:
    """With the heading, whose upper end reads as 1 but has a checksum in its far decimals."""
    return b"x\n-1 1.%030d\n" % zlib.crc32(lines) + lines


def _owns_ranges(model_path: Path) -> bool:
    """Whether the ranges are as they were written with the model that the user is replacing."""
    try:
        with _range_path(model_path).open("rb") as file:
            content = file.read(_LONGEST_RANGES)
    except OSError:
        return False
    return model_path.exists() and content == _signed(content.split(b"\n", 2)[-1])


def _unshifted(machine: Machine, schema: Schema) -> tuple[Machine, list[int]]:
    """svm-scale never fills in an omitted index 0, so there 0 must scale to 0."""
    indices, encoder = list(schema.indices), machine.encoder
    feature = indices.index(0)
    offset = encoder.shift[feature] / encoder.divisor[feature]
    if not 0 < abs(offset) < _FARTHEST_ZERO:
        return machine, indices
    moved = encoder.shift * np.equal(indices, 0)
    encoder = replace(encoder, shift=encoder.shift - moved)
    if machine.kernel.type.is_stationary:
        return replace(machine, encoder=encoder), indices
    # x·z gains offset·z₀. One more index, where any value scales to 1, takes that away again.
    amends = -offset * machine.scaled_vectors[:, feature]
    encoder = replace(
        encoder, shift=np.append(encoder.shift, -_VAST), divisor=np.append(encoder.divisor, _VAST)
    )
    vectors = np.column_stack([machine.vectors - moved, (amends - 1) * _VAST])
    indices.append(max(schema.all_indices) + 1)
    return replace(machine, encoder=encoder, vectors=vectors), indices


def _range_lines(machine: Machine, schema: Schema, indices: Sequence[int]) -> str:
    """svm-scale sends a feature's two ends to −1 and 1, and drops it if they are equal."""
    encoder, ends = machine.encoder, dict.fromkeys(schema.all_indices, (0.0, 0.0))
    for index, shift, divisor in zip(
        indices, encoder.shift.tolist(), encoder.divisor.tolist(), strict=True
    ):
        if divisor != IGNORING:
            ends[index] = (shift - divisor, shift + divisor)
    return "".join(f"{index} {low!r} {high!r}\n" for index, (low, high) in ends.items())


def _cancels(machine: Machine) -> bool:
    """Far from the origin, LIBSVM's own sum for a linear machine would be mostly rounding."""
    size = np.abs(machine.coefficients) @ (machine.scaled_vectors**2).sum(axis=1)
    return machine.is_linear and bool(np.finfo(float).eps * size > _ACCEPTABLE_ROUNDING)


def _vector_table(
    model: Model, machines: Sequence[Machine], signs: float
) -> tuple[Floats, Floats, np.ndarray]:
    """Each vector; its coefficient against each other class; and its own class."""
    pairs, width = model.pairs, len(machines[0].encoder.shift)
    if any(map(_cancels, machines)):  # then each machine is the one vector w
        table = np.zeros((len(pairs), pairs[-1][1]))
        table[np.arange(len(pairs)), [later - 1 for _, later in pairs]] = signs
        return np.array([each.scaled_w for each in machines]), table, np.array(pairs)[:, 0]
    vectors, (table, owners) = np.empty((len(model.support), width)), model.coefficients_by_class()
    for member, machine in zip(model.members, machines, strict=True):
        vectors[model.places_of(member)] = machine.scaled_vectors
    return vectors, signs * table, owners


def _model_text(model: Model, machines: Sequence[Machine], indices: Sequence[int]) -> str:
    """LIBSVM's f is positive for the first of two labels, and ours for the later class.

    So two classes are listed from the last. More keep their order, which settles ties, and f is
    turned around.
    """
    kernel, labels = model.machine.kernel, libsvm_labels(model.schema)
    sign = -1.0 if len(machines) > 1 else 1.0
    vectors, table, owners = _vector_table(model, machines, sign)
    order = list(range(len(labels)))[:: int(-sign)]

    def line(key: str, values: Iterable[object]) -> str:
        return " ".join([key, *map(str, values)])

    lines = [
        f"svm_type {model.task.libsvm_type}",
        f"kernel_type {kernel.type.libsvm_name}",
        *[f"gamma {kernel.gamma!r}"] * kernel.type.has_sigma,
        *(f"{key} {value!r}" for key, value in kernel.values.items()),
        f"nr_class {max(len(labels), 2)}",
        f"total_sv {len(vectors)}",
        line("rho", (-sign * machine.bias for machine in machines)),
    ]
    if model.task.target is Target.CLASSES:
        lines.append(line("label", (labels[number] for number in order)))
        if model.sigmoids is not None:
            slopes, offsets = model.sigmoids.T
            lines += [line("probA", (-slopes).tolist()), line("probB", (-sign * offsets).tolist())]
        lines.append(line("nr_sv", (np.count_nonzero(owners == number) for number in order)))
    lines.append("SV")
    for row in np.argsort(-sign * owners, kind="stable"):
        lines.append(
            line("", [*table[row].tolist(), libsvm_pairs(indices, vectors[row].tolist())])[1:]
        )
    return "\n".join(lines) + "\n"
