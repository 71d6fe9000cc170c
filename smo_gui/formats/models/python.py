"""The model as a short module that needs only NumPy."""

import inspect
from pathlib import Path

import numpy as np

from smo_gui.data.encoder import GAP
from smo_gui.formats.arrays.prediction import category_lost_by_pandas
from smo_gui.formats.files import write_atomically
from smo_gui.formats.tables.cells import MISSING_MARKS
from smo_gui.svm import combining
from smo_gui.svm.model import Model

# The user's names reach the module only through `!a`, which writes them as string literals.
_MODULE = '''"""A support vector machine trained with SMO Visualiser."""

import warnings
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


def _has_gap(X, sources):
    """Tell the rows that lack a value, and name the first in a warning."""
    if np.isinf(X).any():
        row, column = np.argwhere(np.isinf(X))[0]
        raise ValueError(f"Row {{row}} of X is infinite in {{FEATURES[sources[column]]!r}}.")
    for row, column in np.argwhere(np.isnan(X))[:1]:
        name = FEATURES[sources[column]]
        warnings.warn(f"Rows with a gap get no answer, such as row {{row}} in {{name!r}}.")
    return np.isnan(X).any(axis=1)


def decision_function(X):
    """f(x) for each row of X, whose columns are FEATURES in their original units.

    With more than two classes there is a column for each pair, positive for its later class.
    A row with a gap that the model does not fill gets NaN, and a warning.
    """
{origin}    X = np.asarray(_by_name(X), dtype={kind})
    if X.ndim != 2 or X.shape[1] != len(FEATURES):
        raise ValueError(f"X must have the shape (points, {{len(FEATURES)}}), not {{X.shape}}")
{code}    has_gap = _has_gap(X, {sources})
    X = (np.nan_to_num(X) - SHIFT) / DIVISOR
{body}
    f[has_gap] = np.nan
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
# For each feature, the training file's category that pandas reads as NaN, or the empty text.
READ_AS_NAN = {lost!a}


def _spelled(value, known):
    # As one of the known categories, if it is one. A gap is the empty text.
    text = "" if value is None else str(value).strip()
    for name in known:
        if text == name or (isinstance(value, float) and text == name + ".0"):
            return name
    alike = [name for name in known if len(text) > 1 and name.casefold() == text.casefold()]
    return alike[0] if alike else "" if text.lower() in GAP_MARKS else text


def _coded(X, is_from_pandas):
    columns = []
    for feature in range(len(FEATURES)):
        meanings = [meaning for source, meaning in CODING if source == feature]
        known = [meaning for meaning in meanings if isinstance(meaning, str)]
        cells = [_spelled(value, known) for value in X[:, feature]]
        if is_from_pandas:
            cells = [cell or READ_AS_NAN[feature] for cell in cells]
        for meaning in meanings:
            column = [float(cell == meaning if known else cell or meaning) for cell in cells]
            columns.append(np.where([FILLS_GAPS or cell != "" for cell in cells], column, np.nan))
    return np.transpose(columns)"""

_QUANTITY = """def predict(X):
    return decision_function(X)
"""
_BEST_CLASS = """def _best_class(scores, has_gap):
    answers = np.array(CLASSES)[scores.argmax(axis=1)]
    if not has_gap.any():
        return answers
    return np.where(has_gap, np.nan if answers.dtype.kind == "f" else None, answers)
"""
_VOTE = """def predict(X):
    f = decision_function(X).reshape(-1, len(B))
    return _best_class(votes(f, len(CLASSES), {zero_is_later}), np.isnan(f[:, 0]))
"""
_MOST_PROBABLE = """def predict_proba(X):
    \"""With a column for each of CLASSES.\"""
    f = decision_function(X).reshape(-1, len(B))
    return np.where(np.isnan(f[:, :1]), np.nan, probabilities(f, len(CLASSES), {sigmoids}))


def predict(X):
    \"""The class with the largest weight times probability.\"""
    p = predict_proba(X)
    return _best_class(p * {weights}, np.isnan(p[:, 0]))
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
    lost = [
        (schema.layout and category_lost_by_pandas(schema.categories_of(k))) or ""
        for k in range(len(schema.features))
    ]
    return _CODING.format(
        lost=lost, fills_gaps=schema.fills_gaps, marks=sorted(MISSING_MARKS), columns=columns
    )


def _answers(model: Model) -> str:
    if not model.schema.classes:
        return _QUANTITY
    if model.sigmoids is None:
        answers = _VOTE.format(zero_is_later=model.zero_is_later)
        return f"{inspect.getsource(combining.votes)}\n\n{_BEST_CLASS}\n\n{answers}"
    weights = 1 if model.class_weights is None else model.class_weights.tolist()
    answers = _MOST_PROBABLE.format(sigmoids=model.sigmoids.tolist(), weights=weights)
    return f"{inspect.getsource(combining.probabilities)}\n\n{_BEST_CLASS}\n\n{answers}"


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
        origin='    is_from_pandas = hasattr(X, "iloc")\n' if schema.needs_coding else "",
        code="    X = _coded(X, is_from_pandas)\n" if schema.needs_coding else "",
        sources="[source for source, _ in CODING]"
        if schema.needs_coding
        else "range(len(FEATURES))",
        body=body,
        answers=_answers(model),
    )
    write_atomically(path, source)
