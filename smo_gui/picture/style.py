"""Colours and sizes. One meaning per channel: hue and shape for class, ink for the model."""

from dataclasses import dataclass

POSITIVE, NEGATIVE = "#0072B2", "#E69F00"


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
    point_outlines: tuple[str, str]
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
    point_outlines=("#003c5e", "#6e4a00"),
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
    point_outlines=("#a8dcfa", "#ffe2a0"),
    field_strength=0.34,
)


def faded(colour: str, opacity: float) -> str:
    """As #aarrggbb."""
    return f"#{round(255 * opacity):02x}{colour[1:]}"
