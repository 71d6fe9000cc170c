import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from smo_gui.smo.kernels import KERNELS
from tests.reference import assert_optimal
from tests.ui.user import LEFT, PLAIN, RIGHT, wait_until


def test_the_window_opens_on_a_trained_example_with_a_hint(user):
    assert_optimal(user.session.fit)
    settings = user.document.project.settings
    assert (len(user.points), settings.kernel, settings.C) == (100, "linear", 0.6)
    assert user.status.startswith("Converged")
    assert "right-click" in user.canvas.notice
    assert user.canvas.width() > 1280 / 2


def test_each_way_of_placing_a_class(blank):
    blank.click((1, 1))
    blank.click((3, 1), RIGHT)
    blank.click((5, 1), modifier=Qt.KeyboardModifier.ShiftModifier)
    blank.do("class_2")
    blank.click((7, 1))
    assert blank.points.y.tolist() == [1, -1, -1, -1]
    assert pytest.approx(np.array([[1, 1], [3, 1], [5, 1], [7, 1]]), abs=0.03) == blank.points.X


def test_fast_clicks_each_count(blank):
    place = blank.window.mapFromGlobal(blank.canvas.mapToGlobal(blank.place((5, 5))))
    QTest.mouseDClick(blank.window.windowHandle(), LEFT, PLAIN, place)
    assert len(blank.points) == 2


def test_missing_points_and_a_missing_boundary_are_said_in_words(blank):
    assert (blank.status, blank.session.fit) == ("No points", None)
    blank.click((2, 2))
    assert "add a −1 point" in blank.canvas.notice
    blank.click((8, 8), RIGHT)
    assert blank.settle().machine.w == pytest.approx([-1 / 6, -1 / 6], abs=0.005)
    blank.do("undo")
    assert (blank.status, blank.session.frames.frame) == ("One class only", None)
    blank.click((2, 2), RIGHT)
    blank.settle()
    assert "w = 0" in blank.canvas.notice
    assert blank.session.frames.frame.lines["boundary"] == []


def test_a_drag_refits_live_and_is_one_undo_step(user):
    before, view, sigma = user.points, user.canvas.viewport, user.document.project.settings.sigma
    row = user.session.fit.support[0]
    user.drag(before.X[row], (0, 20), (5, 18), (-9, 12))
    assert user.points.X[row] == pytest.approx([-9, 12], abs=0.1)
    assert user.settle().problem.space.data is user.points
    assert_optimal(user.session.fit)
    assert (user.canvas.viewport, user.document.project.settings.sigma) == (view, sigma)
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.points is before
    user.do("redo")
    assert user.points.X[row] == pytest.approx([-9, 12], abs=0.1)


def test_select_flip_and_delete(user):
    row = int(user.points.X[:, 0].argmax())
    sign = user.points.y[row]
    user.click(user.points.X[row])
    assert user.session.selection.tolist() == [row]
    user.press(Qt.Key.Key_F)
    assert user.points.y[row] == -sign
    assert "α = 0.6 (at C)" in (user.settle() and user.window.work.gestures.describe(row))
    user.click(user.points.X[row], RIGHT)
    assert user.window.work.point_menu.isVisible()
    user.window.work.point_menu.close()
    user.do("delete")
    assert (len(user.points), len(user.session.selection)) == (99, 0)


def test_spray_erase_and_clear(blank):
    blank.do("brush")
    QTest.mousePress(blank.canvas, LEFT, PLAIN, blank.place((5, 5)))
    wait_until(lambda: len(blank.points) >= 5)
    QTest.mouseRelease(blank.canvas, LEFT, PLAIN, blank.place((5, 5)))
    sprayed = len(blank.points)
    assert np.abs(blank.points.X - 5).max() < 0.6
    blank.do("eraser")
    blank.drag((1, 5), (9, 5))  # one fast stroke across them
    assert len(blank.points) == 0
    blank.do("undo")
    assert len(blank.points) == sprayed
    blank.do("clear")
    for _ in range(3):
        blank.do("undo")
    assert len(blank.points) == 100


def test_a_point_can_be_typed(blank):
    def fill(dialog):
        for edit, text in zip(dialog.findChildren(QLineEdit), ("2,5", "-1e3"), strict=True):
            edit.setText(text)

    blank.dialog_steps.append(fill)
    blank.do("add")
    assert blank.points.X.tolist() == [[2.5, -1000]]


