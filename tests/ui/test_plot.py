"""The plot is pyqtgraph's, and what its items hold is the model."""

import xml.etree.ElementTree as ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QSpinBox

from smo_gui.data.generators import Example
from smo_gui.picture.scene import PARTS
from smo_gui.picture.style import POSITIVE
from tests.reference import assert_optimal, gram


def items(user):
    user.settle()
    user.canvas.repaint()
    return {name: item for name, item in user.canvas.figure.layers.items() if item.isVisible()}


def places(item):
    return np.column_stack(item.getData())


def screen(user):
    items(user)
    image = user.canvas.grab().toImage()
    return (
        np.array(image.constBits())
        .reshape(image.height(), image.width(), 4)[..., 2::-1]
        .astype(int)
    )


def test_pyqtgraphs_items_hold_the_boundary_the_margins_and_the_support_vectors(user):
    user.choose(user.window.model_panel.kernel, "rbf")
    shown, fit = items(user), user.session.fit
    kinds = {"field": pg.ImageItem, "boundary": pg.PlotCurveItem, "free": pg.ScatterPlotItem}
    for name, kind in kinds.items():
        assert isinstance(shown[name], kind)
        assert isinstance(shown[name].getViewBox(), pg.ViewBox)
    assert np.abs(fit.machine.decision(places(shown["boundary"]))).max() < 2e-3
    assert np.abs(fit.machine.decision(places(shown["margins"]))) == pytest.approx(1, abs=2e-3)
    rings = np.vstack([places(shown["free"]), places(shown["at C"])])
    assert sorted(rings.tolist()) == sorted(user.points.X[fit.support].tolist())
    assert np.ravel(user.canvas.figure.box.viewRange()) == pytest.approx(
        user.canvas.viewport.bounds
    )


def test_the_items_follow_a_run_as_its_thread_signals(user):
    boundary, seen = items(user)["boundary"], set()
    for _ in range(4):
        user.do("iterate")
        assert items(user)["boundary"] is boundary
        assert np.abs(user.session.fit.machine.decision(places(boundary))).max(initial=0) < 1e-6
        seen.add(places(boundary).tobytes())
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("size", "offset", "zoom"), [(1, 0, 1), (1, 0, 1e10), (1e90, 0, 1), (1e-90, 0, 1), (1, 1e9, 1)]
)
def test_a_point_is_drawn_under_the_mouse_at_any_scale(user, tmp_path, size, offset, zoom):
    X = np.array([[0.0, 0], [3, 1], [1, 2]]) * size + offset
    np.savetxt(tmp_path / "Data.txt", np.column_stack([X, [-1, 1, -1]]), "%.17g")
    user.choose(user.window.model_panel.kernel, "rbf")
    user.open(tmp_path / "Data.txt")
    user.do("show_support")
    exact = QPointF(*user.canvas.viewport.to_pixels(X[1:2])[0]) + user.canvas.area.topLeft()
    user.canvas.zoom(zoom, exact)
    assert user.canvas.viewport.pixel_size[0] < size / zoom
    rows, columns = np.nonzero((screen(user) == list(bytes.fromhex(POSITIVE[1:]))).all(axis=2))
    inside = rows > user.canvas.area.top()
    assert (columns[inside].mean() + 0.5, rows[inside].mean() + 0.5) == pytest.approx(
        exact.toTuple(), abs=1
    )


def test_the_legend_stands_clear_of_the_data(user):
    user.canvas.pan(QPointF(0, -300))  # points now run past the top edge
    top, before = int(user.canvas.area.top()) - 2, screen(user)
    user.canvas.pan(QPointF(40, -7))
    assert np.array_equal(screen(user)[: top - 6], before[: top - 6])
    assert (before[:top] < 100).any()


def test_the_boundary_stays_whole_above_a_crowd(user):
    user.window.work.opening.example(Example("gaussians", 20_000, 1.0))
    pixels = user.canvas.viewport.to_pixels(places(items(user)["boundary"]))
    x, y = (
        (pixels[user.canvas.viewport.shows(pixels, -60)] + user.canvas.area.topLeft().toTuple())
        .astype(int)
        .T
    )
    lightness = screen(user).min(axis=2)
    around = np.array([lightness[y + dy, x + dx] for dx in range(-3, 4) for dy in range(-3, 4)])
    assert (screen(user).max(axis=2)[y, x] < 110).all()
    assert (around.max(axis=0) > 230).all()  # its clear edge


