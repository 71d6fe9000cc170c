"""The session's state in plain words."""

from typing import NamedTuple

from smo_gui.app.requests import is_tiny
from smo_gui.app.state import Mode, SessionState
from smo_gui.language import mark, tr, trn
from smo_gui.picture.frame import Frame
from smo_gui.smo.native.compiled import compiling
from smo_gui.smo.steppers.stepper import Status
from smo_gui.teach.wording import STATUS_TITLES, one_class_warning, remark_on, summary_of

_RUN_TITLES = {Mode.PLAYING: mark("Training"), Mode.PAUSED: mark("Paused")}


class StatusLine(NamedTuple):
    title: str
    colour: str = "muted"  # a field of Style
    facts: str = ""
    remark: str = ""
    notice: str = ""  # shown on the plot itself
    warning: str = ""  # that the model is of no use


def status_of(state: SessionState, frame: Frame | None) -> StatusLine:
    """`frame` is the one on screen."""
    if lack := state.task.lack(state.project.points.training):
        return _notice(*lack)
    if state.trouble:
        return _notice(tr("Cannot train"), state.trouble)
    is_overdue = state.exchange.is_overdue
    must_wait = state.playhead or is_overdue or not is_tiny(state.project.points.training)
    if state.is_solving and must_wait and compiling.is_set():
        return _notice(
            tr("Compiling"), tr("Compiling the solver for this computer. This happens once.")
        )
    if state.exchange.share_done is not None:
        return StatusLine(tr("Fitting"), facts=f"{min(state.exchange.share_done, 0.99):.0%}")
    if state.has_left_behind(frame.subject.solution if frame else None):
        if is_overdue:
            return _notice(tr("Fitting"), tr("Waiting for the solver…"))
        return _notice(tr("Not trained"), tr("The points or settings have changed: press Train."))
    if not frame or (state.playhead and not state.moment):
        return StatusLine(tr("Fitting"))

    solution = frame.subject.solution
    facts = summary_of(solution, frame.test_scores)
    if state.moment and not (state.playhead and state.playhead.review):  # a trace marks no sweeps
        iterations = trn(
            "{count:,} outer iteration", "{count:,} outer iterations", solution.counts.iterations
        )
        facts = f"{iterations} · {facts}"
    if solution.status is Status.RUNNING:
        title = tr(_RUN_TITLES.get(state.mode, STATUS_TITLES[solution.status]))
        return StatusLine(
            title, "accent", facts, tr("This is a state on the way, not the optimum.")
        )
    warning = one_class_warning(solution)
    if not state.is_current(solution):  # a newer fit is a moment away
        return StatusLine(tr("Live fit"), "ink", facts, warning=warning)
    colour = {Status.CONVERGED: "ink", Status.GIVEN: "accent", Status.ENDED: "accent"}.get(
        solution.status, "alert"
    )
    is_flat = solution.status is not Status.ENDED and all(fit.is_flat for fit in solution.fits)
    notice = tr("w = 0: there is no boundary for this kernel to find.") * is_flat
    if solution.has_failed:
        notice = (
            tr("Not separable: the points in squares conflict.") if facts else remark_on(solution)
        )
    elif any(fit.is_noise for fit in solution.fits):
        notice = tr("The kernel's values are too large to draw f: scale the features, or lower C.")
    return StatusLine(
        tr(STATUS_TITLES[solution.status]), colour, facts, remark_on(solution), notice, warning
    )


def _notice(title: str, text: str) -> StatusLine:
    return StatusLine(title, remark=text, notice=text)
