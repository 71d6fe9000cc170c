"""Every sentence that people read goes through the catalogue, and nothing depends on its words."""

import ast
import gettext
import re
import string
import subprocess
from pathlib import Path

import polib
import pytest
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QTabBar, QWidget

from smo_gui import language
from smo_gui.app.lessons import LESSONS
from smo_gui.formats.traces import PRINTING
from smo_gui.language import CATALOGUES, tr, use_language
from smo_gui.picture.views.plot import captioned
from smo_gui.svm.settings import SOLVERS
from smo_gui.ui.controls.speech import speak
from smo_gui.ui.launch import prepare
from smo_gui.ui.tabs.tabs import TABS
from tests.ui.user import User, wait_until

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
def foreign(monkeypatch):
    monkeypatch.setattr(language, "_read_catalogue", lambda _: Foreign())
    monkeypatch.setenv("SMO_GUI_LANGUAGE", "zh")
    use_language("zh", is_asked=True)
    yield
    use_language("en", is_asked=True)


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
            user.choose(tab.kind, "alphas")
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
    from_qt = {"Scroll Left", "Scroll Right", "English", *PRINTING, PRINTING["Python"][0]}
    assert len(seen) > 150
    assert [text for text in seen - from_qt if english_in(text)] == []


def test_reports_show_no_english_and_json_keeps_its_keys(run, foreign):
    sample = ROOT / "resources" / "Data.txt"
    assert english_in(run("train", sample, "--hold-out", 0.2)) == {"label"}  # the column's name
    assert not english_in(run("train", sample, "-C", 0, status=2)) - {"smo", "gui"}
    assert run("train", sample, "--json")["status"] == "converged"


def places(text):
    return sorted(set(re.findall(r"\{[^}]*\}|%\(\w+\)s|--[a-z][a-z-]*|</?\w+>", text)))


def test_the_chinese_catalogue_has_every_sentence_with_its_places(tmp_path):
    words = ["-L", "Python", "-k", "-ktr", "-ktrn:1,2", "-kmark", "--from-code=utf-8"]
    subprocess.run(["xgettext", *words, "-o", tmp_path / "all.pot", *SOURCES], check=True)
    wanted, given = polib.pofile(tmp_path / "all.pot"), polib.pofile(CATALOGUES / "zh.po")
    assert {e.msgid for e in given.translated_entries()} == {e.msgid for e in wanted}
    for entry in given:
        english, chinese = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[0]
        assert places(chinese) == places(english), english


@pytest.fixture
def english_afterwards():
    yield
    speak("en")


@pytest.mark.parametrize(
    ("system", "is_chinese"), [("zh_CN.UTF-8", True), ("zh_TW.UTF-8", False), ("de_DE", False)]
)
def test_reports_follow_the_system(run, monkeypatch, qapp, english_afterwards, system, is_chinese):
    sample = ROOT / "resources" / "Data.txt"
    monkeypatch.delenv("SMO_GUI_LANGUAGE")
    monkeypatch.setenv("LANGUAGE", system)
    assert ("支持向量" in run("train", sample)) == is_chinese
    assert (
        "支持向量" in run("train", sample, "--language", "en" if is_chinese else "zh")
    ) != is_chinese


def test_the_menu_changes_the_language_and_keeps_the_work(qapp, english_afterwards, tmp_path):
    prepare(qapp)
    user = User(tmp_path)
    user.click(user.points.X.mean(axis=0) + 0.123)
    points = user.document.points
    user.do("language_zh")
    window = user.window
    wait_until(lambda: language.present_language() == "zh")
    wait_until(lambda: window.session.is_settled)
    assert not user.questions and window.document.is_modified
    assert window.menuBar().actions()[0].text() == "文件(&F)"
    assert window.work.preferences.get("language", "") == "zh"
    window.commands["undo"].trigger()
    assert len(window.document.points) == len(points) - 1
    assert window.close()


def test_without_a_font_it_stays_in_english_and_says_why(qapp, monkeypatch, tmp_path):
    monkeypatch.setattr(QFontDatabase, "families", lambda *_: [])
    user = User(tmp_path)
    user.do("language_zh")
    user.settle()
    assert "No Chinese font" in user.notices[0] and tr("Cancel") == "Cancel"
    user.close()
