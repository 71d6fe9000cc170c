"""Reading one file at a time in the background, with a question if it holds several tables."""

from collections.abc import Callable
from typing import Any

from smo_gui.data.progress import Progress
from smo_gui.formats.tables.readers.matlab import AmbiguousVariables
from smo_gui.language import tr
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.session import Session
from smo_gui.ui.threads.jobs import Job


class FileReader:
    """Starting to read a file cancels the reading of the one before."""

    def __init__(self, session: Session, prompts: Prompts) -> None:
        self._session, self._prompts = session, prompts
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None and not self._job.is_over

    def start(
        self,
        name: str,
        read: Callable[[Progress, str | None], object],
        take: Callable[[Any], object],
        variables: str | None = None,
    ) -> None:
        """Give `take` the result of `read`, which is told any MATLAB variables the user chose."""

        def fail(error: Exception) -> None:
            if not isinstance(error, AmbiguousVariables):
                self._session.failed.emit(error)
            elif chosen := self._prompts.matlab_variables(error.choices):
                self.start(name, read, take, chosen)

        if self._job:
            self._job.cancel()
        self._job = self._session.jobs.start(
            tr("Reading {name}", name=name), lambda progress: read(progress, variables), take, fail
        )
