"""Alphas as programs print them: a column, a row, or the output of NumPy, MATLAB, R or pandas."""

import io
import re
from pathlib import Path

import numpy as np

from smo_gui.data.dataset import MAX_MAGNITUDE, MAX_ROWS
from smo_gui.data.errors import InputError, naming
from smo_gui.formats.files import read_bytes
from smo_gui.formats.text import decode_text
from smo_gui.language import mark, tr
from smo_gui.teach.judgement import Printed

_NUMBER = re.compile(r"[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,3}))?", re.ASCII)
_DECORATION = re.compile(
    r"#.*"
    r"|\b(?:np\.|numpy\.)?(?:array|matrix|tensor|float\d\d)\("
    r"|\b(?:dtype ?[=:] ?[\w.]+|shape=\([\d, ]*\)|Name: [^,\n]*|Length: \d+)"
    r"|^[ \t]*\[\d+,?\](?=[ \t]+[-\d])"  # R numbers its lines
    r"|\[,1\]"
    r"|^[ \t]*Columns? \d+.*",  # and MATLAB its blocks
    re.MULTILINE,
)
_NAME = re.compile(
    r"\A[\s,;\"]*(?!nan|inf)[^\W\d][\w.]{0,40}(?: [^\W\d]+){0,5}\"?[ \t]*(?:[=:]|\n)", re.IGNORECASE
)
_COMMON_FACTOR = re.compile(r"\A\s*1\.0+e([+-]\d{1,2}) ?\*")  # MATLAB's "1.0e+03 *"


def read_alphas(path: Path, count: int) -> Printed:
    """`count` is how many are expected. It only settles what a comma means."""
    content = read_bytes(path)
    if content.startswith(b"\x93NUMPY"):
        return _from_npy(path, content)
    with naming(path.name):
        text, _ = decode_text(content)
    return parse_numbers(text, path.name, count)


def parse_bias(text: str) -> Printed | None:
    if not text.strip():
        return None
    bias = parse_numbers(text, "b", 1)
    if len(bias.values) != 1:
        raise InputError(tr("b must be one number, not {text!r}.", text=text))
    return bias


def parse_numbers(text: str, name: str, count: int) -> Printed:
    text = "\n".join(text.replace("−", "-").splitlines())
    if "..." in text:
        raise InputError(
            tr(
                "{name} holds '...', where printing left values out. Write them all, for instance "
                "with numpy.savetxt('alphas.txt', alphas).",
                name=name,
            )
        )
    text = _NAME.sub(lambda found: "\n" * found[0].count("\n"), _DECORATION.sub(" ", text))
    factor = _COMMON_FACTOR.match(text)
    text = re.sub(r"[][(){};\"']", " ", text[factor.end() if factor else 0 :])
    words = text.replace(",", " ").split()
    lines = [line.replace(",", " ").split() for line in text.split("\n") if line.strip(", \t")]
    if len(words) != count:
        row_numbers = [line[0] for line in lines if len(line) == 2]
        if row_numbers in ([str(k + base) for k in range(count)] for base in (0, 1)):
            words = [line[1] for line in lines if len(line) == 2]
        elif len(text.split()) == count and "." not in text:  # decimal commas
            words = text.replace(",", ".").split()
    if not 0 < len(words) <= MAX_ROWS:
        fault = (
            mark("{name} holds too many numbers.") if words else mark("{name} holds no numbers.")
        )
        raise InputError(tr(fault, name=name))

    for word in words:
        number = _NUMBER.fullmatch(word)
        if not number or not abs(float(word)) <= MAX_MAGNITUDE:
            line = text.count("\n", 0, max(text.find(word), 0)) + 1
            raise InputError(
                tr(
                    "{name}, line {line}: {word!r} is not a finite number.",
                    name=name,
                    line=line,
                    word=word[:40],
                )
            )
    found, scale = as_printed(words), 10.0 ** int(factor[1]) if factor else 1.0
    return Printed(scale * found.values, scale * found.rounding)


def as_printed(words: list[str]) -> Printed:
    """Finite numbers, all from one print statement."""
    exponents, digits = [], []  # of the last printed digit, and how many are significant
    for number in filter(None, map(_NUMBER.fullmatch, words)):
        whole, fraction, exponent = number.groups("")
        exponents.append(int(exponent or 0) - len(fraction))
        digits.append(len((whole + fraction).lstrip("0")))
    values = np.array(words, float)
    # A program prints a fixed number of decimals or of digits, and may drop trailing zeros.
    leading = np.where(values != 0, np.add(exponents, digits), -400)
    last_place = np.maximum(min(exponents), leading - max(digits)).clip(-300, 100)
    return Printed(values, 10.0**last_place / 2)


def _from_npy(path: Path, content: bytes) -> Printed:
    from numpy.lib import format as npy

    try:
        stream = io.BytesIO(content)
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        _, _, dtype = read_header(stream)
        if dtype.kind not in "fiu":
            raise ValueError(tr("it holds {kind} values", kind=dtype))
        values = np.frombuffer(stream.read(), dtype).astype(float)
    except Exception as error:  # NumPy's header parser raises many kinds
        raise InputError(
            tr("{name} is not a readable array of numbers: {cause}", name=path.name, cause=error)
        ) from error
    if not (np.abs(values) <= MAX_MAGNITUDE).all():
        raise InputError(tr("{name} holds a value that is not a finite number.", name=path.name))
    return Printed(values, np.zeros(len(values)))
