"""A student's own steps: printed by their solver, or taken by hand on a textbook's exercise."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from smo_gui.data.errors import InputError
from smo_gui.formats.exercise import parse_points
from smo_gui.formats.point_report import BROKEN
from smo_gui.teach.explanation import explain
from smo_gui.teach.formulas import rows_of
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
    assert tab.verdict.text().endswith("Platt's choice, rows 1 and 3, would have gained 0.25.")
    assert "e−1" not in tab.formulas.toPlainText()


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


def test_a_pair_that_cannot_move_under_a_hard_margin(user):
    exercise(user)
    user.tab("step").by_hand.click()
    for point in ((3, 3), (4, 3)):
        user.settle()
        user.click(point)
    assert not user.settle().alpha.any()
    assert "nothing to gain" in user.tab("step").verdict.text()


def test_one_place_in_both_classes_is_not_separable(user):
    exercise(user, "(1, 1)", "(1, 1)")
    assert user.status.startswith("Not separable") and not user.errors


def test_the_printed_terms_give_the_printed_result(user):
    exercise(user, "(171, 65), (180, 80)", "(170, 64)")
    for _ in range(3):
        user.do("forward")
        for *_, last in (row for row in rows_of(explain(user.settle())) if "·" in row[-1]):
            terms, result = re.sub("</?b>", "", last).replace("−", "-").split("=")
            assert eval(terms.replace("·", "*")) == pytest.approx(float(result), rel=2e-3)
        if user.session.state.playhead.is_at_end:
            break


def test_an_alpha_outside_its_box_keeps_its_sign_and_rows_are_told_in_their_numbers(user):
    exercise(user)
    user.document.change_settings("", C=1.0)
    user.settle()
    tab = pasted(user, "0 2 -0.25 -0.25")
    assert "your 0 and 2 are 1 and 3" in tab.details.text()
    report = user.tab("points").model.report
    assert report.columns["alpha"].tolist() == [-0.25, 0, -0.25]
    assert report.columns["KKT"][0] == BROKEN


def test_a_hidden_answer_is_not_in_the_table(user):
    exercise(user)
    assert user.tab("points").model.rowCount() == 3
    user.do("answer")
    assert user.tab("points").model.rowCount() == 0
