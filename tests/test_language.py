"""Every sentence that people read goes through the catalogue, and nothing depends on its words."""

import ast
import gettext
import re
import string
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QTabBar, QWidget

from smo_gui.app.lessons import LESSONS
from smo_gui.language import use_catalogue
from smo_gui.picture.views.plot import captioned
from smo_gui.svm.settings import SOLVERS
from smo_gui.ui.launch import prepare
from smo_gui.ui.tabs.tabs import TABS
from tests.ui.user import User

ROOT = Path(__file__).parents[1]
SOURCES = sorted((ROOT / "smo_gui").rglob("*.py"))
# Mathematics, names, and values of options.
UNTRANSLATED = {
    "KKT",
    "SMO",
    "Visualiser",
    "exp",
    "cos",
    "tanh",
    "max",
    "min",
    *" ".join(SOLVERS).replace("-", " ").split(),
}


class Foreign(gettext.NullTranslations):
    """Turns every letter outside a {place} or a %(place)s into a full-width one."""

    def gettext(self, message):
        def widened(found):
            return found[0] if len(found[0]) > 1 else chr(ord(found[0]) + 0xFEE0)

        return re.sub(r"\{[^}]*\}|%\(\w+\)s|[A-Za-z]", widened, message)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


@pytest.fixture
def foreign():
    use_catalogue(Foreign())
    yield
    use_catalogue(gettext.NullTranslations())


def english_in(text):
    return (
        set(
            re.findall(
                r"[A-Za-z]{3,}", re.sub(r"<[^>]*>|&\w+;|\((Ctrl|Alt|Del|Shift)[^)]*\)", "", text)
            )
        )
        - UNTRANSLATED
    )


def calls(*names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names:
                yield f"{path.name}:{node.lineno}", node


def test_sentences_are_whole_and_their_places_are_filled():
    for where, call in calls("tr", "trn", "mark"):
        texts = call.args[: 2 if call.func.id == "trn" else 1]
        assert not any(isinstance(text, ast.JoinedStr | ast.BinOp) for text in texts), where
        given = {keyword.arg for keyword in call.keywords} | (
            {"count"} if call.func.id == "trn" else set()
        )
        for text in texts:
            if isinstance(text, ast.Constant) and call.func.id != "mark" and None not in given:
                assert {
                    name for _, name, *_ in string.Formatter().parse(text.value) if name
                } == given, where


def test_no_sentence_hides_from_xgettext_in_an_f_string():
    for path in SOURCES:
        assert not re.search(r"\{[^{}\"\n]*\btrn?\('", path.read_text("utf-8")), path.name


def test_no_error_is_raised_in_bare_english():
    for where, call in calls("InputError"):
        parts = call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args
        assert not any(
            english_in(part.value) for part in parts if isinstance(part, ast.Constant)
        ), where


def texts_of(window):
    for widget in window.findChildren(QWidget):
        if widget.window() is not window:  # pyqtgraph's own menus, which are never shown
            continue
        yield from (widget.toolTip(), widget.accessibleName())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
    yield from (action.text() for action in window.actions())


def test_the_window_works_in_another_language_and_shows_no_english(qapp, foreign, tmp_path):
    prepare(qapp)
    user, seen = User(tmp_path), set()
    user.do(f"lesson_{list(LESSONS)[5]}")
    for _ in range(3):
        user.do("forward")
    for name in TABS:
        tab = user.tab(name)
        if name == "check":
            QApplication.clipboard().setText(str(user.session.fit.alpha.tolist()))
            tab.paste_button.click()
        elif hasattr(tab, "start_button"):
            tab.start_button.click()
        user.settle()
        tab.refresh()
        picture = captioned(user.canvas.scene, user.canvas.page)
        seen |= {*texts_of(user.window), picture.caption, *(key.title for key in picture.legend)}
    seen |= {user.tab("step").formulas.toPlainText(), user.window.work.gestures.describe(0)}
    user.close()
    from_qt = {"Scroll Left", "Scroll Right"}
    assert len(seen) > 150
    assert [text for text in seen - from_qt if english_in(text)] == []


def test_reports_show_no_english_and_json_keeps_its_keys(run, foreign):
    sample = ROOT / "resources" / "Data.txt"
    assert english_in(run("train", sample, "--hold-out", 0.2)) == {"label"}  # the column's name
    assert not english_in(run("train", sample, "-C", 0, status=2)) - {"smo", "gui"}
    assert run("train", sample, "--json")["status"] == "converged"
