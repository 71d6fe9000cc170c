"""Numbers, names and classes as people read them."""

from smo_gui.data.dataset import Schema
from smo_gui.language import tr


def number(value: float, digits: int = 4) -> str:
    """Never in the locale's style, and with a real minus sign."""
    value = float(f"{value:.{digits}g}") + 0.0
    text = f"{value:.{max(digits, 6)}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def one_line(text: str, most: int = 200) -> str:
    """A user's text, cut short, and without the control characters that XML cannot hold."""
    shown = text if len(text) <= most else text[: most - 1] + "…"
    return "".join(c if c.isprintable() else " " for c in shown)


def class_name(schema: Schema, sign: float) -> str:
    """For use in a sentence."""
    name = schema.positive if sign > 0 else schema.negative
    if schema.is_signed:
        return "+1" if sign > 0 else "−1"
    return f"“{one_line(name.text, 24)}”"


def class_titles(schema: Schema) -> tuple[str, str]:
    """For +1 and for −1."""
    if schema.is_signed:
        return "+1", "−1"
    positive, negative = (one_line(each.text, 40) for each in (schema.positive, schema.negative))
    if not isinstance(schema.positive.value, str):
        name = one_line(schema.label, 40) if schema.has_names else tr("class")
        return f"{name} = {positive}", f"{name} = {negative}"
    return f"{positive} (+1)", f"{negative} (−1)"


def feature_titles(schema: Schema) -> tuple[str, ...]:
    """Drawn points have x₁ and x₂, since y is the class."""
    if schema.features == Schema().features and not schema.has_names:
        return "x₁", "x₂"
    return tuple(one_line(name, 60) for name in schema.features)
