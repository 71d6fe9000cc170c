"""What the plot is to show of the session's state."""

from smo_gui.app.state import SessionState
from smo_gui.picture.frame import Subject
from smo_gui.picture.slices import Slice
from smo_gui.smo.steppers.stepper import Status
from smo_gui.teach.explanation import explain


def _shows_step(state: SessionState) -> bool:
    return bool(state.moment and state.playhead and state.playhead.shows_step)


def subject_of(state: SessionState, view: str, cut: Slice) -> Subject | None:
    if (solution := state.solution) is None:
        return None
    optimum = state.moment.optimum if state.moment else None
    subject = Subject(solution, state.project.points, optimum, pair=state.pair, view=view, cut=cut)
    stepped = solution.fit_of(state.pair)
    has_a_last_step = subject.fit or solution.status is Status.RUNNING  # else show the vote
    if stepped and _shows_step(state) and has_a_last_step and (step := explain(stepped)):
        pair = stepped.problem.pair if state.pairs else None
        subject = subject._replace(previous=step.before, pair=pair)
    given = state.verdict and state.verdict.given
    return subject._replace(theirs=given.machine) if given and not given.is_flat else subject


def drawn_from(state: SessionState) -> tuple[object, ...]:
    """A frame is built when one of these changes. A refit brings its own test points."""
    test = state.project.points.test if state.solution is state.model else None
    run = bool(state.moment), _shows_step(state)
    return state.solution, state.pair, state.verdict, run, test, state.model
