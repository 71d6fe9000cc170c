"""Each lesson's note makes a claim. Here it is followed without leaving presentation mode."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QToolButton

from smo_gui.app.lessons import LESSONS
from smo_gui.picture.views.geometry import rival_ends
from smo_gui.teach.objective import objective_of, rival_through


def lesson(user, title):
    user.do(next(f"lesson_{name}" for name, each in LESSONS.items() if each.title == title))
    user.do("present")
    assert user.window.note.isVisible() and user.window.presentation.is_on
    return user.settle()


def offered(control):
    QApplication.processEvents()
    assert control.isVisible()
    return control


def switch_to(user, view):
    buttons = user.window.view_bar.findChildren(QToolButton)
    offered(next(each for each in buttons if each.text() == view)).click()
    user.settle()
    return user.canvas.scene


def width(fit):
    return 2 / np.linalg.norm(fit.machine.w)


def errors(user):
    return int(user.settle().misclassified.sum())


def test_there_is_a_test_for_every_lesson():
    assert len(LESSONS) == len([name for name in globals() if name.startswith("test_")]) - 1


def test_the_widest_margin(user):
    fit = lesson(user, "The widest margin")
    X, y, angles = user.points.X, user.points.y, np.linspace(0, 2 * np.pi, 20_000)
    shadows = X @ np.array([np.cos(angles), np.sin(angles)])
    assert width(fit) == pytest.approx(
        (shadows[y > 0].min(0) - shadows[y < 0].max(0)).max(), rel=2e-3
    )
    row = fit.support[0]
    user.drag(X[row], X[row] - 0.3 * y[row] * fit.machine.w * width(fit) ** 2 / 4)
    assert width(user.settle()) < 0.95 * width(fit)


def test_only_support_vectors_matter(user):
    fit = lesson(user, "Only support vectors matter")
    offered(user.window.strip.eraser).click()
    user.click(user.points.X[fit.margins.argmax()])
    assert len(user.points) < len(fit.alpha)
    assert user.settle().machine.w == pytest.approx(fit.machine.w, rel=2e-3)
    user.do("undo")
    user.session.select(np.flatnonzero(fit.alpha == 0))
    user.do("delete")
    assert user.settle().machine.w == pytest.approx(fit.machine.w, rel=2e-3)
    user.do("undo")
    for row in fit.support:
        user.session.select(np.array([row]))
        user.do("delete")
        assert user.settle().machine.w != pytest.approx(fit.machine.w, rel=0.01)
        user.do("undo")


def test_slack_and_its_three_cases(user):
    fit = lesson(user, "Slack and its three cases")
    inside, wrong = fit.slack[fit.inside_margin], fit.slack[fit.misclassified]
    assert min(len(inside), len(wrong)) >= 2
    assert inside.max() < 1 < wrong.min()
    assert np.array_equal(fit.slack > 1e-3, fit.at_bound)


def test_an_outlier_and_C(user):
    hard = lesson(user, "An outlier and C")
    assert errors(user) == 0
    user.type(offered(user.window.strip.dials["C"]).edit, "0.1")
    soft = user.settle()
    assert np.flatnonzero(soft.misclassified).tolist() == [len(user.points) - 1]
    assert width(soft) > 3 * width(hard)


def test_why_kernels(user):
    lesson(user, "Why kernels")
    assert errors(user) > len(user.points) / 4
    for kernel in ("rbf", "poly"):
        user.choose(offered(user.window.strip.kernel), kernel)
        assert errors(user) == 0


def test_sigma_too_small_and_too_large(user):
    def both_errors():
        return errors(user), user.session.frames.frame.test_scores.errors

    lesson(user, "σ too small and too large")
    narrow = both_errors()
    user.type(offered(user.window.strip.dials["sigma"]).edit, "10")
    stiff = both_errors()
    user.type(offered(user.window.strip.dials["sigma"]).edit, "1")
    good = both_errors()
    assert narrow[0] == 0
    assert narrow[1] >= 2 * good[1]
    assert stiff[0] > good[0]
    assert stiff[1] >= 2 * good[1]


def test_why_scaling_matters(user):
    machine = lesson(user, "Why scaling matters").machine
    assert machine.decision(user.points.X + np.array([30, 0])) == pytest.approx(
        user.session.fit.decisions, abs=0.01
    )
    unscaled = errors(user)
    user.choose(offered(user.window.strip.scaling), "standard")
    assert errors(user) < unscaled / 10


def test_platts_heuristics_beat_a_random_partner(user):
    lesson(user, "Why Platt's heuristics beat a random partner")
    tab = user.window.tabs.currentWidget().widget()
    offered(tab.start_button).click()
    user.settle()
    counts = {runner.solver: runner.counts for runner in tab.runners}
    tries = counts["simplified"].evaluations / len(user.points) - counts["simplified"].steps
    assert counts["simplified"].steps < tries / 2
    assert counts["simplified"].evaluations > 3 * counts["platt"].evaluations


def test_a_hard_margin(user):
    fit = lesson(user, "A hard margin")
    assert fit.margins.min() == pytest.approx(1)
    X, y = user.points.X, user.points.y
    row = np.flatnonzero(y > 0)[0]
    user.drag(X[row], X[y < 0].mean(axis=0))
    assert user.settle().conflict[row]
    assert user.status.startswith("Not separable")


def test_nu_in_place_of_C(user):
    lesson(user, "ν in place of C")
    for nu in (0.25, 0.4, 0.8):
        user.type(offered(user.window.strip.dials["nu"]).edit, str(nu))
        fit = user.settle()
        assert np.count_nonzero(fit.slack > 1e-6) <= round(100 * nu) <= len(fit.support)


def test_probabilities(user):
    fit, frame = lesson(user, "Probabilities"), user.session.frames.frame
    model = user.session.solution.model
    assert model.probabilities(np.vstack(frame.lines["even"])) == pytest.approx(0.5)
    in_order = user.points.X[np.argsort(fit.decisions)]
    assert (np.diff(model.probabilities(in_order)[:, 1]) >= -1e-14).all()


def test_more_classes(user):
    assert lesson(user, "More classes") is None
    assert len(user.session.solution.fits) == 3
    user.choose(offered(user.window.strip.pair), (0, 1))
    before, X = user.settle().machine, user.points.X
    user.session.select(np.flatnonzero(user.points.y == 3)[5:])
    user.do("delete")
    assert user.settle().machine.decision(X) == pytest.approx(before.decision(X))


def test_regression_and_its_tube(user):
    narrow = lesson(user, "Regression and its tube")
    assert not narrow.alpha[np.abs(narrow.decisions - user.points.y) < 0.299].any()
    user.type(offered(user.window.strip.dials["epsilon"]).edit, "1")
    wide = user.settle()
    assert 2 * len(wide.support) < len(narrow.support)
    assert np.corrcoef(wide.decisions, narrow.decisions)[0, 1] > 0.98


def test_novelty_detection(user):
    loose = lesson(user, "Novelty detection").decisions > 0
    assert 0.1 < 1 - loose.mean() <= 0.15
    user.type(offered(user.window.strip.dials["nu"]).edit, "0.6")
    tight = user.settle().decisions > 0
    assert 0.5 < 1 - tight.mean() <= 0.6
    assert not (tight & ~loose).any()


def test_which_line_is_best(user):
    fit = lesson(user, "Which line is best?")
    assert "boundary" not in user.layers and "score 1" not in user.layers
    before = rival_ends(user.canvas.scene)
    user.drag(before[1], before[1] + (-1, 0), before[1] + (-2.5, 0))
    after = rival_ends(user.canvas.scene)
    assert len(user.points) == 24 and (after[0] == before[0]).all()
    assert rival_through(fit, before).width != rival_through(fit, after).width < width(fit)
    offered(user.window.strip.answer).click()
    assert f"margin {width(fit):.3g}" in user.layers["score 1"].texts[0]


def test_the_hinge_loss(user):
    soft = lesson(user, "The hinge loss")
    user.window.loss.refresh()
    x, y = offered(user.window.loss).chart.picture.layers["points"].X.T
    assert y == pytest.approx(np.maximum(0, 1 - x)) and y.sum() == pytest.approx(soft.slack.sum())
    user.type(offered(user.window.strip.dials["C"]).edit, "1")
    hard = user.settle()
    assert hard.slack.sum() < soft.slack.sum() and width(hard) < width(soft)
    assert objective_of(hard).total == pytest.approx(hard.certificate.dual)


def test_the_dual_and_its_conditions(user):
    fit = lesson(user, "The dual and its KKT conditions")
    offered(user.window.tabs.currentWidget().widget().table)
    free = (fit.alpha > 0) & ~fit.at_bound
    assert fit.margins[fit.alpha == 0].min() > 1 > fit.margins[fit.at_bound].max()
    assert free.any() and fit.margins[free] == pytest.approx(1)
    user.type(offered(user.window.strip.dials["C"]).edit, "0.003")
    assert user.settle().at_bound.sum() > fit.at_bound.sum()


def test_one_smo_step(user):
    lesson(user, "One SMO step")
    alpha, dual = np.zeros(len(user.points)), 0
    for _ in range(4):
        offered(user.window.tabs.currentWidget().widget().next).click()
        fit = user.settle()
        assert np.count_nonzero(fit.alpha != alpha) == 2 and fit.certificate.dual > dual
        assert fit.alpha @ user.points.y == pytest.approx(0, abs=1e-12)
        alpha, dual = fit.alpha, fit.certificate.dual


def test_a_plane_does_it(user):
    fit = lesson(user, "A plane does it")
    relief = switch_to(user, "Lift").frame.relief
    assert (np.sign(relief.lifted[:, 2]) == user.points.y).all()
    [circle] = relief.lines["boundary"]
    assert fit.machine.decision(circle[:, :2]) == pytest.approx(0, abs=0.01)
    middle = user.canvas.rect().center()
    user.drag(middle, middle + QPoint(40, -40), middle + QPoint(90, -90))
    heights = user.canvas.scene.places[:, 1]  # from the side, the plane is a line
    assert heights[user.points.y > 0].min() > heights[user.points.y < 0].max()
    assert user.canvas.scene.turn.around > 50


def test_straight_in_feature_space(user):
    lesson(user, "Straight in feature space")
    across = switch_to(user, "Margin").places[:, 0]
    assert (across * user.points.y).min() == pytest.approx(1, abs=1e-3)
