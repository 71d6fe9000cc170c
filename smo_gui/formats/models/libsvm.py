"""The model for LIBSVM's `svm-predict`, and its scaling for `svm-scale -r`."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from smo_gui.data.dataset import Schema
from smo_gui.data.errors import InputError
from smo_gui.data.scaling import IGNORING
from smo_gui.formats.files import write_atomically
from smo_gui.formats.points import libsvm_labels, libsvm_pairs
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


def write_model(path: Path, model: Model) -> list[str]:
    schema, machine, ranges, notes = model.schema, model.machine, _range_path(path), []
    if libsvm_labels(schema)[0] == "+1":
        notes.append(
            tr(
                "For LIBSVM, +1 is {positive} and -1 is {negative}.",
                positive=schema.positive.text,
                negative=schema.negative.text,
            )
        )
    needs_ranges, owned_ranges = _needs_ranges(schema, model.settings), _owns_ranges(path)
    indices = schema.indices
    if needs_ranges and 0 in indices:
        machine, indices = _unshifted(machine, schema)
    write_atomically(path, _model_text(machine, schema, indices))
    if needs_ranges:
        write_atomically(ranges, _signed(_range_lines(machine, schema, indices).encode()))
        notes.append(
            tr("Scale data for it first, with: svm-scale -r {name} DATA", name=ranges.name)
        )
    elif owned_ranges:  # of the model that was just replaced
        ranges.unlink()
    elif ranges.exists():
        notes.append(
            tr("It takes data as in the training file: {name} is no part of it.", name=ranges.name)
        )
    return notes


def _range_path(model_path: Path) -> Path:
    return model_path.with_suffix(".range")


def _needs_ranges(schema: Schema, settings: Settings) -> bool:
    """An index that is no feature adds nothing to x·z, but would add to ‖x − z‖."""
    has_spare_indices = len(schema.indices) < len(schema.all_indices)
    return settings.scale != "none" or (
        has_spare_indices and KERNELS[settings.kernel].is_stationary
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
    indices, scaling = list(schema.indices), machine.scaling
    feature = indices.index(0)
    offset = scaling.shift[feature] / scaling.divisor[feature]
    if not 0 < abs(offset) < _FARTHEST_ZERO:
        return machine, indices
    moved = scaling.shift * np.equal(indices, 0)
    scaling = replace(scaling, shift=scaling.shift - moved)
    if machine.kernel.type.is_stationary:
        return replace(machine, scaling=scaling), indices
    # x·z gains offset·z₀. One more index, where any value scales to 1, takes that away again.
    amends = -offset * machine.scaled_vectors[:, feature]
    scaling = replace(
        scaling, shift=np.append(scaling.shift, -_VAST), divisor=np.append(scaling.divisor, _VAST)
    )
    vectors = np.column_stack([machine.vectors - moved, (amends - 1) * _VAST])
    indices.append(max(schema.all_indices) + 1)
    return replace(machine, scaling=scaling, vectors=vectors), indices


def _range_lines(machine: Machine, schema: Schema, indices: Sequence[int]) -> str:
    """svm-scale sends a feature's two ends to −1 and 1, and drops it if they are equal."""
    scaling, ends = machine.scaling, dict.fromkeys(schema.all_indices, (0.0, 0.0))
    for index, shift, divisor in zip(
        indices, scaling.shift.tolist(), scaling.divisor.tolist(), strict=True
    ):
        if divisor != IGNORING:
            ends[index] = (shift - divisor, shift + divisor)
    return "".join(f"{index} {low!r} {high!r}\n" for index, (low, high) in ends.items())


def _model_text(machine: Machine, schema: Schema, indices: Sequence[int]) -> str:
    kernel, vectors, coefficients = machine.kernel, machine.scaled_vectors, machine.coefficients
    rounding = np.finfo(float).eps * (np.abs(coefficients) @ (vectors**2).sum(axis=1))
    if machine.is_linear and rounding > _ACCEPTABLE_ROUNDING:
        # Far from the origin LIBSVM's own sum would cancel to noise, so give it w itself.
        vectors, coefficients = machine.scaled_w[None], np.ones(1)

    lines = [
        "svm_type c_svc",
        f"kernel_type {kernel.type.libsvm_name}",
        *[f"gamma {kernel.gamma!r}"] * kernel.type.has_sigma,
        *(f"{key} {value!r}" for key, value in kernel.values.items()),
        "nr_class 2",
        f"total_sv {len(vectors)}",
        f"rho {-machine.bias!r}",
        "label {} {}".format(*libsvm_labels(schema)),
        f"nr_sv {np.count_nonzero(coefficients > 0)} {np.count_nonzero(coefficients < 0)}",
        "SV",
    ]
    order = np.argsort(coefficients < 0, kind="stable")  # the first label's vectors come first
    pairs = zip(coefficients[order].tolist(), vectors[order].tolist(), strict=True)
    lines += [f"{beta!r} {libsvm_pairs(indices, vector)}" for beta, vector in pairs]
    return "\n".join(lines) + "\n"
