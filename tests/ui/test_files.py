import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from io import BytesIO
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageFilter
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QSpinBox

import smo_gui
from smo_gui.ui import launch
from smo_gui.ui.dialogs.prompts import Answer, Prompts
from smo_gui.ui.window import Window
from tests.ui.user import LEFT, PLAIN, User, wait_until

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "resources" / "Data.txt"
ZOO = "id,kind,legs,mass,height\n" + "".join(
    f"{n},{kind},{n % 5},{1000 * (n % 3) + 37 * n},{n % 3 + n / 50}\n"
    for n, kind in enumerate(["ant", "bee", "cow"] * 10)
)


def test_a_dropped_data_txt_opens_without_a_question_and_saves_back(user, tmp_path):
    path, mime = tmp_path / "Data.txt", QMimeData()
    path.write_bytes(SAMPLE.read_bytes())
    mime.setUrls([QUrl.fromLocalFile(path)])
    user.dialog_steps.append(pytest.fail)
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    user.settle()
    assert (len(user.points), user.document.project.settings.C) == (120, 0.6)
    user.click((1.5, 1.2))
    assert user.window.isWindowModified()
    user.do("save")
    assert np.array_equal(np.loadtxt(path), np.column_stack([user.points.X, user.points.y]))
    assert not user.window.isWindowModified()
    assert user.window.work.preferences.recent_files == [path]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1\t2\t1\n3\tx\t-1\n5\t1\t1\n", "line 2"),
        ("1 2 1\n2 inf -1\n", "not finite"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_is_explained_and_the_points_stay(user, tmp_path, content, cause):
    before = user.points
    if content:
        (tmp_path / "bad.txt").write_text(content)
    user.open(tmp_path / "bad.txt")
    assert cause in str(user.errors.pop())
    assert user.points is before


def test_unsaved_points_are_asked_about(user, tmp_path):
    user.click((20, -10))
    user.answers += ["Cancel", "Cancel", "Save", "Save"]
    user.open(SAMPLE)
    assert not user.window.close()
    user.files.append(tmp_path / "no folder" / "work.smo")
    assert not user.window.close()
    assert "Cannot write" in str(user.errors.pop())
    assert len(user.points) == 101
    user.files += [SAMPLE, tmp_path / "work.smo"]
    user.do("open")
    user.settle()
    assert len(user.points) == 120
    user.open(tmp_path / "work.smo")
    assert len(user.points) == 101


def test_a_project_keeps_the_points_settings_note_and_view(user, tmp_path):
    user.choose(user.window.model_panel.kernel, "poly")
    user.choose(user.window.data_panel.test, 0.2)
    user.document.edit("Note", note="<b>Try</b> C")
    user.do("zoom_in")
    saved, view = user.document.project, user.canvas.page.bounds
    user.do("save", tmp_path / "lesson.smo")
    user.do("new")
    user.open(tmp_path / "lesson.smo")
    opened = user.document.project
    assert (opened.settings, user.canvas.page.bounds) == (saved.settings, view)
    assert opened.points.test.has_points_of(saved.points.test)
    assert (user.window.note.text(), user.window.note.textFormat()) == (
        "<b>Try</b> C",
        Qt.TextFormat.PlainText,
    )


def test_the_import_dialog_and_choosing_again(user, tmp_path):
    def choose(dialog):
        user.choose(dialog.class_column, 1)
        dialog.columns.cast.emit(2, "out")
        user.choose(dialog.positive, "cow")
        assert dialog.scaling.value == "standard"

    path = tmp_path / "zoo.csv"
    path.write_text(ZOO)
    user.dialog_steps.append(choose)
    fit = user.open(path)
    assert (user.points.schema.features, fit.problem.space.encoder.method) == (
        ("mass", "height"),
        "standard",
    )
    assert (len(user.points), (user.points.y > 0).sum()) == (30, 10)
    user.dialog_steps.append(lambda dialog: user.choose(dialog.negative, "ant"))
    user.do("columns")
    assert (len(user.points), user.points.schema.classes[0].text) == (20, "ant")
    user.do("export_points", path)
    assert "imported table" in str(user.errors.pop())
    user.do("save", tmp_path / "zoo.smo")
    assert path.read_text() == ZOO


def test_pasted_cells_count_as_unsaved_and_uneven_features_are_scaled(user):
    QApplication.clipboard().setText(
        "age\tpay\tbuys\n20\t9000\tno\n50\t70000\tyes\n30\t20000\tno\n"
    )
    user.do("paste")
    user.settle()
    assert (user.points.schema.features, user.document.is_modified) == (("age", "pay"), True)
    assert user.settle().problem.space.encoder.method == "standard"


def test_a_test_file_is_scored_by_the_opened_model_itself(user, tmp_path):
    table = np.loadtxt(SAMPLE)
    model = smo_gui.train(table[:, :2], table[:, 2], scale="standard")
    model.save(tmp_path / "model.json")
    user.open(tmp_path / "model.json")
    user.do("test", SAMPLE)
    user.settle()
    assert user.session.frames.frame.test_scores.answers.decisions.sum(axis=1) == pytest.approx(
        model.decision_function(table[:, :2])
    )


def soft(image):
    return np.asarray(image.convert("RGB").filter(ImageFilter.GaussianBlur(2)), float)


def test_every_picture_matches_the_screen(user, tmp_path):
    name = '<script>&"x"\x07'
    (tmp_path / "named.csv").write_text(
        f'"{name.replace(chr(34), chr(34) * 2)}",y,class\n' + SAMPLE.read_text().replace("\t", ",")
    )
    user.open(tmp_path / "named.csv")
    user.choose(user.window.model_panel.kernel, "rbf")
    user.settle()
    user.dialog_steps.append(
        lambda dialog: dialog.findChild(QSpinBox).setValue(user.canvas.width())
    )
    for kind in ("png", "svg", "pdf"):
        user.do("export_plot", tmp_path / f"plot.{kind}")
    user.do("copy")
    user.settle()
    user.canvas.grab().save(str(tmp_path / "screen.png"))
    QApplication.clipboard().image().save(str(tmp_path / "copied.png"))

    svg = ElementTree.parse(tmp_path / "plot.svg")
    assert '<script>&"x"' in [(text.text or "").strip() for text in svg.findall(".//{*}text")]
    assert len(svg.findall(".//{*}circle")) + len(svg.findall(".//{*}ellipse")) > 60
    with pypdfium2.PdfDocument(tmp_path / "plot.pdf") as pdf:
        assert "RBF kernel, C = 1," in pdf[0].get_textpage().get_text_bounded()
        assert (
            sum(each.type == pypdfium2.raw.FPDF_PAGEOBJ_PATH for each in pdf[0].get_objects()) > 120
        )
        pictures = [pdf[0].render(scale=4).to_pil()]
    rendered = resvg_py.svg_to_bytes(svg_path=str(tmp_path / "plot.svg"), dpi=96)
    contents = [
        bytes(rendered),
        *((tmp_path / f"{stem}.png").read_bytes() for stem in ("plot", "copied", "screen")),
    ]
    *others, screen = (Image.open(BytesIO(content)) for content in contents)
    for picture in pictures + others:
        whole = picture.resize((screen.width, screen.height + 24), Image.Resampling.BOX)
        difference = np.abs(soft(whole)[40:] - soft(screen)[16:])  # below the caption
        assert difference.mean() < 1.5
        assert np.percentile(difference, 99.9) < 40


def test_the_run_as_a_gif_can_be_cancelled_or_finished(user, tmp_path):
    user.do("export_run", tmp_path / "run.gif")
    wait_until(user.window.status.progress.isVisible)
    user.window.status.cancel.click()
    user.settle()
    assert not (tmp_path / "run.gif").exists()
    user.dialog_steps.append(lambda dialog: dialog.findChild(QSpinBox).setValue(240))
    user.do("export_run", tmp_path / "run.gif")
    user.settle()
    with Image.open(tmp_path / "run.gif") as gif:
        assert (gif.width, gif.n_frames > 30) == (240, True)
        assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_a_model_from_mid_run_is_exported_with_a_warning(user, tmp_path):
    user.do("forward")
    user.settle()
    user.answers.append("Export this state")
    user.do("export_model", tmp_path / "model.py")
    user.settle()
    assert "not the optimum" in user.notices.pop()


DRAW_UNTIL_KILLED = """
import sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.ui.user import User, wait_until
application = QApplication([])
users = [User(Path(sys.argv[1])) for _ in range(2)]
users[0].do("new")
for step in range(10**5):
    for user in users:
        user.click((step % 9 + 0.5, step / 900))
    application.processEvents()
    time.sleep(0.01)
    if all(copy and copy.is_written for copy in (user.window.work.recovery.copy for user in users)):
        print(flush=True)
"""


def test_points_come_back_after_a_kill_with_two_windows_open(user, tmp_path, monkeypatch):
    home = tmp_path / "home"
    with subprocess.Popen(
        [sys.executable, "-c", DRAW_UNTIL_KILLED, home], cwd=ROOT, stdout=subprocess.PIPE
    ) as drawing:
        assert drawing.stdout.readline()
        user.window.restoring.offer_leftovers()
        assert not user.questions  # its owner is alive
        drawing.kill()
    user.answers += ["Restore", "Restore"]
    user.window.restoring.offer_leftovers()
    (second,) = set(Window.visible()) - {user.window}
    few, many = sorted(len(window.document.points) for window in (user.window, second))
    assert 0 < few < 100 < many
    assert (user.document.is_modified, user.document.undo_title) == (True, None)
    assert len(list(home.glob("recovery/*.smo"))) == 2
    monkeypatch.setattr(Prompts, "ask", lambda *_: Answer.DISCARD)
    second.close()
    user.close()
    assert not list(home.glob("recovery/*.smo*"))


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_a_message_and_keeps_the_points(user, monkeypatch, capsys):
    del user.window.work.prompts.report
    before = user.points
    monkeypatch.setattr(sys, "excepthook", launch.report_unexpected)
    monkeypatch.setattr(type(user.document.points), "without", lambda *_: 1 / 0)
    user.do("clear")
    box = user.window.findChild(QMessageBox)
    assert box.isVisible()
    assert "ZeroDivisionError" in box.text()
    assert user.points is before


def test_the_layout_and_theme_are_remembered(user, tmp_path):
    user.do("dark")
    user.window.centralWidget().setSizes([260, 600, 420])
    sizes = user.window.centralWidget().sizes()
    user.close()
    again = User(tmp_path / "home")
    assert (again.window.work.theme.choice, again.window.centralWidget().sizes()) == ("dark", sizes)
    again.close()
