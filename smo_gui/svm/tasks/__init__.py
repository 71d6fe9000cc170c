"""What a machine is asked to learn. A task states its dual, and says how to read the result.

The definitions are LIBSVM's (Chang and Lin, 2011), and so is the scale of f.
"""

import math
from collections.abc import Mapping

from smo_gui.data.errors import InputError
from smo_gui.language import tr
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.classification import Classification, HardMargin, NuClassification
from smo_gui.svm.tasks.novelty import Novelty
from smo_gui.svm.tasks.regression import NuRegression, Regression
from smo_gui.svm.tasks.task import Task

TASKS: dict[str, Task] = {task.name: task for task in (Classification(), Regression(), Novelty())}
_NU_FORMS: dict[str, Task] = {task.name: task for task in (NuClassification(), NuRegression())}
TASK_FOR = {task.target: name for name, task in reversed(TASKS.items())}  # the first is usual
_HARD_MARGIN = HardMargin()


def task_of(settings: Settings) -> Task:
    if settings.nu is not None and settings.task in _NU_FORMS:
        return _NU_FORMS[settings.task]
    return _HARD_MARGIN if math.isinf(settings.C) else TASKS[settings.task]


def refuse_unused(settings: Settings, given: Mapping[str, object]) -> None:
    """A C or an ε that would be ignored suggests that another machine was meant."""
    if given.get("epsilon") is not None and "epsilon" not in task_of(settings).dials:
        raise InputError(
            tr("Only regression without ν takes ε. Here the task is {task}.", task=settings.task)
        )
    if given.get("C") is not None and "C" not in task_of(settings).dials:
        raise InputError(tr("This machine has ν in place of C."))
