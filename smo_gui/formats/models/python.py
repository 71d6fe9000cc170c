"""The model as a short module that needs only NumPy."""

import inspect
from pathlib import Path

import numpy as np

from smo_gui.data.encoder import GAP
from smo_gui.formats.files import write_atomically
from smo_gui.formats.tables.cells import MISSING_MARKS
from smo_gui.svm import combining
from smo_gui.svm.model import Model

# The user's names reach the module only through `!a`, which writes them as string literals.
_MODULE = '''"""A support vector machine trained with SMO Visualiser."""

from itertools import combinations

import numpy as np

FEATURES = {features!a}
NAMED = {named}  # whether the training data gave those names
CLASSES = {classes!a}
SHIFT = np.array({shift})
DIVISOR = np.array({divisor})
B = np.array({biases})  # for each machine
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
    """f(x) for each row of X, whose columns are FEATURES in their original units.

    With more than two classes there is a column for each pair, positive for its later class.
    """
    X = np.asarray(_by_name(X), dtype={kind})
    if X.ndim != 2 or X.shape[1] != len(FEATURES):
        raise ValueError(f"X must have the shape (points, {{len(FEATURES)}}), not {{X.shape}}")
{code}    if not np.isfinite(X).all():
        raise ValueError(f"Row {{np.argwhere(~np.isfinite(X))[0, 0]}} of X lacks a finite value")
    X = (X - SHIFT) / DIVISOR
{body}
    return f if len(B) > 1 else f[:, 0]


{answers}'''

_KERNEL_BODY = """    f = np.tile(B, (len(X), 1))
    for z, machines, coefficients in VECTORS:
        z = np.array(z)
        f[:, machines] += np.outer({kernel}, coefficients)"""

_CODING = """
FILLS_GAPS = {fills_gaps}
GAP_MARKS = {marks}
# Each coded column: its feature; and the category that it indicates, or the value that fills it.
CODING = {columns!a}


def _spelled(value, known):
    # As one of the known categories, if it is one. A gap is the empty text.
    text = "" if value is None else str(value).strip()
    for name in known:
        if text == name or (isinstance(value, float) and text == name + ".0"):
            return name
    alike = [name for name in known if len(text) > 1 and name.casefold() == text.casefold()]
    return alike[0] if alike else "" if text.lower() in GAP_MARKS else text


def _coded(X):
    columns = []
    for feature in range(len(FEATURES)):
        meanings = [meaning for source, meaning in CODING if source == feature]
        known = [meaning for meaning in meanings if isinstance(meaning, str)]
        cells = [_spelled(value, known) for value in X[:, feature]]
        if not FILLS_GAPS and "" in cells:
            raise ValueError(f"Row {{cells.index('')}} of X lacks a value")
        for meaning in meanings:
            columns.append([float(cell == meaning if known else cell or meaning) for cell in cells])
    return np.transpose(columns)"""

_QUANTITY = """def predict(X):
    return decision_function(X)
"""
_VOTE = """def predict(X):
    f = decision_function(X).reshape(-1, len(B))
    return np.array(CLASSES)[votes(f, len(CLASSES)).argmax(axis=1)]
"""
_MOST_PROBABLE = """def predict_proba(X):
    \"""With a column for each of CLASSES.\"""
    return probabilities(decision_function(X).reshape(-1, len(B)), len(CLASSES), {sigmoids})


def predict(X):
    return np.array(CLASSES)[predict_proba(X).argmax(axis=1)]
"""


def _coding_source(model: Model) -> str:
    coding, schema = model.machine.encoder.coding, model.schema
    if coding is None:
        return ""

    def meaning(feature: int, value: float) -> str | float:
        names = schema.categories_of(feature)
        return value if names is None else "" if value == GAP else names[int(value)]

    sources = coding.sources.tolist()
    columns = list(
        zip(sources, map(meaning, sources, coding.values.tolist(), strict=True), strict=True)
    )
    return _CODING.format(
        fills_gaps=schema.fills_gaps, marks=sorted(MISSING_MARKS), columns=columns
    )


def _answers(model: Model) -> str:
    if not model.schema.classes:
        return _QUANTITY
    if model.sigmoids is None:
        return f"{inspect.getsource(combining.votes)}\n\n{_VOTE}"
    answers = _MOST_PROBABLE.format(sigmoids=model.sigmoids.tolist())
    return f"{inspect.getsource(combining.probabilities)}\n\n{answers}"


def _vector_lines(model: Model) -> str:
    uses: list[dict[int, float]] = [{} for _ in model.support]
    for number, member in enumerate(model.members):
        for place, beta in zip(
            model.places_of(member), member.machine.coefficients.tolist(), strict=True
        ):
            uses[place][number] = beta
    vectors = model.machine.encoder.apply(model.vectors).tolist()
    rows = zip(vectors, uses, strict=True)
    return "".join(f"    ({z}, {list(use)}, {list(use.values())}),\n" for z, use in rows)


def write_python_model(path: Path, model: Model, _: object = None) -> None:
    machines, schema = [member.machine for member in model.members], model.schema
    kernel, encoder = model.machine.kernel, model.machine.encoder
    if kernel.type.is_linear:
        constants = f"W = np.array({np.array([each.scaled_w for each in machines]).tolist()})"
        body = "    f = X @ W.T + B"
    else:
        values = {"gamma": kernel.gamma, **kernel.values}
        constants = (
            "".join(f"{key.upper()} = {value!r}\n" for key, value in values.items())
            + "# Each scaled support vector, the machines that use it, and their coefficients.\n"
            + f"VECTORS = [\n{_vector_lines(model)}]"
        )
        body = _KERNEL_BODY.format(kernel=kernel.type.numpy_source)
    source = _MODULE.format(
        features=[name.strip() for name in schema.features],
        named=schema.has_names,
        classes=[each.value for each in schema.classes],
        shift=encoder.shift.tolist(),
        divisor=encoder.divisor.tolist(),
        biases=[each.bias for each in machines],
        constants=constants + _coding_source(model),
        kind="object" if schema.needs_coding else "float",
        code="    X = _coded(X)\n" * schema.needs_coding,
        body=body,
        answers=_answers(model),
    )
    write_atomically(path, source)
