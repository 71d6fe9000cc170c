"""The model as a short module that needs only NumPy."""

import inspect
from pathlib import Path

import numpy as np

from smo_gui.data.dataset import Schema
from smo_gui.data.encoder import GAP, Coding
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
    # Taken column by column, the values keep their own types.
    wanted = X.columns if absent else [columns[name] for name in FEATURES]
    values = [[None if str(each) == "<NA>" else each for each in X[column]] for column in wanted]
    return np.array(values, dtype=object).T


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
UNITS = {units!a}  # each feature's % or currency sign in the training file
THOUSANDS = {thousands!a}  # the separator that its numbers had, if any
DECIMAL_MARK = {decimal_mark!a}


def _number(text):
    try:
        return float(text)
    except ValueError:
        return None


def _numbers(cells, feature):
    # Written as in the training file, or bare. A gap is NaN.
    unit, name, numbers = UNITS[feature], FEATURES[feature], []
    for row, cell in enumerate(cells):
        bare = cell.replace(unit, "").replace("(", "-").rstrip(")") if unit else cell
        if bare != cell or _number(cell) is None:
            bare = bare.replace(THOUSANDS, "").replace(DECIMAL_MARK, ".").replace(" ", "")
        if cell and _number(bare) is None:
            raise ValueError(f"Row {{row}} of X has {{cell!r}} in {{name!r}}, which is no number.")
        numbers.append(_number(bare) if cell else np.nan)
    is_bare = unit == "%" and not any("%" in cell for cell in cells)
    if is_bare and 0 < np.nanmax(np.abs(numbers), initial=0) <= 1:
        raise ValueError(f"{{name!r}} may hold fractions or percentages. Write them with %.")
    return np.array(numbers)


def _spelled(value, known):
    # As one of the known categories, if it is one. A gap is the empty text.
    text = "" if value is None else str(value).strip()
    if text in known:
        return text
    alike = [name for name in known if len(text) > 1 and name.casefold() == text.casefold()]
    if _number(text) is not None:
        alike += [name for name in known if _number(name) == _number(text)]
    return alike[0] if alike else "" if text.lower() in GAP_MARKS else text


def _coded(X, is_from_pandas):
    columns = []
    for feature in range(len(FEATURES)):
        meanings = [meaning for source, meaning in CODING if source == feature]
        known = [meaning for meaning in meanings if isinstance(meaning, str)]
        cells = [_spelled(value, known) for value in X[:, feature]]
        if is_from_pandas:
            cells = [cell or READ_AS_NAN[feature] for cell in cells]
        has_gap = np.array(cells) == ""
        for meaning in meanings:
            if known:
                column = np.array(cells) == meaning
            else:
                column = np.where(has_gap, meaning, _numbers(cells, feature))
            columns.append(np.where(has_gap & (not FILLS_GAPS), np.nan, column))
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


def _reads_text(schema: Schema) -> bool:
    """Return whether the module must read text: categories, gaps, or numbers such as $1,200."""
    layout = schema.layout
    has_commas = layout is not None and (layout.thousands_comma or layout.decimal_comma)
    return schema.needs_coding or bool(schema.units) or has_commas


def _coding_source(model: Model) -> str:
    coding, schema = model.machine.encoder.coding, model.schema
    if not _reads_text(schema):
        return ""
    count = len(schema.features)
    coding = coding or Coding(np.arange(count), np.zeros(count, bool), np.zeros(count))
    has_commas = bool(schema.layout and schema.layout.decimal_comma)
    has_thousands = bool(schema.units or (schema.layout and schema.layout.thousands_comma))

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
        lost=lost,
        units=list(schema.units) or [""] * count,
        thousands="." if has_commas else "," if has_thousands else "",
        decimal_mark="," if has_commas else ".",
        fills_gaps=schema.fills_gaps,
        marks=sorted(MISSING_MARKS),
        columns=columns,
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
    reads_text = _reads_text(schema)
    source = _MODULE.format(
        features=[name.strip() for name in schema.features],
        named=schema.has_names,
        classes=[each.value for each in schema.classes],
        shift=encoder.shift.tolist(),
        divisor=encoder.divisor.tolist(),
        biases=[each.bias for each in machines],
        constants=constants + _coding_source(model),
        kind="object" if reads_text else "float",
        origin='    is_from_pandas = hasattr(X, "iloc")\n' if reads_text else "",
        code="    X = _coded(X, is_from_pandas)\n" if reads_text else "",
        sources="[source for source, _ in CODING]" if reads_text else "range(len(FEATURES))",
        body=body,
        answers=_answers(model),
    )
    write_atomically(path, source)
