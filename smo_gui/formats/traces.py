"""A solver's printed steps, among whatever else it printed: i, j, αᵢ, αⱼ and perhaps b."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from smo_gui.data.errors import InputError, naming
from smo_gui.formats.alphas import as_printed
from smo_gui.formats.files import read_bytes
from smo_gui.formats.text import decode_text
from smo_gui.language import tr
from smo_gui.teach.diagnosis import NO_STEP_CAUSES
from smo_gui.teach.judgement import Printed
from smo_gui.teach.traces.trace import Trace

MAX_STEPS = 200_000
_LONGEST_LINE = 400

# For each language: the line to print after a step, and the number of its first row.
PRINTING = {
    "Python": ("print(i, j, alpha[i], alpha[j], b)", 0),
    "MATLAB": (r"fprintf('%d %d %.17g %.17g %.17g\n', i, j, alpha(i), alpha(j), b);", 1),
    "R": (r'cat(sprintf("%d %d %.17g %.17g %.17g\n", i, j, alpha[i], alpha[j], b))', 1),
    "C++": (r'printf("%d %d %.17g %.17g %.17g\n", i, j, alpha[i], alpha[j], b);', 0),
}

_NUMBER = re.compile(
    r"(?<![\w.])[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?|nan|inf)(?!\w)", re.I | re.A
)
# R numbers its lines, NumPy names its types, and people label values as in alpha[3]=.
_DECORATION = re.compile(
    r"^\[1\]|(?:np\.)?(?:(?:float|int)\d\d|array|matrix|tensor)(?=\()"
    r"|(?<=\w)[(\[]\d+[)\]](?= ?[=:])"
)


def read_trace(path: Path, count: int, first: int) -> Trace:
    content = read_bytes(path)
    with naming(path.name):
        text, _ = decode_text(content)
    return parse_trace(text, path.name, count, first)


def parse_trace(text: str, name: str, count: int, first: int) -> Trace:
    """There are `count` rows, numbered from `first`."""
    with naming(name):
        lines, words = zip(*_step_lines(text), strict=True)
        table = np.array(words, object)  # as text, one long word would widen them all
        pairs = table[:, :2].astype(float) - first
        for step, column in np.argwhere((pairs < 0) | (pairs >= count))[:1]:
            raise InputError(
                tr(
                    "line {line} has the row {row}, but rows run from {first} to {last}. Check "
                    "whether yours count from 0 or from 1, and that the data is the same.",
                    line=lines[step],
                    row=table[step, column],
                    first=first,
                    last=count - 1 + first,
                )
            )
    biases = _printed(table[:, 4]) if table.shape[1] == 5 else None
    return Trace(pairs.astype(np.intp), _printed(table[:, 2:4]), biases)


def _step_lines(text: str) -> list[tuple[int, list[str]]]:
    """A program prints every step alike. So they are the commonest lines that could be steps."""
    by_shape: defaultdict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for number, line in enumerate(text.replace("−", "-").splitlines(), 1):
        line = _DECORATION.sub(" ", line) if len(line) <= _LONGEST_LINE else ""
        words = _NUMBER.findall(line)
        if len(words) in (4, 5) and _are_rows(*map(float, words[:2])):
            found = by_shape[re.sub(r"[\s()\[\]\"]", "", _NUMBER.sub("#", line))]
            found.append((number, words))
            if len(found) > MAX_STEPS:
                raise InputError(
                    tr("it has more steps than the limit of {limit:,}.", limit=MAX_STEPS)
                )
    if not by_shape:
        raise InputError(
            tr("no line holds a step: i, j, αᵢ, αⱼ and perhaps b.") + " " + tr(NO_STEP_CAUSES)
        )
    bare = [shape for shape in by_shape if not re.search(r"[^#,;|]", shape)]
    return max((by_shape[shape] for shape in bare or by_shape), key=len)


def _are_rows(i: float, j: float) -> bool:
    return i.is_integer() and j.is_integer() and i != j and min(i, j) >= 0


def _printed(words: np.ndarray) -> Printed:
    values = words.astype(float)
    is_finite, rounding = np.isfinite(values), np.zeros(values.shape)
    if is_finite.any():
        found = as_printed(words[is_finite].tolist())
        rounding[is_finite] = found.rounding.clip(
            max=found.most_rounding * np.abs(found.values).max()
        )
    return Printed(values, rounding)
