import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt, QThread
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

import smo_gui
from smo_gui.app.state import Mode
from smo_gui.teach.explanation import explain
from tests.reference import assert_optimal
from tests.ui.user import LEFT, PLAIN, RIGHT, wait_until


def test_the_main_job_from_clicks_to_a_reloaded_model(blank, tmp_path):
    user, session, panel = blank, blank.session, blank.window.model_panel
    for x in [(2, 2), (3, 6), (1, 5), (5, 4), (6.5, 6)]:
        user.click(x)
    for x in [(8, 8), (7, 3), (9, 5), (4, 5), (6, 8)]:
        user.click(x, RIGHT)
    user.settle()

    threads, iterations, boundaries = set(), [], set()
    session.solver.progress.connect(
        lambda *_: threads.add(QThread.currentThread()), Qt.ConnectionType.DirectConnection
    )
    session.iteration_played.connect(iterations.append)
    session.frames.built.connect(
        lambda: boundaries.add(tuple(session.fit.machine.w) if session.fit else ())
    )
    fit = user.train(speed=2)
    assert threads == {session.solver}
    assert iterations == list(range(1, fit.counts.iterations + 1))
    assert len(boundaries) >= 4
    assert fit.problem.settings.solver == "platt"
    assert_optimal(fit)
    assert user.status.startswith(f"Converged · {fit.counts.iterations} outer iterations")

    user.choose(panel.kernel, "rbf")
    user.type(panel.dials["C"].edit, "50")
    fit = user.settle()
    assert (fit.problem.kernel.name, fit.problem.settings.C, session.state.moment) == (
        "rbf",
        50,
        None,
    )
    assert_optimal(fit)

    user.dialog_steps.append(lambda dialog: dialog.findChild(QSpinBox).setValue(900))
    user.do("export_plot", tmp_path / "plot.png")
    user.do("export_model", tmp_path / "model.json")
    user.settle()
    with Image.open(tmp_path / "plot.png") as image:
        assert image.width == 900
    X = user.points.X
    assert np.array_equal(
        smo_gui.load_model(tmp_path / "model.json").decision_function(X), fit.machine.decision(X)
    )
    user.answers.append("Discard")
    assert user.open(tmp_path / "model.json").machine.decision(X) == pytest.approx(fit.decisions)
    assert user.status.startswith("Loaded model")


def test_the_books_rbf_example_ends_at_seven_support_vectors(user, public_data):
    panel = user.window.model_panel
    user.choose(panel.scaling, "standard")  # chosen for other data, so it must not carry over
    user.open(public_data / "mlia_testSetRBF.txt")
    user.choose(panel.kernel, "rbf")
    user.type(panel.dials["sigma"].edit, "1.3")
    user.type(panel.dials["C"].edit, "200")
    user.train()
    assert user.status.endswith("7 support vectors · training: 0 of 100 wrong")


def test_pause_stop_and_an_edit_during_a_run(user):
    session = user.session
    user.press(Qt.Key.Key_Space)
    wait_until(
        lambda: (
            session.state.moment
            and session.fit.counts.iterations >= 2
            and session.fit.status == "running"
        )
    )
    user.press(Qt.Key.Key_Space)
    paused = user.settle()
    assert user.status.startswith("Paused")
    assert "optimum" in session.frames.frame.lines
    user.do("iterate")
    assert user.settle().counts.iterations == paused.counts.iterations + 1
    user.do("stop")
    assert user.settle().status == "running"
    assert user.status.startswith("Stopped")
    user.do("play")
    user.click((20, -10))
    assert_optimal(user.settle())
    assert (session.state.mode, session.state.moment, len(session.fit.beta)) == (
        Mode.LIVE,
        None,
        101,
    )


def test_stalled_and_limit_reached_are_told_apart(user):
    panel = user.window.model_panel
    user.choose(panel.rule, "textbook")
    user.train()
    assert user.status.startswith("Stalled")
    user.choose(panel.rule, "platt")
    panel.limit.setValue(3)
    user.train()
    assert user.status.startswith("Limit reached · 3 outer iterations")


def test_without_live_fit_an_edit_greys_the_boundary(user):
    user.do("live")
    user.click((20, -10))
    user.do("zoom_in")
    assert user.canvas.scene.greyed
    user.settle()
    assert (user.status, user.window.commands["export_model"].isEnabled()) == ("Not trained", False)
    assert_optimal(user.train())
    assert not user.canvas.scene.greyed


def test_live_fit_replaces_a_partial_state(user):
    user.do("live")
    user.do("forward")
    user.settle()
    user.type(user.window.model_panel.dials["C"].edit, "2")
    user.do("undo")
    user.do("live")
    assert_optimal(user.settle())


def test_stepping_by_pairs_and_seeking(user):
    tab = user.tab("step")
    for key in (Qt.Key.Key_Right,) * 6 + (Qt.Key.Key_Left,):
        user.press(key)
    fit = user.settle()
    tab.refresh()
    step = explain(fit)
    assert (fit.counts.steps, tab.heading.text()) == (5, "Step 5")
    assert f"Point 1 (row {step.first.row + 1}) broke" in tab.reasons.text()
    assert f"= {step.eta:.4g}\n" in tab.formulas.toPlainText()
    assert "previous" in user.session.frames.frame.lines

    timeline = user.window.timeline
    wait_until(lambda: user.session.state.moment.is_complete)
    timeline.refresh()
    timeline.slider.setValue(timeline.slider.maximum())
    assert_optimal(user.settle())
    QTest.mouseClick(timeline.chart.viewport(), LEFT, PLAIN, timeline.chart.rect().center())
    assert 5 < user.settle().counts.steps < user.session.state.moment.steps
    timeline.slider.setValue(0)
    assert not user.settle().beta.any()


