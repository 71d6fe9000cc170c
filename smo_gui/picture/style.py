"""Colours and sizes. One meaning per channel: hue and shape for class, ink for the model."""

from dataclasses import dataclass

POSITIVE, NEGATIVE = "#0072B2", "#E69F00"
# Okabe and Ito's, with grey for black. The classes take them in turn.
CLASS_COLOURS = (
    NEGATIVE,
    POSITIVE,
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
    "#F0E442",
    "#8C8C8C",
)


@dataclass(frozen=True)
class Style:
    paper: str
    panel: str
    ink: str
    muted: str
    rule: str
    accent: str
    good: str
    alert: str
    other: str  # someone else's boundary, and the working pair
    outline: str  # a point's edge is its colour, blended with this
    field_strength: float
    zoom: float = 1.0  # of marks, lines and text


LIGHT = Style(
    paper="#ffffff",
    panel="#f4f5f7",
    ink="#1b2430",
    muted="#5f6b7a",
    rule="#d3d8df",
    accent="#0069a6",
    good="#00795a",
    alert="#b83600",
    other="#a8328f",
    outline="#000000",
    field_strength=0.24,
)
DARK = Style(
    paper="#15191f",
    panel="#20252d",
    ink="#e9edf2",
    muted="#9ba7b6",
    rule="#3a424e",
    accent="#56b4e9",
    good="#3ccf9f",
    alert="#ff8a65",
    other="#ee86d6",
    outline="#ffffff",
    field_strength=0.34,
)


def faded(colour: str, opacity: float) -> str:
    """As #aarrggbb."""
    return f"#{round(255 * opacity):02x}{colour[1:]}"


def blend(colour: str, other: str, share: float) -> str:
    """With that share of the other."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + share * (theirs - own)) for own, theirs in pairs).hex()
