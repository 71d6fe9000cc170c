"""A student's own steps: printed by their solver, or taken by hand on a textbook's exercise."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from smo_gui.data.errors import InputError
from smo_gui.formats.exercise import parse_points
from tests.teach.students import cs229


def pasted(user, text):
    tab = user.tab("check")
    QApplication.clipboard().setText(text)
    tab.paste_button.click()
    user.settle()
    user.settle()
    tab.refresh()
    return tab


def exercise(user, positive="x₁ = (3, 3)ᵀ, x₂ = (4, 3)ᵀ", negative="(1, 1)"):
    def fill(dialog):
        dialog.positive.setPlainText(positive)
        dialog.negative.setPlainText(negative)

    user.dialog_steps.append(fill)
    user.do("exercise")
    return user.settle()


def test_a_trace_stops_at_its_slip_and_shows_both_values(user):
    tab = pasted(user, cs229(user.points.X, user.points.y, 0.6, None, 1, "no y2", most=200))
    step = tab.review.wrong_step
    assert tab.hints.text() == f"Step {step}: your α₂ is what you get without the factor y₂."
    assert user.session.fit.counts.steps == step
    tab.show_button.click()
    user.settle()
    assert "yours" in user.tab("step").formulas.toPlainText()


def test_a_right_trace_plays_to_the_students_own_alphas(user):
    tab = pasted(user, cs229(user.points.X, user.points.y, 0.6, None, 1))
    assert tab.review.wrong_step is None and "steps are right" in tab.title.text()
    theirs, trace = np.zeros(len(user.points)), tab.review.trace
    theirs[trace.pairs.ravel()] = trace.alphas.values.ravel()
    user.session.solver.speed = 1000
    tab.play_button.click()
    np.testing.assert_allclose(user.settle().alpha, theirs, atol=1e-12)
    assert len(user.session.state.moment.samples) > 2


def test_an_exercise_is_solved_by_hand(user):
    fit = exercise(user)
    np.testing.assert_allclose(fit.alpha, [0.25, 0, 0.25], atol=1e-9)  # Li Hang, example 7.2
    tab = user.tab("step")
    tab.by_hand.click()
    for point in ((4, 3), (1, 1)):
        user.settle()
        user.click(point)
    np.testing.assert_allclose(user.settle().alpha, [0, 2 / 13, 2 / 13])  # 2/‖x₂ − x₃‖²
    tab.refresh()
    text = tab.formulas.toPlainText()
    assert "Platt" in text and "0.25" in text and "e−1" not in text


def test_clicks_snap_to_the_grid(user):
    exercise(user)
    user.click((2.03, 2.97))
    assert user.points.X[-1].tolist() == [2, 3]


@pytest.mark.parametrize(
    "text",
    ["(3,-1) (4.5,3)", "x1=（3，−1）^T，x2=（4.5，3）^T。", "3 -1\n4.5\t3", "[[3, -1], [4.5, 3]]"],
)
def test_points_as_books_write_them(text):
    assert parse_points(text).tolist() == [[3, -1], [4.5, 3]]


@pytest.mark.parametrize("text", ["(1, 2, 3), (4, 5, 6)", "(1/2, 3)", "1 2 3", "(1e999, 0)"])
def test_what_is_no_point_is_refused(text):
    with pytest.raises(InputError):
        parse_points(text)