def test_zoom_and_pan_redraw_the_field_without_solving(user):
    fit, home, at = user.session.fit, user.canvas.viewport, QPointF(300, 200)
    under = user.canvas.to_data(at)
    for _ in range(40):  # far past the deepest zoom
        wheel = QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 1200),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(user.canvas, wheel)
        user.canvas.repaint()
    assert user.canvas.to_data(at) == pytest.approx(under)
    assert user.canvas.viewport.pixel_size[0] < 1e-9 * home.pixel_size[0]
    user.do("fit")
    user.drag(QPoint(100, 500), QPoint(130, 500))
    assert user.canvas.viewport.bounds.left == pytest.approx(
        home.bounds.left - 30 * home.pixel_size[0]
    )
    assert user.settle() is fit
    assert user.session.frames.frame.viewport == user.canvas.viewport


def test_sigma_follows_new_data_until_the_user_sets_it(user):
    model, data = user.window.model_panel, user.window.data_panel

    def sigma():
        return user.document.project.settings.sigma

    user.choose(model.kernel, "rbf")
    user.choose(data.example, "moons")
    assert sigma() == pytest.approx(user.points.X.var(axis=0).sum() ** 0.5)
    user.type(model.dials["sigma"].edit, "0.5")
    user.choose(data.example, "xor")
    assert sigma() == 0.5
    model.auto.click()
    assert sigma() == pytest.approx(user.points.X.var(axis=0).sum() ** 0.5)


@pytest.mark.parametrize(
    ("text", "cause"), [("-1", "positive"), ("abc", "a number"), ("1,000", "comma")]
)
def test_an_invalid_value_is_explained_and_changes_nothing(user, text, cause):
    panel = user.window.model_panel
    user.type(panel.dials["C"].edit, text)
    assert cause in panel.fault.text()
    assert (user.document.project.settings.C, panel.dials["C"].edit.text()) == (0.6, "0.6")


@pytest.mark.parametrize("kernel", KERNELS)
def test_both_ends_of_both_sliders(user, kernel):
    panel = user.window.model_panel
    user.choose(panel.kernel, kernel)
    for C in (panel.dials["C"].slider.minimum(), panel.dials["C"].slider.maximum() - 1):
        for sigma in (panel.dials["sigma"].slider.minimum(), panel.dials["sigma"].slider.maximum()):
            panel.dials["C"].slider.setValue(C)
            panel.dials["sigma"].slider.setValue(sigma)
            fit = user.settle()
            user.canvas.repaint()
            beyond_float64 = fit.problem.space.largest_value * fit.alpha.sum() > 1e12
            assert fit.status == "converged" or (beyond_float64 and fit.status == "stalled")


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("size", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9), (0, 7)])
def test_extreme_and_identical_coordinates(user, tmp_path, kernel, size, offset):
    table = np.column_stack([user.points.X * size + offset, user.points.y])
    np.savetxt(tmp_path / "Data.txt", table, "%.17g", "\t")
    user.choose(user.window.model_panel.kernel, kernel)
    fit = user.open(tmp_path / "Data.txt")
    for tab in ("points", "step", "result"):
        user.tab(tab)
        user.do("forward")
        user.settle()
        user.window.grab()
    if kernel == "rbf":
        assert_optimal(fit)
    else:  # scaling rescues whatever float64 cannot hold
        assert fit.status == "converged" or fit.problem.space.largest_value > 1e12
        user.choose(user.window.model_panel.scaling, "standard")
        assert_optimal(user.settle())


def test_the_eraser_spares_hidden_points(user):
    user.choose(user.window.data_panel.test, 0.3)
    user.settle()
    before = user.document.points
    user.do("show_test")
    user.do("eraser")
    user.drag(*before.test.X)
    assert len(user.document.points.test) == len(before.test) > 0
    assert len(user.document.points.training) < len(before.training)


def test_ids_sort_as_numbers_and_a_new_seed_refits_the_probabilities(user, tmp_path):
    ids = [50, 9, 400, 10, 30, 60, *range(500, 530)]
    rows = [f"{id},{np.sin(k) + k % 2},{np.cos(3 * k)},{k % 2}" for k, id in enumerate(ids)]
    (tmp_path / "t.csv").write_text("\n".join(["id,a,b,label", *rows]))
    user.open(tmp_path / "t.csv")
    model = user.tab("points").model
    model.sort(model.headings.index("id"), Qt.SortOrder.AscendingOrder)
    assert [ids[entry] for entry in model.order] == sorted(ids)

    sigmoids = []
    for seed in (0, 1):
        user.document.change_settings("", probability=True, seed=seed)
        user.settle()
        sigmoids.append(user.session.solution.sigmoids.tolist())
    assert sigmoids[0] != sigmoids[1]
