"""Round numbers along an axis, with labels that stay short however deep the zoom."""

import math

from smo_gui.picture.layers import Axis

_LONGEST_LABEL = 6  # characters
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(power: int) -> str:
    return f"10{str(power).translate(_RAISED)}"


def round_axis(name: str, low: float, high: float, most: float) -> Axis:
    """Labels that would be long lose a shared offset and power of ten to the title."""
    rough = (high - low) / max(most, 2)
    power = math.floor(math.log10(rough))
    step = next(multiple for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough)
    step, power = (1, power + 1) if step == 10 else (step, power)
    unit = 10.0**power
    counts = [
        step * k for k in range(math.ceil(low / unit / step), math.floor(high / unit / step) + 1)
    ]

    labels = [f"{count * unit:.{max(-power, 0)}f}" for count in counts]
    if max(map(len, labels), default=0) > _LONGEST_LABEL:
        offset = round(counts[0], -3) if abs(counts[0]) >= 10_000 else 0
        labels = [str(count - offset) for count in counts]
        if offset:
            shown = f"{abs(offset) * unit:.{len(str(abs(offset)))}g}".replace("e+", "e")
            name = f"{name} {'−' if offset > 0 else '+'} {shown.replace('-', '−')}"
        if power:
            name = (
                f"({name}) / {power_of_ten(power)}" if offset else f"{name} / {power_of_ten(power)}"
            )
    pairs = zip(counts, labels, strict=True)
    return Axis(name, [(count * unit, label.replace("-", "−")) for count, label in pairs])
