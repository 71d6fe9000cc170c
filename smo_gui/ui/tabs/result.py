"""The Result tab: how well the drawn model does, and then what its fit consists of."""

import html
from typing import Self

from smo_gui.smo.steppers.stepper import Status
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.teach.anatomy import figures_of
from smo_gui.teach.wording import leading_scores
from smo_gui.ui.controls.widgets import Figures, column, configured, holder, label, show_text
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.tabs.appraisal import Appraisal
from smo_gui.ui.tabs.scores import Headline, TestScores
from smo_gui.ui.work.workbench import Workbench


class ResultPanel(Panel):
    def __init__(self, work: Workbench) -> None:
        super().__init__(
            work,
            work.session.state_changed,
            work.session.drawn,
            work.session.compiling,
            work.session.parts_changed,
        )
        self.headline, self.test, self.figures = Headline(), TestScores(), Figures()
        self.warning = label(role="alert")
        self.title, self.remark = label(rich=True, wrap=False), label(role="muted")
        self._solver = holder(configured(column(self.title, self.figures, self.remark), spacing=3))
        self.appraisal = Appraisal(self.session, self.refresh_soon)
        self.session.opened.connect(self.appraisal.forget)
        parts = (
            self.headline,
            self.warning,
            self._solver,
            self.appraisal,
            self.test,
            self.appraisal.ranked,
        )
        self._layout = column(*parts, None)
        self.lay_out(configured(self._layout, spacing=14))

    def take_over(self, earlier: Self) -> None:
        self.appraisal.take_over(earlier.appraisal)

    def refresh(self) -> None:
        state, frame, style = self.session.status, self.session.frames.frame, self.theme.style
        solution, test = (frame.subject.solution, frame.test_scores) if frame else (None, None)
        schema, colour = self.document.points.all.schema, getattr(style, state.colour)
        self.title.setText(f"<b style='color:{colour}'>{html.escape(state.title)}</b>")
        show_text(self.remark, state.remark)
        show_text(self.warning, state.warning)
        if self.session.staging.hides_answer or (solution and solution.has_failed):
            solution = test = None
        self.appraisal.follow(solution, frame.subject.test if frame else None)
        validation = self.appraisal.validation
        unseen = test or (validation.pooled if validation else None)
        # A loaded model's points are its support vectors, on which any model does badly.
        is_scored = solution is not None and (test is not None or not solution.given)
        shown = {
            self.headline: is_scored,
            self.figures: solution,
            self.test: isinstance(unseen, ClassScores),
        }
        for part, is_shown in shown.items():
            part.setVisible(bool(is_shown))
            part.setEnabled(not self.session.is_out_of_date)
        if not solution:
            return
        # The folds are solved to their optimum, so they do not describe a run that fell short.
        folds = self.appraisal.last_validation if solution.status is Status.CONVERGED else None
        leading = leading_scores(solution, test, folds)
        is_old = not self.headline.isEnabled() or (not test and folds not in (None, validation))
        colours = {True: style.good, False: style.alert, None: style.ink}
        is_final = solution.status is not Status.RUNNING and not is_old
        colour = colours[leading.beats_baseline] if is_final else style.muted
        is_split = self.document.points.is_held_out if test else folds is not None
        self.headline.show_scores(solution, leading, colour, is_split)
        self.figures.show_figures(figures_of(solution, self.session.fit))
        if isinstance(unseen, ClassScores):
            self.test.show_scores(unseen, style, is_test=test is not None)
        place = 5 if schema.has_names or self.document.origin.source_path else 2
        if self._layout.indexOf(self._solver) != place:  # for a table, its scores come first
            self._layout.removeWidget(self._solver)
            self._layout.insertWidget(place, self._solver)
