"""What the session asks of the solver. Each request carries all it needs, and its answers name it.

A request belongs to an *era*. Ending a run starts a new one, and answers from the old are dropped.
"""

from dataclasses import dataclass
from enum import Enum, auto

from smo_gui.data.dataset import Dataset
from smo_gui.smo.referee import Start
from smo_gui.smo.steppers.script import Script
from smo_gui.svm.problem import Pair
from smo_gui.svm.settings import Settings


@dataclass(frozen=True, eq=False)
class Refit:
    era: int
    data: Dataset
    settings: Settings


@dataclass(frozen=True, eq=False)
class Train:
    era: int
    data: Dataset
    settings: Settings
    pair: Pair | None  # None trains all the machines
    start: Start | None
    script: Script | None = None


class Verb(Enum):
    PLAY = auto()
    PAUSE = auto()
    STOP = auto()
    SEEK = auto()  # to step `amount`
    STEP = auto()  # by `amount` steps
    ITERATE = auto()
    FORGET = auto()  # end the playback. It has no answer


@dataclass(frozen=True, eq=False)
class Command:
    era: int
    verb: Verb
    amount: int = 0


Request = Refit | Train | Command


def is_tiny(data: Dataset) -> bool:
    """Whether plain Python can fit it in a moment."""
    return data.X.size <= 600 and data.X.shape[1] <= 2


def interrupts(request: Request) -> bool:
    """Otherwise a running fit ends and is drawn first."""
    return isinstance(request, Command) and request.verb in (Verb.STOP, Verb.FORGET)
