"""What a clicker pages through: the lessons, or the projects in one folder."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from smo_gui.app.lessons import LESSONS
from smo_gui.app.origin import Origin
from smo_gui.formats.stored.project import is_project_path


def place_in_course(origin: Origin) -> tuple[Sequence[str | Path], int]:
    """The scenes, and where it is among them. Anything else comes before the first lesson."""
    path = origin.save_path
    if not (path and is_project_path(path)):
        return list(LESSONS), list(LESSONS).index(origin.lesson) if origin.lesson else -1
    projects = {path}
    with suppress(OSError):
        projects.update(filter(is_project_path, path.parent.iterdir()))
    scenes = sorted(projects, key=_as_people_count)
    return scenes, scenes.index(path)


def _as_people_count(path: Path) -> str:
    """So that 2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold())
