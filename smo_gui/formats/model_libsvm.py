"""The model for LIBSVM's `svm-predict`, and its scaling for `svm-scale -r`."""

from pathlib import Path

import numpy as np

from smo_gui.data.errors import InputError
from smo_gui.formats.files import write_atomically
from smo_gui.formats.points import libsvm_labels
from smo_gui.svm.model import NamedModel

_ACCEPTABLE_ROUNDING = 1e-7


def range_path(model_path: Path) -> Path:
    return model_path.with_suffix(".range")


def _notes(path: Path, model: NamedModel) -> list[str]:
    notes, schema = [], model.schema
    if libsvm_labels(schema)[0] == "+1":
        notes.append(f"For LIBSVM, +1 is {schema.positive.text} and -1 is {schema.negative.text}.")
    if model.machine.scaling.method != "none":
        notes.append(f"Scale data for it first, with: svm-scale -r {range_path(path).name} DATA")
    return notes


def write_libsvm_model(path: Path, model: NamedModel) -> list[str]:
    machine, kernel = model.machine, model.machine.kernel
    if kernel.type.libsvm_name is None:
        raise InputError(f"LIBSVM has no {kernel.name} kernel.")
    vectors, coefficients = machine.scaled_vectors, machine.coefficients
    rounding = np.finfo(float).eps * (np.abs(coefficients) @ (vectors**2).sum(axis=1))
    if machine.is_linear and rounding > _ACCEPTABLE_ROUNDING:
        # Far from the origin LIBSVM's own sum would cancel to noise, so give it w itself.
        vectors, coefficients = machine.scaled_w[None], np.ones(1)

    fields = {"sigma": f"gamma {kernel.gamma!r}", "coef0": f"coef0 {kernel.coef0!r}"}
    fields["degree"] = f"degree {kernel.degree}"
    lines = [
        "svm_type c_svc",
        f"kernel_type {kernel.type.libsvm_name}",
        *(fields[parameter] for parameter in kernel.type.parameters),
        "nr_class 2",
        f"total_sv {len(vectors)}",
        f"rho {-machine.bias!r}",
        "label {} {}".format(*libsvm_labels(model.schema)),
        f"nr_sv {np.count_nonzero(coefficients > 0)} {np.count_nonzero(coefficients < 0)}",
        "SV",
    ]
    order = np.argsort(coefficients < 0, kind="stable")  # the first label's vectors come first
    for coefficient, vector in zip(
        coefficients[order].tolist(), vectors[order].tolist(), strict=True
    ):
        values = " ".join(f"{index}:{value!r}" for index, value in enumerate(vector, 1))
        lines.append(f"{coefficient!r} {values}")

    scaling = machine.scaling
    if scaling.method != "none":  # svm-scale sends each feature's two ends to −1 and 1
        ends = np.column_stack([scaling.shift - scaling.divisor, scaling.shift + scaling.divisor])
        rows = [f"{index} {low!r} {high!r}\n" for index, (low, high) in enumerate(ends.tolist(), 1)]
        write_atomically(range_path(path), "x\n-1 1\n" + "".join(rows))
    write_atomically(path, "\n".join(lines) + "\n")
    return _notes(path, model)