def test_each_part_can_be_hidden_on_screen_and_in_exports(user, tmp_path):
    user.choose(user.window.data_panel.test, 0.2)
    for _ in range(3):
        user.do("forward")
    for part in ("violators", "rows", "grid"):
        user.do(f"show_{part}")
    for part in PARTS:
        before = screen(user)
        user.do(f"show_{part}")
        assert not np.array_equal(screen(user), before), part
    user.dialog_steps.append(lambda dialog: dialog.findChild(QSpinBox).setValue(500))
    for name in ("bare.png", "bare.svg"):
        user.do("export_plot", tmp_path / name)
    assert set(items(user)) == {"stems", "badges", "numbers"}
    with Image.open(tmp_path / "bare.png") as image:
        assert (np.asarray(image.convert("L"))[30:-40, 50:-20] == 255).mean() > 0.99
    svg = ElementTree.parse(tmp_path / "bare.svg")
    assert not svg.findall(".//{*}image")
    assert "support vector" not in [(text.text or "").strip() for text in svg.findall(".//{*}text")]


def test_the_tuning_map_is_pyqtgraphs_too(user):
    user.choose(user.window.model_panel.kernel, "rbf")
    tab = user.tab("tune")
    tab.start_button.click()
    user.settle()
    tab.refresh()
    QApplication.processEvents()
    tab.view.grab()
    cells, best = (tab.view.figure.layers[name] for name in ("cells", "best"))
    assert isinstance(cells, pg.ImageItem)
    assert best.zValue() > cells.zValue()
    assert tuple(places(best)[0][::-1]) == pytest.approx(tab.map.best, abs=0.02)


def test_a_kernels_own_parameter_gets_a_field(user, tmp_path):
    panel = user.window.model_panel
    user.choose(panel.kernel, "fourier")
    panel.refresh()
    assert [key for key, edit in panel.parameters.items() if edit.isVisible()] == ["q"]
    user.type(panel.parameters["q"], "0.8")
    assert_optimal(user.train())
    line, fit = places(items(user)["boundary"]), user.session.fit
    f = (
        gram(line, user.points.X, "fourier", fit.problem.space.sigma, q=0.8) @ fit.beta
        + fit.machine.b
    )
    assert np.abs(f).max() < 0.02
    user.do("save", tmp_path / "f.smo")
    user.do("new")
    assert user.open(tmp_path / "f.smo").problem.kernel.values == {"q": 0.8}
    user.do("export_model", tmp_path / "m.model")
    assert "LIBSVM has no Fourier kernel" in str(user.errors.pop())


@pytest.mark.parametrize(("size", "offset"), [(1, 110), (1e-3, 0), (1, 1e9), (1e20, 0)])
def test_the_lines_are_painted_wherever_the_next_document_lies(user, tmp_path, size, offset):
    for X in (np.eye(2), np.array([[0.0, 0], [3, 1]]) * size + offset):
        np.savetxt(tmp_path / "Data.txt", np.column_stack([X, [-1, 1]]), "%.17g")
        user.choose(user.window.model_panel.kernel, "rbf")
        user.open(tmp_path / "Data.txt")
        x, y = user.place(X.mean(axis=0)).toTuple()
        assert screen(user)[y - 2 : y + 3, x - 2 : x + 3].max(axis=2).min() < 90


def test_a_long_legend_gets_a_second_row_that_training_does_not_move(user, tmp_path):
    user.window.resize(1000, 720)
    (tmp_path / "a.csv").write_text("a,b,kind\n0.5,0,Adelie\n3,1.5,Chinstrap\n4,2,Chinstrap\n")
    user.open(tmp_path / "a.csv")
    area = user.canvas.page.area
    assert user.canvas.page.legend_rows == 2
    user.do("forward")
    user.do("show_violators")
    items(user)
    assert user.canvas.page.area[:3] == area[:3]
