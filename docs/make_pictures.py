"""Makes the manual's pictures with the real window. Run `python -m docs.make_pictures`."""

import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_breast_cancer

from smo_gui.cli.main import main
from smo_gui.data.generators import Example
from smo_gui.ui.dialogs.prompts import Answer
from smo_gui.ui.launch import prepare
from tests.teach.students import cs229
from tests.ui.user import User

RESOURCES = Path(__file__).parents[1] / "resources"


def shoot(user, name):
    user.settle()
    QTest.qWait(300)
    user.window.grab().save(str(RESOURCES / f"{name}.png"))


def machines(user, folder):
    user.do("lesson_classes")
    shoot(user, "classes")
    user.do("lesson_regression")
    shoot(user, "regression")

    table = load_breast_cancer(as_frame=True)
    frame = table.data.assign(label=table.target_names[table.target])
    frame.to_csv(folder / "breast cancer.csv", index=False)
    user.open(folder / "breast cancer.csv")
    QTest.qWait(1500)
    shoot(user, "margin")


def training(user):
    user.document.change_settings("Change the model", kernel="rbf", C=10.0)
    user.window.work.opening.example(Example("moons", 200, 0.5, 3))
    user.document.change_settings("Change the model", sigma=0.8)
    user.train()
    user.window.timeline.speed.show_value(1.0)
    shoot(user, "window")

    user.tab("race").start_button.click()
    shoot(user, "race")
    user.tab("tune").start_button.click()
    shoot(user, "tune")

    user.window.work.opening.example(Example("gaussians", 40, 0.45, 5))
    user.document.change_settings("Change the model", kernel="linear", C=0.1)
    user.tab("step")
    for _ in range(12):
        user.do("forward")
    shoot(user, "step")

    points = user.points
    QApplication.clipboard().setText(cs229(points.X, points.y, 0.1, None, 1, "no y2", most=200))
    user.tab("check").paste_button.click()
    user.settle()
    shoot(user, "check")

    user.do("lesson_lift")
    user.window.setFixedSize(user.window.size())
    for command in ("present", "view_lift"):
        user.do(command)
    user.window.status.say("")
    QTest.qWait(1500)
    shoot(user, "lift")


if __name__ == "__main__":
    prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as home:
        for scenes in (partial(machines, folder=Path(home)), training):
            user = User(Path(home))
            user.window.work.prompts.ask = lambda *_: Answer.DISCARD
            scenes(user)
            user.close()
    data, animation = RESOURCES / "Data.txt", RESOURCES / "training.gif"
    main(["train", str(data), "-C", "10", "--plot", str(animation), "--size", "660x440"])
