"""From any file to a project, or to a table whose columns the user must still choose."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from smo_gui.app.origin import Origin
from smo_gui.data.errors import InputError
from smo_gui.data.points import Points
from smo_gui.data.progress import Progress
from smo_gui.data.targets import Target
from smo_gui.formats import tables
from smo_gui.formats.files import fingerprint, read_bytes
from smo_gui.formats.stored.container import format_of, is_json
from smo_gui.formats.stored.model import MODEL, read_model
from smo_gui.formats.stored.project import Project, is_project_path, read_project
from smo_gui.formats.tables import Choice, Extraction, Table
from smo_gui.formats.text import is_unicode
from smo_gui.language import tr
from smo_gui.svm.reopening import solution_of


class Import(NamedTuple):
    table: Table
    choice: Choice
    extraction: Extraction | None  # None until the user has chosen
    path: Path | None
    fingerprint: bytes | None = None  # only of a bare Data.txt, which Save may write back to

    @property
    def starts_locked(self) -> bool:
        """A table's rows are measurements. Bare points, as in Data.txt, are for drawing."""
        return self.table.named or self.table.is_sparse or len(self.table.columns) > 3

    def origin(self) -> Origin:
        origin = Origin(self.table.name, table=self.table, choice=self.choice)
        if self.extraction:
            origin.summary, origin.remarks = self.extraction.summary, self.extraction.remarks
        if self.fingerprint:
            return replace(origin, save_path=self.path, fingerprint=self.fingerprint)
        return replace(origin, source_path=self.path)


def read_any(
    path: Path, progress: Progress, variables: str | None = None
) -> Import | tuple[Project, Origin]:
    # Taken before the reading, so that a change during it counts as a change.
    may_be_saved = is_project_path(path) or path.suffix.lower() == ".txt"
    stamp = fingerprint(path) if may_be_saved else None
    if not is_json(path):
        found = prepare_import(
            tables.read_table(path, progress=progress, variables=variables), path
        )
        return found._replace(fingerprint=stamp) if _is_bare_data_txt(found) else found
    if format_of(path) == MODEL.name:
        return _as_project(path)
    project, staging = read_project(path)
    save_path = path if is_project_path(path) else None
    return project, Origin(path.name, save_path=save_path, fingerprint=stamp, staging=staging)


def prepare_import(table: Table, path: Path | None = None) -> Import:
    """A table opens unasked only if nothing about it was a guess."""
    found = Import(table, tables.best_guess(table), None, path)
    spare = [column for column in table.columns if not (column.role or column.missing.all())][3:]
    is_certain = not spare and is_unicode(table.encoding or "utf-8") and tables.is_plain(table)
    if is_certain:
        return found._replace(extraction=tables.extract(table, found.choice))
    return found


def _is_bare_data_txt(found: Import) -> bool:
    """No names, comments, other columns or skipped rows: saving its points back loses nothing."""
    if not (found.path and found.extraction and found.path.suffix.lower() == ".txt"):
        return False
    table, data = found.table, found.extraction.dataset
    return (
        data.schema.is_signed
        and not (table.named or table.is_sparse)
        and (len(table.columns), len(table)) == (3, len(data))
        and len(read_bytes(found.path).split()) == 3 * len(table)
    )


def _as_project(path: Path) -> tuple[Project, Origin]:
    model = read_model(path)
    if not len(model.support):
        raise InputError(tr("{name} has no support vectors to draw.", name=path.name))
    if model.task.target is Target.CLASSES and len({*model.targets}) < len(model.schema.classes):
        message = tr(
            "{name} has a class without support vectors, so it cannot be drawn.", name=path.name
        )
        raise InputError(message)
    solution = solution_of(model)
    remark = tr("The points are the model's support vectors. An edit trains on them alone.")
    settings = replace(solution.plan.settings, solver="platt", max_iter=None)
    points = Points.of(solution.plan.data)
    project = Project(points, settings, is_locked=not points.is_planar)
    return project, Origin(path.name, remarks=(remark,), model=solution)
