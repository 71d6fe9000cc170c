"""How fast a run is played: slowly at first, then geometrically faster."""

import math

FIRST_RATE = 8.0  # outer iterations a second
DURATION = 4.0  # seconds for a whole run, unless it is too short to fill them


class Pace:
    """The rate is 8eᵃᵗ, with the growth a chosen so that `iterations` take DURATION."""

    def __init__(self, iterations: int) -> None:
        self._growth = 4.0
        for _ in range(50):  # solves 8(e^(aT) − 1) / a = iterations
            self._growth = math.log1p(iterations * self._growth / FIRST_RATE) / DURATION
        self._growth = max(self._growth, 1e-6)

    def advanced(self, position: float, seconds: float) -> float:
        lead = FIRST_RATE / self._growth
        return position + (position + lead) * math.expm1(self._growth * seconds)
