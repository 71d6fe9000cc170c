"""A worksheet as one LaTeX file, with its pictures in TikZ."""

import re
import unicodedata

import numpy as np

from smo_gui.data.dataset import Floats
from smo_gui.formats.worksheets.sheet import Block, Heading, Questions, Table
from smo_gui.picture.layers import Labels, Lines, Marks, Picture, Shape
from smo_gui.teach.explanation import PairStep
from smo_gui.teach.formulas import Fraction, rows_of

_TEXT = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # or they would be a line break's options
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"“": "``", "”": "''", "…": r"\dots{}", '"': "''"},
}
_MATHS = {
    **dict(
        zip(
            "αηγσΣΔΠ",
            [r"\alpha", r"\eta", r"\gamma", r"\sigma", r"\Sigma", r"\Delta", r"\Pi"],
            strict=True,
        )
    ),
    **dict(zip("−·‖≤≥∞′", [r"-", r"\cdot", r"\|", r"\le", r"\ge", r"\infty", r"{}'"], strict=True)),
    **{"₁": "{}_1", "₂": "{}_2", "ₖ": "{}_k", "⁻": "{}^-", "ᵈ": "{}^d"},
    **{sign: f"{{}}^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{"×": r"\times", "÷": r"\div"},
    **{sign: sign for sign in "<>|"},
}
_TAGS = {"<i>": "", "</i>": "", "<sub>": "_{", "</sub>": "}", "<b>": r"\mathbf{", "</b>": "}"}
_WORD = "(?:[a-z]{2,}|[\u3000-\u9fff\uff00-\uffef])"
_FORMULA_PARTS = re.compile(
    rf"</?\w+>|(?P<function>max|min)|(?P<words>,? ?{_WORD}(?:[ ,]*{_WORD})* ?)|."
)
_CM = 2.54 / 96  # for each pixel
_PREAMBLE = r"""\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
"""


def as_latex(blocks: list[Block]) -> str:
    """For pdfLaTeX, unless its text needs XeLaTeX."""
    body = "\n\n".join(map(_block, blocks))
    program, kind, fonts = "pdflatex", "article", ""
    if re.search("[\u3000-\u9fff]", body):
        program, kind = "xelatex", "ctexart"
    elif re.search("[^\0-\x7fÀ-ÏÑ-Ýß-ïñ-ýÿ]", body):
        program, fonts = "xelatex", "\\usepackage{fontspec}\n"
    start = f"% !TeX program = {program}\n\\documentclass[a4paper]{{{kind}}}\n{fonts}{_PREAMBLE}"
    return f"{start}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _text(text: str) -> str:
    def escaped(sign: str) -> str:
        if sign in _MATHS:
            return rf"\ensuremath{{{_MATHS[sign]}}}"
        return _TEXT.get(sign, sign if sign.isprintable() else " ")

    return "".join(map(escaped, unicodedata.normalize("NFC", text)))


def _maths(side: str | Fraction) -> str:
    """From the Step tab's markup."""
    if isinstance(side, Fraction):
        return rf"{_maths(side.before)} \frac{{{_maths(side.top)}}}{{{_maths(side.bottom)}}}"

    def part(found: re.Match[str]) -> str:
        if found["function"] or found["words"]:
            return rf"\{found[0]}" if found["function"] else rf"\text{{{found[0]}}}"
        return _MATHS[found[0]] + " " if found[0] in _MATHS else _TAGS.get(found[0], found[0])

    return _FORMULA_PARTS.sub(part, side).replace("}*", "}^*").replace("}{}'", "}'")


def _block(block: Block) -> str:
    match block:
        case Heading(text, is_title):
            command = r"\clearpage\section*" if is_title else r"\subsection*"
            return f"{command}{{{_text(text)}}}"
        case Questions(texts):
            return _environment("enumerate", [rf"\item {_text(text)}" for text in texts])
        case Table(rows):
            head, *lines = (" & ".join(map(_text, row)) + r" \\" for row in rows)
            shape = "{l|" + "r" * (len(rows[0]) - 1) + "}"
            return _environment(
                "center", [_environment("tabular", [shape, head, r"\hline", *lines])]
            )
        case PairStep():
            lines = [
                f"{_maths(name)} &= " + " = ".join(map(_maths, sides))
                for name, *sides in rows_of(block)
            ]
            return _environment("align*", [" \\\\\n".join(lines)])
        case Picture():
            return _environment("center", [_environment("tikzpicture", _drawing(block))])
    return _text(block)


def _environment(name: str, lines: list[str]) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])


def _colour(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[-6:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _opacity(colour: str) -> str:
    return f"opacity={int(colour[1:-6] or 'ff', 16) / 255:.2f}"


def _drawing(picture: Picture) -> list[str]:
    viewport = picture.page.viewport
    left, right, bottom, top = viewport.bounds

    def places(X: Floats) -> list[str]:
        pixels = viewport.to_pixels(np.array(X, float)).clip(-2000, 2000) * _CM
        return [f"({x:.3f},{-y:.3f})" for x, y in pixels.tolist()]

    box = " rectangle ".join(places(np.array([[left, bottom], [right, top]])))
    lines = [rf"\draw[gray] {box};"]
    for axis, (title, ticks, _) in enumerate(picture.axes):
        side, ends = ("below", "left")[axis], viewport.bounds[2 * axis : 2 * axis + 2]
        titled = ("below=14pt", "rotate=90,above=24pt")[axis]
        for value, text, look in [
            *((*tick, side) for tick in ticks),
            (sum(ends) / 2, title, titled),
        ]:
            [place] = places(np.array([(left, value) if axis else (value, bottom)]))
            lines.append(rf"\node[{look}] at {place} {{\small {_text(text)}}};")
    lines.append(rf"\clip {box};")
    for layer in picture.layers.values():
        if isinstance(layer, Lines):
            colour, width, dashes = layer.stroke
            look = f"draw={_colour(colour)},{_opacity(colour)},line width={0.6 * width:.2f}pt"
            for curve in layer.curves:
                path = " -- ".join(places(np.vstack([curve[:-1:3], curve[-1:]])))
                lines.append(rf"\draw[{look}{',dashed' * bool(dashes)}] {path};")
        elif isinstance(layer, Marks):
            lines += _marks(layer, places(layer.X))
        elif isinstance(layer, Labels):
            texts = zip(places(layer.X), map(_text, layer.texts), strict=True)
            lines += [rf"\node at {place} {{\small {text}}};" for place, text in texts]
    return lines


def _marks(marks: Marks, places: list[str]) -> list[str]:
    lines = []
    for place, kind in zip(places, marks.kinds, strict=True):
        symbol = marks.symbols[kind]
        r = f"{symbol.radius * _CM * (1 if symbol.shape is Shape.CIRCLE else 1.3):.3f}"
        path = {
            Shape.TRIANGLE: f"+(90:{r}) -- +(210:{r}) -- +(330:{r}) -- cycle",
            Shape.CROSS: f"+(45:{r}) -- +(225:{r}) +(135:{r}) -- +(315:{r})",
        }.get(symbol.shape, f"circle ({r})")
        look = [f"draw={_colour(symbol.outline)}", *["densely dashed"] * symbol.is_dashed]
        look += [f"fill={_colour(symbol.fill)}"] if symbol.fill else []
        lines.append(rf"\draw[{','.join(look)}] {place} {path};")
    return lines
