"""A pair step's formulas with its numbers filled in, in the HTML that Qt's labels can set."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from smo_gui.data.words import number
from smo_gui.language import tr
from smo_gui.teach.explanation import PairPoint, PairStep


def _term(value: float, digits: int = 4) -> str:
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def _digits(result: float, *terms: float) -> int:
    """Enough that the terms, as printed, give the result: where they cancel, it takes more."""
    ratio = max(map(abs, terms)) / abs(result) if result else 1
    return 4 + int(min(math.log10(ratio / 2) + 1, 11)) if ratio > 2 else 4


def _sub(letter: str, index: str) -> str:
    return f"<i>{letter}</i><sub>{index}</sub>"


A1, A2, E1, E2, B1, B2 = (_sub(letter, index) for letter in "αEb" for index in "12")
K11, K22, K12 = (_sub("K", index) for index in ("11", "22", "12"))


class Fraction(NamedTuple):
    before: str
    top: str
    bottom: str


def _signs(step: PairStep) -> tuple[str, str]:
    """Nothing where every sign is +1."""
    letter = step.notation.sign
    return (_sub(letter, "1"), _sub(letter, "2")) if letter else ("", "")


def _error(step: PairStep, point: PairPoint, index: str) -> tuple[str, str]:
    formula = re.sub("[fys]", lambda letter: _sub(letter[0], index), step.notation.error)
    numbers = f"{number(point.old_f)} − {_term(point.target)} = " * ("−" in formula)
    return _sub("E", index), f"{formula} = {numbers}<b>{number(point.error)}</b>"


def _ends(step: PairStep) -> list[tuple[str, str, str]]:
    one, two = step.first, step.second
    a1, a2, c1, c2 = map(number, (one.old_alpha, two.old_alpha, one.cost, two.cost))
    bound = step.notation.bound.replace("C", "<i>C</i>")
    C1, C2 = (bound, bound) if one.cost == two.cost else (_sub("C", "1"), _sub("C", "2"))
    if one.y == two.y:
        low = f"max(0, {A1} + {A2} − {C1})", f"max(0, {a1} + {a2} − {c1})"
        high = f"min({C2}, {A1} + {A2})", f"min({c2}, {a1} + {a2})"
    else:
        low = f"max(0, {A2} − {A1})", f"max(0, {a2} − {a1})"
        high = f"min({C2}, {C1} + {A2} − {A1})", f"min({c2}, {c1} + {a2} − {a1})"
    return [
        ("<i>L</i>", low[0], f"{low[1]} = <b>{number(step.L)}</b>"),
        ("<i>H</i>", high[0], f"{high[1]} = <b>{number(step.H)}</b>"),
    ]


def _threshold(step: PairStep) -> tuple[str, ...]:
    one, two, result = step.first, step.second, f"<b>{number(step.new_b)}</b>"
    if not (one.is_free or two.is_free):
        return (
            "<i>b</i>′",
            tr("{mean}, as neither is free", mean=f"({B1} + {B2})/2"),
            f"({number(one.b)} + {_term(two.b)})/2 = {result}",
        )
    free, error, symbols = (one, E1, (K11, K12)) if one.is_free else (two, E2, (K12, K22))
    values = (one.self_kernel, step.k12) if one.is_free else (step.k12, two.self_kernel)
    changes = [point.y * (point.new_alpha - point.old_alpha) for point in (one, two)]
    products = list(zip(changes, values, strict=True))
    digits = _digits(step.new_b, step.old_b, free.error, *(change * k for change, k in products))
    terms = "".join(f" − {_term(change, digits)}·{_term(k, digits)}" for change, k in products)
    Y1, Y2 = _signs(step)
    formula = f"<i>b</i> − {error} − {Y1}Δ{A1}{symbols[0]} − {Y2}Δ{A2}{symbols[1]}"
    return (
        "<i>b</i>′",
        formula,
        f"{number(step.old_b, digits)} − {_term(free.error, digits)}{terms} = {result}",
    )


def rows_of(
    step: PairStep, beside: Mapping[str, str] | None = None
) -> list[tuple[str | Fraction, ...]]:
    """Each has a name, and what it equals. `beside` has HTML to follow α₁, α₂ and b."""
    one, two, beside = step.first, step.second, beside or {}
    new2 = f"<b>{number(two.new_alpha)}</b>" + beside.get("α₂", "")
    Y1, Y2 = _signs(step)
    kernels = (one.self_kernel, two.self_kernel, step.k12)
    eta = "{} + {} − 2·{}".format(*(_term(k, _digits(step.eta, *kernels)) for k in kernels))
    rows: list[tuple[str | Fraction, ...]] = [
        _error(step, one, "1"),
        _error(step, two, "2"),
        ("<i>η</i>", f"{K11} + {K22} − 2{K12}", f"{eta} = <b>{number(step.eta)}</b>"),
        *_ends(step),
    ]
    if step.unclipped is None:
        rows.append((f"{A2}′", tr("the better of L and H, as η ≤ 0: {value}", value=new2)))
    else:
        top = f"{_term(two.y) if Y2 else ''}({number(one.error)} − {_term(two.error)})"
        rows.append((
            f"{A2}*",
            Fraction(f"{A2} +", f"{Y2}({E1} − {E2})", "<i>η</i>"),
            Fraction(f"{number(two.old_alpha)} +", top, number(step.eta)),
            f"<b>{number(step.unclipped)}</b>",
        ))  # fmt: skip
        clipped = (
            "<i>L</i>" if step.unclipped < step.L else "<i>H</i>" if step.unclipped > step.H else ""
        )
        rows.append(
            (
                f"{A2}′",
                tr("{alpha} clipped to {end} = {value}", alpha=f"{A2}*", end=clipped, value=new2)
                if clipped
                else tr("{alpha}, not clipped = {value}", alpha=f"{A2}*", value=new2),
            )
        )
    moved = f"{'+' if one.y == two.y else '−'} ({number(two.old_alpha)} − {number(two.new_alpha)})"
    rows.append(
        (
            f"{A1}′",
            f"{A1} + {Y1}{Y2}({A2} − {A2}′)",
            f"{number(one.old_alpha)} {moved} = <b>{number(one.new_alpha)}</b>"
            + beside.get("α₁", ""),
        )
    )
    *sides, last = _threshold(step)
    rows.append((*sides, last + beside.get("b", "")))
    return rows


def formulas_of(
    step: PairStep, ink: str, beside: Mapping[str, str] | None = None, is_wide: bool = False
) -> str:
    """Unless it `is_wide`, each equals sign starts a line."""

    def cell(side: str | Fraction, above: int, align: str = "middle") -> str:
        if isinstance(side, Fraction):
            side = (
                "<table cellspacing=0 style='border-collapse:collapse'><tr>"
                f"<td rowspan=2 valign=middle style='white-space:pre'>{side.before} </td>"
                f"<td align=center style='border-bottom:1px solid {ink}'>{side.top}</td></tr>"
                f"<tr><td align=center>{side.bottom}</td></tr></table>"
            )
        return f"<td style='padding-top:{above}px' valign={align}>{side}</td>"

    def line(name: str | Fraction, *sides: str | Fraction) -> str:
        parts = [name, *(part for side in sides for part in ("&nbsp;=&nbsp;", side))]
        align = "middle" if any(isinstance(side, Fraction) for side in sides) else "top"
        return "<tr>" + "".join(cell(part, 4 * bool(name), align) for part in parts) + "</tr>"

    rows = rows_of(step, beside)
    if is_wide:
        return "".join(
            f"<table cellspacing=0 style='margin-left:24px'>{line(*row)}</table>" for row in rows
        )
    lines = (
        line("" if at else name, side) for name, *sides in rows for at, side in enumerate(sides)
    )
    return f"<table cellspacing=0>{''.join(lines)}</table>"
