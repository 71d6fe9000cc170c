"""Points as a textbook writes them: x₁ = (3, 3)ᵀ, x₂ = (4, 3)ᵀ."""

import re
import unicodedata

import numpy as np

from smo_gui.data.dataset import MAX_MAGNITUDE, Floats
from smo_gui.data.errors import InputError
from smo_gui.language import tr

_NAMES = re.compile(r"[a-z]_?\{?\d*\}?\s*=|(?<=\))\^?\{?(T|⊤|′|')\}?", re.I)  # as in x₁ = (3, 3)ᵀ
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?")


def parse_points(text: str) -> Floats:
    plain = _NAMES.sub(" ", unicodedata.normalize("NFKC", text).replace("−", "-"))
    plain = re.sub(r"(?<=\))\s*[.。]", " ", plain)
    if stray := re.sub(r"[,;、()\[\]{}]|\band\b|和", " ", _NUMBER.sub(" ", plain)).split():
        raise InputError(tr("{text!r} is no part of a point such as (3, 4).", text=stray[0][:20]))
    groups = [_NUMBER.findall(each) for each in re.findall(r"[(\[]([^()\[\]]*)[)\]]", plain)]
    numbers = np.array(_NUMBER.findall(plain), float)
    if len(numbers) % 2 or any(len(each) != 2 for each in groups):
        raise InputError(tr("Each point needs exactly two coordinates."))
    if not (np.abs(numbers) <= MAX_MAGNITUDE).all():
        raise InputError(tr("A coordinate is beyond the limit of ±{limit:g}.", limit=MAX_MAGNITUDE))
    return numbers.reshape(-1, 2)
