"""Offering recovery copies back: when a presentation ends, and at launch."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from smo_gui.data.errors import InputError
from smo_gui.data.words import one_line
from smo_gui.language import tr, trn
from smo_gui.ui.dialogs.prompts import Answer
from smo_gui.ui.work.recovery import RecoveryCopy, leftovers, read_leftover
from smo_gui.ui.work.workbench import Workbench

_MOST_LISTED = 10


def _title(copy: RecoveryCopy) -> str:
    return one_line(copy.work.origin.title, 60)


class Restoring:
    def __init__(self, work: Workbench, open_window: Callable[[], Workbench]) -> None:
        """`open_window` is called if this window holds unsaved work of its own."""
        self._work, self._prompts, self._open_window = work, work.prompts, open_window

    def offer_leftovers(self) -> None:
        """Offer what earlier launches have left, by a crash or by the user's choice."""
        answers = {}
        for path, lock in leftovers(self._work.recovery.folder):
            try:
                copy = read_leftover(path, lock)
            except InputError as error:
                message = tr(
                    "Unsaved work in {folder} cannot be recovered. {cause}",
                    folder=path.parent,
                    cause=error,
                )
                self._prompts.report(InputError(message))
                with suppress(OSError):
                    path.rename(path.with_suffix(".unreadable"))
                continue
            question = trn(
                "SMO Visualiser closed with unsaved work on “{title}” ({count:,} point). "
                "Restore it?",
                "SMO Visualiser closed with unsaved work on “{title}” ({count:,} points). "
                "Restore it?",
                len(copy.work.project.points),
                title=_title(copy),
            )
            answers[copy] = self._ask(question, [copy], tr("Restore"), tr("Discard"))
        self._carry_out(answers)

    def offer_scenes(self, copies: list[RecoveryCopy]) -> None:
        """Offer the edited scenes that a presentation has left. One answer can settle several."""
        for_all = self._ask_about_all(copies) if len(copies) > 1 else Answer.ACCEPT
        if for_all is Answer.ACCEPT:
            self._carry_out({copy: self._ask_about_scene(copy) for copy in copies})
        else:
            self._carry_out(dict.fromkeys(copies, for_all))

    def _ask_about_all(self, copies: list[RecoveryCopy]) -> Answer:
        heading = trn(
            "{count:,} scene of the presentation has unsaved edits:",
            "{count:,} scenes of the presentation have unsaved edits:",
            len(copies),
        )
        titles = [_title(copy) for copy in copies[:_MOST_LISTED]]
        if len(copies) > _MOST_LISTED:
            titles.append("…")
        question = "\n• ".join([heading, *titles])
        return self._ask(question, copies, tr("Choose for each…"), tr("Discard all"))

    def _ask_about_scene(self, copy: RecoveryCopy) -> Answer:
        question = trn(
            "The scene “{title}” ({count:,} point) has unsaved edits. Restore it?",
            "The scene “{title}” ({count:,} points) has unsaved edits. Restore it?",
            len(copy.work.project.points),
            title=_title(copy),
        )
        return self._ask(question, [copy], tr("Restore"), tr("Discard"))

    def _ask(self, question: str, copies: list[RecoveryCopy], accept: str, discard: str) -> Answer:
        """The answer can wait for the next launch only if the work is on disk."""
        answers = {Answer.ACCEPT: accept, Answer.DISCARD: discard}
        if all(copy.is_written for copy in copies):
            answers[Answer.CANCEL] = tr("Ask at next launch")
        answer = self._prompts.ask(question, answers)
        return answer if answer in answers else Answer.ACCEPT

    def _carry_out(self, answers: dict[RecoveryCopy, Answer]) -> None:
        """This follows the last question, which would otherwise hide the windows that open."""
        for copy, answer in answers.items():
            if answer is Answer.ACCEPT:
                self._restore(copy)
            elif answer is Answer.DISCARD:
                copy.remove()
            else:
                copy.release()

    def _restore(self, copy: RecoveryCopy) -> None:
        target = self._open_window() if self._work.document.is_modified else self._work
        origin, project, staging = copy.work
        target.document.load(project, replace(origin, staging=staging), is_stored=False)
        target.document.forget_history()  # or one undo would drop the only copy
        target.recovery.adopt(copy)
