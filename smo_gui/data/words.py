"""Numbers, names and classes as people read them."""

import math
from typing import NamedTuple

from smo_gui.data.dataset import UNSEEN, Schema
from smo_gui.language import tr


class Figure(NamedTuple):
    """A row of a report, or of the Result tab."""

    title: str
    value: str
    tip: str
    starts_group: bool = False


def number(value: float, digits: int = 4) -> str:
    """Never in the locale's style, and with a real minus sign."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    value = float(f"{value:.{digits}g}") + 0.0
    text = f"{value:.{max(digits, 6)}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def without_dust(value: float, size: float) -> float:
    """5.551e−17 is how a computer spells 0, beside numbers of that size."""
    return 0.0 if abs(value) < 1e-12 * size else float(value) + 0.0


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def one_line(text: str, most: int = 200) -> str:
    """A user's text, cut short, and without the control characters that XML cannot hold."""
    shown = text if len(text) <= most else text[: most - 1] + "…"
    return "".join(c if c.isprintable() else " " for c in shown)


def short_class_name(schema: Schema, number: int, most: int = 24) -> str:
    if schema.is_signed and number < 2:
        return ("−1", "+1")[number]
    text = schema.classes[number].text
    if len(text) > most and sum(c.text[: most - 1] == text[: most - 1] for c in schema.classes) > 1:
        text = text[: most // 2] + "…" + text[1 + most // 2 - most :]  # only the ends differ
    return one_line(text, most)


def class_name(schema: Schema, number: int) -> str:
    """For use in a sentence."""
    name = short_class_name(schema, number)
    return name if schema.is_signed else f"“{name}”"


def class_titles(schema: Schema) -> list[str]:
    """For a legend, in the schema's order."""
    names = [short_class_name(schema, number, 40) for number in range(len(schema.classes))]
    if schema.is_signed or len(names) != 2:
        return names
    if not isinstance(schema.classes[0].value, str):
        label = one_line(schema.label, 40) if schema.has_names else tr("class")
        return [f"{label} = {name}" for name in names]
    return [f"{names[0]} (−1)", f"{names[1]} (+1)"]


def feature_titles(schema: Schema) -> tuple[str, ...]:
    """Drawn points have x₁ and x₂, since y is the class."""
    if schema.features == Schema().features and not schema.has_names:
        return "x₁", "x₂"
    return tuple(one_line(name, 60) for name in schema.features)


def value_text(schema: Schema, feature: int, value: float, digits: int = 4) -> str:
    categories = schema.categories_of(feature)
    if math.isnan(value) or (categories and value == UNSEEN):
        return "?"
    return one_line(categories[int(value)], 40) if categories else number(value, digits)
