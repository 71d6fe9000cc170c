"""The settings that follow from the data. The window, the command line and the API all ask here."""

from typing import Any

from smo_gui.data.dataset import Dataset
from smo_gui.data.encoder import automatic_scaling
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.problem import default_sigma
from smo_gui.svm.settings import Settings, only_given
from smo_gui.svm.tasks import TASKS, task_of


def resolve_settings(training: Dataset, **choices: Any) -> Settings:
    """Return the user's choices, completed with the defaults that suit the training rows.

    A choice that is None is left to its default, and so is the scale "auto".
    """
    chosen = only_given(choices)
    if chosen.get("scale", "auto") == "auto":
        chosen["scale"] = automatic_scaling(training)
    settings = Settings.of(**chosen)
    settings = settings.changed(**task_of(settings).defaults(training) | chosen)
    return settings.changed(sigma=settings.sigma or default_sigma(training, settings))


def after_new_split(settings: Settings, before: Dataset, after: Dataset) -> Settings:
    """Return the settings for other training rows, so that no default comes from a test row.

    A setting that had its default for the rows `before` gets its default for the rows `after`.
    """
    if before.has_points_of(after):
        return settings
    return resolve_settings(after, **without_defaults(settings, before))


def without_defaults(settings: Settings, training: Dataset) -> dict[str, Any]:
    """Return the settings as choices, with None for each that is the default for these rows."""
    usual = resolve_settings(training, task=settings.task, scale=settings.scale)
    defaults = [
        name
        for name in ("C", "epsilon", "sigma")
        if getattr(settings, name) == getattr(usual, name)
    ]
    if "sigma" in defaults and settings.scale == automatic_scaling(training):  # σ is in its units.
        defaults.append("scale")
    return settings.as_choices() | dict.fromkeys(defaults)


def for_task(settings: Settings, name: str, training: Dataset, sigma_is_auto: bool) -> Settings:
    """Return the settings for another task. The kernel and the solver's settings stay."""
    # A linear frontier would enclose nothing.
    keeps_kernel = TASKS[name].is_centred or KERNELS[settings.kernel].is_stationary
    reset = ["C", "epsilon", "nu", "probability", "class_weight"]
    reset += [] if keeps_kernel else ["kernel"]
    reset += ["sigma"] if sigma_is_auto and len(training) > 1 else []
    choices = settings.as_choices() | dict.fromkeys(reset) | {"task": name}
    return resolve_settings(training, **choices)