def test_the_points_table_sorts_and_shares_its_selection(user, tmp_path):
    tab, fit = user.tab("points"), user.session.fit
    tab.table.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    tab.table.selectRow(0)
    worst = int(fit.margins.argmin())
    assert user.session.selection.tolist() == [worst]
    assert [tab.model.index(0, column).data() for column in (0, 2, 6)] == [
        str(worst + 1),
        "0.6",
        "at C",
    ]
    tab.copy_button.click()
    user.settle()
    assert QApplication.clipboard().text().splitlines()[1].startswith(f"{worst + 1}\t")

    far = int(user.points.X[:, 0].argmax())
    user.click(user.points.X[far])
    (line,) = tab.table.selectionModel().selectedRows()
    assert line.data() == str(far + 1)
    user.files.append(tmp_path / "table.csv")
    tab.save_button.click()
    user.settle()
    saved = np.loadtxt(tmp_path / "table.csv", delimiter=",", skiprows=1, usecols=(0, 2))
    assert np.array_equal(saved[:, 1], fit.alpha[saved[:, 0].astype(int) - 1])

    tab.mark.click()
    user.do("forward")
    fit = user.settle()
    tab.refresh()
    assert np.array_equal(tab.model.report.columns["alpha"], fit.alpha)
    user.canvas.repaint()
    assert len(user.canvas.figure.layers["violators"].data) == fit.violators.sum() > 0


def test_held_out_scores_describe_the_drawn_boundary(user):
    user.choose(user.window.data_panel.test, 0.3)
    user.settle()
    user.do("forward")
    fit, test, tab = user.settle(), user.document.points.test, user.tab("result")
    right = np.sign(test.X @ fit.machine.w + fit.machine.b) == test.y
    assert (len(fit.beta), tab.headline.basis.text()) == (70, "On the test points.")
    assert f"Accuracy {right.mean():.1%}" in tab.headline.accuracy.text()
    assert tab.test.confusion.picture.layers["counts"].texts[2] == str(np.sum(right & (test.y > 0)))


def test_the_tuning_map_applies_a_setting_and_goes_out_of_date(user):
    user.choose(user.window.model_panel.kernel, "rbf")
    tab = user.tab("tune")
    tab.start_button.click()
    user.settle()
    tab.refresh()
    QApplication.processEvents()
    before = user.document.project.settings
    user.drag(QPoint(100, 100), QPoint(tab.view.width(), 0), widget=tab.view)
    settings = user.document.project.settings
    assert (settings.C, settings.sigma) == (tab.map.values[-1], tab.map.sigmas[-1])
    user.do("undo")
    assert user.document.project.settings == before
    assert tab.map_is_current
    user.click((20, -10))
    tab.refresh()
    assert tab.summary.text().startswith("Out of date")


def test_the_race_fills_its_table(user):
    tab = user.tab("race")
    tab.start_button.click()
    user.settle()
    tab.refresh()
    assert len(tab.runners) == 6
    assert "stalled at" in tab.table.text()
    user.do("lesson_classes")
    user.settle()
    assert not user.tab("race").table.isVisible()  # it was of other points


def test_checking_alphas_and_continuing_from_them(user):
    user.do("iterate")
    partial = user.settle()
    tab = user.tab("check")
    user.choose(tab.kind, "alphas")
    QApplication.clipboard().setText(str(partial.alpha))
    tab.paste_button.click()
    assert_optimal(user.settle())
    tab.refresh()
    assert "short of the optimum" in tab.hints.text()
    assert user.session.frames.frame.lines["theirs"]
    user.session.solver.speed = 1000
    tab.carry_on.click()
    assert_optimal(user.settle())
    assert user.session.state.moment.samples[0].dual == pytest.approx(
        partial.certificate.dual, rel=1e-5
    )
    QApplication.clipboard().setText("1 2 3")
    tab.paste_button.click()
    user.settle()
    assert "3 alphas for 100 points" in tab.fault.text()


def test_presentation_shows_only_the_plot_and_the_transport(user):
    window = user.window
    user.do("present")
    assert (
        window.tabs.isVisible(),
        window.model_panel.isVisible(),
        window.timeline.isVisible(),
    ) == (False, False, True)
    assert user.canvas.page.style.zoom > 1.5
    user.press(Qt.Key.Key_Escape)
    assert (window.tabs.isVisible(), user.canvas.page.style.zoom) == (True, 1)


def test_closing_during_a_run_and_a_job_ends_every_thread(user):
    user.window.data_panel.count.setValue(5000)
    user.tab("tune").start_button.click()
    user.do("play")
    wait_until(lambda: user.session.state.moment)
    solver = user.session.solver
    assert user.window.close()
    assert solver.isFinished()
