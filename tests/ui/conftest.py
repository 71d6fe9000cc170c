import pytest
from PySide6.QtWidgets import QApplication

from smo_gui.ui.launch import prepare
from smo_gui.ui.window import Window
from tests.ui.user import User


@pytest.fixture(scope="session", autouse=True)
def application(qapp):
    prepare(qapp)


@pytest.fixture
def user(qtbot, tmp_path):
    user = User(tmp_path / "home")
    yield user
    user.close()
    assert not user.errors
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]


@pytest.fixture
def blank(user):
    """With no points, on the square from 0 to 10."""
    user.do("new")
    user.settle()
    return user
