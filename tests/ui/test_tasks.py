"""More classes, regression, novelty, ν and a hard margin, in the window."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import smo_gui
from smo_gui.data.generators import generate
from smo_gui.data.targets import Target
from tests.reference import assert_kkt

SCENES = ["classes", "regression", "novelty", "nu", "hard", "probabilities"]


def choose_task(user, name):
    user.choose(user.window.task_panel.task, name)
    return user.settle()


def test_a_button_adds_a_class_and_keys_choose_one(user):
    user.do("add_class")
    user.click([20, -5])
    user.press(Qt.Key.Key_2)
    user.click([-10, 5])
    user.press(Qt.Key.Key_3)
    user.click([22, -8])
    user.settle()
    assert user.points.y[-3:].tolist() == [3, -1, 3]
    assert [each.text for each in user.points.schema.classes] == ["-1", "1", "3"]
    assert len(user.session.solution.fits) == 3
    for _ in range(4):
        user.do("undo")
    assert user.settle().problem.pair == (0, 1)
    assert not user.window.commands["class_3"].isVisible()
    user.click([0, 18])
    assert user.points.y[-1] == 1


@pytest.mark.parametrize("probability", [False, True])
def test_the_regions_and_their_borders_are_the_models_own(user, probability):
    user.choose(user.window.data_panel.example, "clusters")
    user.document.change_settings("", kernel="rbf", probability=probability)
    user.settle()
    frame, model = user.session.frames.frame, user.session.solution.model
    left, right, bottom, top = frame.viewport.bounds
    side = len(frame.surface.shades)
    grid = np.stack(np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side)), -1)
    called = (model.predicted(grid.reshape(-1, 2)) + 1) // 2
    assert np.mean(called == frame.surface.shades.ravel() // (256 // 5)) > 0.9995
    on_borders, pixel = np.vstack(frame.lines["borders"]), frame.viewport.pixel_size[0]
    around = [
        model.predicted(on_borders + pixel * np.array(way))
        for way in ((1, 0), (-1, 0), (0, 1), (0, -1))
    ]
    assert np.mean(np.ptp(around, axis=0) > 0) > 0.98


def test_a_chosen_pair_goes_to_the_step_race_and_check_tabs(user):
    user.do("lesson_classes")
    user.settle()
    assert "Choose a pair" in user.tab("race").summary.text()
    assert not user.tab("check").paste_button.isEnabled()
    user.choose(user.window.task_panel.pair, (1, 2))
    fit = user.settle()
    assert {"boundary", "margins"} <= set(user.session.frames.frame.lines)
    QApplication.clipboard().setText(str(fit.alpha.tolist()))
    user.choose(user.tab("check").kind, "alphas")
    user.tab("check").paste_button.click()
    user.tab("race").start_button.click()
    user.settle()
    assert user.tab("check").verdict.optimal
    assert user.tab("race").runners[0].optimum == pytest.approx(fit.certificate.dual)
    user.do("forward")
    user.settle()
    assert user.tab("step").reasons.text().startswith("3 against +1.")
    assert user.train().decisions == pytest.approx(fit.decisions, abs=1e-6)


@pytest.mark.parametrize("scene", SCENES)
def test_each_machine_is_trained_stepped_saved_and_exported(user, scene, tmp_path):
    user.do(f"lesson_{scene}")
    user.settle()
    live, X = user.session.solution, user.points.X
    user.do("forward")
    user.settle()
    assert "η" in user.tab("step").formulas.toPlainText()
    user.train()
    assert user.status.startswith("Converged")
    assert_kkt(user.session.solution)
    assert user.session.solution.model.predicted(X) == pytest.approx(live.model.predicted(X))
    user.do("back")
    user.settle()
    assert user.status.startswith("Paused")
    user.train()
    assert user.tab("points").model.rowCount() == len(X)
    for command, name in (
        ("save_as", "a.smo"),
        ("export_model", "a.json"),
        ("export_plot", "a.pdf"),
    ):
        user.do(command, tmp_path / name)
        user.settle()
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    for name in ("a.smo", "a.json"):
        user.do("lesson_margin")
        user.open(tmp_path / name)
        assert user.session.solution.model.predicted(X) == pytest.approx(live.model.predicted(X))


def test_switching_the_task_keeps_the_points_and_is_one_undo_step(user):
    before, X, y = user.document.project, user.points.X, user.points.y
    fit = choose_task(user, "regress")
    assert np.array_equal(np.column_stack([fit.problem.points, fit.problem.y]), X)
    assert (
        pytest.approx(X[:, 1].clip(*np.sort(X[:, 1])[[1, -2]]).std())
        == user.document.project.settings.C
    )
    user.do("undo")
    assert user.document.project is before
    user.do("redo")
    user.click([20, 0])
    assert np.array_equal(choose_task(user, "novelty").problem.points[:-1], X)
    assert not user.tab("tune").start_button.isEnabled()
    assert "no right answers" in user.tab("tune").summary.text()
    choose_task(user, "classify")
    assert np.array_equal(user.points.y, [*y, 1])


def test_a_curve_is_drawn_on_an_empty_plot(user):
    choose_task(user, "regress")
    user.do("new")
    for x in (2, 5, 8):
        user.click([x, x])
    fit = user.settle()
    assert fit.machine.w == pytest.approx([1], abs=0.05)
    curve, (low, high) = (user.session.frames.frame.lines[name] for name in ("curve", "tube"))
    assert high[:, 1] - low[:, 1] == pytest.approx(2 * user.document.project.settings.epsilon)
    assert curve[0][:, 1] == pytest.approx(fit.machine.decision(curve[0][:, :1]))


def test_the_top_of_the_C_slider_is_a_hard_margin(user):
    slider = user.window.model_panel.dials["C"].slider
    slider.setValue(slider.maximum())
    user.settle()
    assert (user.document.project.settings.C, user.status[:13]) == (math.inf, "Not separable")
    user.choose(user.window.data_panel.example, "blobs")
    assert user.settle().margins.min() == pytest.approx(1)


def test_the_nu_slider_ends_at_the_largest_that_works_and_the_points_stay(user):
    user.session.select(np.flatnonzero(user.points.y > 0)[:30])
    user.do("delete")
    user.settle()
    panel = user.window.model_panel
    panel.with_nu.click()
    panel.refresh()
    panel.dials["nu"].slider.setValue(panel.dials["nu"].slider.maximum())
    assert (user.settle().status, user.document.project.settings.nu) == ("converged", 0.571)
    user.type(panel.dials["nu"].edit, "0.9")
    user.settle()
    assert ("The largest ν that works is 0.571" in user.canvas.notice, len(user.points)) == (
        True,
        70,
    )


def test_a_table_without_a_target_opens_for_novelty_and_scores_test_rows(user, tmp_path):
    X = generate("clouds", 200).X
    np.savetxt(tmp_path / "a.csv", X, delimiter=",", header="u,v", comments="")
    np.savetxt(
        tmp_path / "new.csv", [[1.5, 2.5], [40, 40]], delimiter=",", header="v,u", comments=""
    )

    def choose_novelty(dialog):
        assert not dialog.can_accept
        user.choose(dialog.task, Target.NONE)

    user.dialog_steps.append(choose_novelty)
    fit = user.open(tmp_path / "a.csv")
    assert fit.decisions == pytest.approx(smo_gui.train(X, task="novelty").decision_function(X))
    user.do("test", tmp_path / "new.csv")
    user.settle()
    assert user.status.endswith("test: 1 of 2 outside")


def test_measurements_are_no_classes_and_the_points_stay(user, tmp_path):
    data = generate("hills", 50)
    table = np.column_stack([data.X, data.y])
    np.savetxt(tmp_path / "a.csv", table, delimiter=",", header="u,v,target", comments="")
    fit = user.open(tmp_path / "a.csv")
    assert fit.decisions == pytest.approx(smo_gui.train(data.X, data.y).predict(data.X))
    assert choose_task(user, "classify") is fit
    assert "holds measurements" in user.window.task_panel.fault.text()
