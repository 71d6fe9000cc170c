"""The model as a short module that needs only NumPy."""

from pathlib import Path

import numpy as np

from smo_gui.formats.files import write_atomically
from smo_gui.svm.model import Model

# The user's names reach the module only through `!a`, which writes them as string literals.
_MODULE = '''"""A support vector machine trained with SMO Visualiser."""

import numpy as np

FEATURES = {features!a}
NAMED = {named}  # whether the training data gave those names
CLASSES = {classes!a}  # for f <= 0 and for f > 0
SHIFT = np.array({shift})
DIVISOR = np.array({divisor})
B = {bias!r}
{constants}


def _by_name(X):
    """A data frame's columns are found by their names."""
    if not hasattr(X, "columns"):
        return X
    columns = {{str(column).strip(): column for column in X.columns}}
    absent = [name for name in FEATURES if name not in columns]
    if absent and NAMED:
        raise ValueError(f"X lacks columns that the model uses: {{absent}}")
    return X if absent else X[[columns[name] for name in FEATURES]]


def decision_function(X):
    """f(x) for each row of X, whose columns are FEATURES in their original units."""
    X = np.asarray(_by_name(X), dtype=float)
    if X.ndim != 2 or X.shape[1] != len(FEATURES):
        raise ValueError(f"X must have the shape (points, {{len(FEATURES)}}), not {{X.shape}}")
    if not np.isfinite(X).all():
        raise ValueError(f"Row {{np.argwhere(~np.isfinite(X))[0, 0]}} of X lacks a finite value")
    X = (X - SHIFT) / DIVISOR
{body}


def predict(X):
    return np.array(CLASSES)[(decision_function(X) > 0).astype(int)]
'''

_KERNEL_BODY = """    f = np.full(len(X), B)
    for coefficient, z in zip(VECTORS[:, 0], VECTORS[:, 1:]):
        f += coefficient * {kernel}
    return f"""


def write_python_model(path: Path, model: Model) -> None:
    machine, kernel, schema = model.machine, model.machine.kernel, model.schema
    if machine.is_linear:
        constants, body = f"W = np.array({machine.scaled_w.tolist()})", "    return X @ W + B"
    else:
        values = {"gamma": kernel.gamma, **kernel.values}
        table = np.column_stack([machine.coefficients, machine.scaled_vectors]).tolist()
        constants = (
            "".join(f"{key.upper()} = {value!r}\n" for key, value in values.items())
            + "# Each row: alpha * y, then the scaled support vector.\n"
            "VECTORS = np.array([\n" + "".join(f"    {row},\n" for row in table) + "])"
        )
        body = _KERNEL_BODY.format(kernel=kernel.type.numpy_source)
    source = _MODULE.format(
        features=[name.strip() for name in schema.features],
        named=schema.has_names,
        classes=[schema.negative.value, schema.positive.value],
        shift=machine.scaling.shift.tolist(),
        divisor=machine.scaling.divisor.tolist(),
        bias=machine.bias,
        constants=constants,
        body=body,
    )
    write_atomically(path, source)
