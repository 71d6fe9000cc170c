"""The session's state in plain words."""

from typing import NamedTuple

from smo_gui.formats.wording import STATUS_TITLES, counted, remark_on, summary_of
from smo_gui.svm.compiled import compiling
from smo_gui.svm.fit import Status
from smo_gui.ui.session import Mode, Session


class State(NamedTuple):
    title: str
    colour: str = "muted"  # a field of Style
    facts: str = ""
    remark: str = ""
    notice: str = ""  # shown on the plot itself


def state_of(session: Session) -> State:
    training, frame = session.document.points.training, session.frames.frame
    if not len(training):
        return _notice("No points", "Click to place +1 points, and right-click to place −1 points.")
    if not training.has_both_classes:
        missing = "−1 point (right-click)" if training.y[0] > 0 else "+1 point"
        return _notice("One class only", f"A boundary needs both classes: add a {missing}.")
    if session.trouble:
        return _notice("Cannot train", session.trouble)
    if session.is_solving and compiling.is_set():
        return _notice("Compiling", "Compiling the solver for this computer. This happens once.")
    if session.share_done is not None:
        return State("Fitting", facts=f"{min(session.share_done, 0.99):.0%}")
    if session.is_out_of_date:
        return _notice("Not trained", "The points or settings have changed: press Train.")
    if not frame or (session.mode is not Mode.LIVE and not session.moment):
        return State("Fitting")

    fit = frame.subject.fit
    facts = summary_of(fit, frame.test_scores)
    if session.moment:
        facts = f"{counted(fit.counts.iterations, 'outer iteration')} · {facts}"
    if fit.status is Status.RUNNING:
        title = {Mode.PLAYING: "Training", Mode.PAUSED: "Paused"}.get(session.mode, "Stopped")
        return State(title, "accent", facts, "This is a state on the way, not the optimum.")
    if not session.current_fit:  # a newer fit is a moment away
        return State("Live fit", "good", facts)
    colour = {Status.CONVERGED: "good", Status.GIVEN: "accent"}.get(fit.status, "alert")
    notice = "w = 0: there is no boundary for this kernel to find." * fit.is_flat
    if fit.is_noise:
        notice = "The kernel's values are too large to draw f: scale the features, or lower C."
    return State(STATUS_TITLES[fit.status], colour, facts, remark_on(fit), notice)


def _notice(title: str, text: str) -> State:
    return State(title, remark=text, notice=text)
