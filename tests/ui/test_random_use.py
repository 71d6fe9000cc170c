"""A seeded random walk through the real window. Set SMO_GUI_TEST_ACTIONS for a longer one."""

import gc
import os
import random
import threading
from collections import Counter

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from smo_gui.app.state import Mode
from smo_gui.data.errors import InputError
from smo_gui.data.generators import SHAPES
from smo_gui.language import LANGUAGES, present_language, tr
from smo_gui.picture.frame import VIEWS
from smo_gui.smo.kernels import KERNELS
from smo_gui.svm.plan import Plan
from smo_gui.svm.settings import SOLVERS
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import TASKS
from smo_gui.ui.controls.speech import speak
from smo_gui.ui.dialogs.prompts import Answer
from smo_gui.ui.tabs.tabs import TABS
from smo_gui.ui.work.language_switch import LanguageSwitch
from tests.reference import assert_kkt
from tests.test_whole_tables import customers
from tests.ui.user import LEFT, RIGHT, User

ACTIONS = int(os.environ.get("SMO_GUI_TEST_ACTIONS", 500))
COMMANDS = [
    *["undo", "play", "forward"] * 3,
    "redo",
    "redo",
    "iterate",
    "back",
    "stop",
    "live",
    "flip",
    "delete",
    "brush",
    "eraser",
    "class_1",
    "class_2",
    "class_3",
    "add_class",
    *["view_data", "view_data", "view_margin", "view_lift", "lock"],
    *["present", "next_scene", "next_scene", "previous_scene", "answer"],
    *(f"show_{part}" for part in ("normal", "slack", "rival", "loss", "rows", "grid")),
    "fit",
    "zoom_in",
    "zoom_out",
    *(f"show_{part}" for part in ("violators", "support", "legend", "boundary", "field")),
    *(f"tab_{name}" for name in TABS),
]


class Walk:
    def __init__(self, user, folder, seed):
        self.user, self.folder, self.random = user, folder, random.Random(seed)
        self.checked = 0
        customers(60).to_csv(folder / "table.csv", index=False)
        self.seen = Counter()
        self.watch()

    def watch(self):
        user, answers = self.user, [Answer.DISCARD] * 2 + [Answer.CANCEL]
        user.window.work.prompts.ask = lambda *_: self.random.choice(answers)
        user.session.solver.speed = 16
        self._last_checked, self._connections = None, []
        self.check_after_the_status_bar()
        user.window.findChild(LanguageSwitch).switched.connect(self.check_after_the_status_bar)

    def check_after_the_status_bar(self):
        """Slots run in the order of connection, and each language has a new status bar."""
        for connection in self._connections:
            QObject.disconnect(connection)
        signals = (self.user.session.state_changed, self.user.session.drawn)
        self._connections = [signal.connect(self.check) for signal in signals]

    def change_language(self):
        user, project = self.user, self.user.document.project
        user.do("language_zh" if present_language() == "en" else "language_en")
        QApplication.processEvents()
        assert user.document.project == project

    def check(self):
        """Whenever the status says converged, the drawn model is the present document's optimum."""
        user, drawn = self.user, self.user.session.solution
        state = (drawn, user.document.project)
        if not user.status.startswith(tr("Converged")) or state == self._last_checked:
            return
        self._last_checked, self.checked = state, self.checked + 1
        settings = user.document.project.settings.changed(solver="fast", max_iter=None)
        plan = Plan.of(user.document.points.training, settings)
        assert drawn.plan.data.has_points_of(plan.data)
        assert drawn.plan.space.kernel == plan.space.kernel
        assert_kkt(drawn)
        self.seen.update([settings.task, user.session.view, present_language()])
        self.seen.update(presenting=user.window.presentation.is_on, classes=len(drawn.fits) > 1)
        if not plan.space.kernel.is_definite:
            return
        for fit, fresh in zip(drawn.fits, solve_all(plan).fits, strict=True):
            assert list(fit.cost) == list(fresh.cost)
            assert fit.certificate.dual == pytest.approx(fresh.certificate.dual, rel=1e-3)
            assert fit.machine.b == pytest.approx(fresh.machine.b, rel=1e-4, abs=1e-4)
            assert fit.decisions == pytest.approx(fresh.decisions, rel=1e-4, abs=1e-4)

    def somewhere(self):
        X = self.user.canvas.scene.places
        if len(X) and self.random.random() < 0.4:
            return self.user.place(self.random.choice(X))
        return QPoint(self.random.randrange(700), self.random.randrange(560))

    def command(self, name=None, file=None):
        name = name or self.random.choice(COMMANDS)
        if self.user.window.commands[name].isEnabled():
            self.user.do(name, file)

    def click(self):
        self.user.click(
            self.user.canvas.to_data(self.somewhere().toPointF()), self.random.choice([LEFT, RIGHT])
        )
        self.user.window.work.point_menu.close()

    def drag(self):
        self.user.drag(*(self.somewhere() for _ in range(3)))

    def set_parameter(self):
        user, pick, model = self.user, self.random.choice, self.user.window.model_panel
        settings = user.document.project.settings
        sigma, has_classes = settings.sigma, settings.task == "classify"
        model.refresh()
        user.window.task_panel.refresh()
        pick([
            lambda: user.choose(model.kernel, pick(list(KERNELS))),
            lambda: user.choose(model.scaling, pick(["none", "standard", "range"])),
            lambda: user.choose(model.rule, pick(list(SOLVERS))),
            lambda: self.choose_any(model.weighting) if has_classes else None,
            lambda: self.choose_any(user.window.task_panel.task),
            lambda: self.choose_any(user.window.task_panel.pair),
            lambda: model.with_nu.click() if settings.task != "novelty" else None,
            lambda: model.probability.click() if has_classes else None,
            lambda: user.type(model.dials["C"].edit, pick(["inf", "1", "1"])),
            lambda: user.type(model.dials["epsilon"].edit, pick(["0", "0.3", "100"])),
            lambda: settings.nu and user.type(model.dials["nu"].edit, pick(["0.05", "0.5", "1"])),
            lambda: user.choose(user.window.data_panel.test, pick([0.0, 0.0, 0.3])),
            lambda: model.dials["C"].slider.setValue(self.random.randrange(-150, 100)),
            lambda: user.type(model.dials["sigma"].edit, str(sigma * pick([0.7, 1.4]))),
            lambda: model.limit.setValue(pick([0, 0, 5])),
            lambda: model.seed.setValue(self.random.randrange(9)),
            self.choose_axis,
            model.auto.click,
        ])()  # fmt: skip

    def choose_axis(self):
        bar = self.user.window.view_bar
        bar.refresh()
        if bar.across.isVisible():
            self.choose_any(self.random.choice([bar.across, bar.up]))

    def choose_any(self, choices):
        choices.setCurrentIndex(self.random.randrange(choices.count()))
        choices.activated.emit(choices.currentIndex())

    def load(self):
        target = self.user.session.state.task.target
        offered = [name for name, shape in SHAPES.items() if shape.target is target]
        saved = sorted(self.folder.glob("saved.*"))
        if self.random.random() < 0.15:
            self.user.dialog_steps.clear()
            self.command("open", self.folder / "table.csv")
        elif saved and self.random.random() < 0.4:
            self.command("open", self.random.choice(saved))
        elif self.random.random() < 0.15:
            self.command(self.random.choice(["new", "clear"]))
        else:
            self.user.window.data_panel.refresh()
            self.user.choose(self.user.window.data_panel.example, self.random.choice(offered))

    def seek(self):
        if timeline := self.user.window.timeline:
            timeline.slider.setValue(self.random.randrange(timeline.slider.maximum() + 1))

    def start_job(self):
        tab = self.user.tab(self.random.choice(["tune", "race", "check", "step"]))
        if hasattr(tab, "by_hand"):
            tab.by_hand.click()
        elif hasattr(tab, "paste_button") and (fit := self.user.session.fit):
            self.user.choose(tab.kind, "alphas")
            QApplication.clipboard().setText(str(fit.alpha.tolist()))
            tab.paste_button.click()
        else:
            tab.start_button.click()
        if getattr(tab, "map", None):
            self.user.drag(self.somewhere() / 3, widget=tab.view)

    def export(self):
        name, file = self.random.choice([
            ("copy", None),
            ("save_as", "saved.smo"), ("export_model", "saved.json"), ("export_model", "m.model"),
            ("export_plot", "p.svg"), ("export_plot", "p.png"), ("export_points", "saved.txt"),
        ])  # fmt: skip
        self.user.dialog_steps.clear()
        self.user.dialog_steps.append(
            lambda dialog: [box.setValue(200) for box in dialog.findChildren(QSpinBox)]
        )
        self.command(name, file and self.folder / file)

    def wait(self):
        session = self.user.session
        if self.random.random() < 0.7:
            session.jobs.cancel_all()
        if (
            session.state.mode is Mode.PLAYING
            and session.document.project.settings.solver != "platt"
        ):
            self.command("play")
        self.user.settle()
        if session.state.is_live and session.state.can_train and session.state.mode is Mode.LIVE:
            assert session.state.trouble or session.current.status not in ("running", "limit")

    def step(self):
        weights = {
            self.command: 30,
            self.click: 15,
            self.drag: 8,
            self.set_parameter: 16,
            self.load: 5,
            self.seek: 6,
            self.start_job: 2,
            self.export: 3,
            self.wait: 30,
            self.change_language: 0.7,
        }
        if not self.user.session.state.can_train:  # do not linger where there is nothing to check
            weights[self.load] = 50
        if not self.user.session.state.is_live and self.random.random() < 0.1:
            self.command("live")
        self.random.choices(list(weights), list(weights.values()))[0]()
        if (
            self.random.random() < 0.15
        ):  # at once, before the solver has answered, or a little later
            QTest.qWait(self.random.choice([0, 0, 1, 5]))
            self.random.choice(
                [lambda: self.command("stop"), lambda: self.user.press(Qt.Key.Key_Escape)]
            )()
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not [error for error in self.user.errors if not isinstance(error, InputError)]
        self.user.errors.clear()


def own_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("ThreadPool")}


def test_random_use_never_shows_a_wrong_optimum_raises_or_leaks(qtbot, tmp_path):
    gc.collect()
    threads, widgets = own_threads(), len(QApplication.allWidgets())
    user = User(tmp_path / "home")
    walk = Walk(user, tmp_path, seed=int(os.environ.get("SMO_GUI_TEST_SEED", 0)))
    try:
        for _ in range(ACTIONS):
            walk.step()
    finally:
        user.window.work.prompts.ask = lambda *_: Answer.DISCARD
        user.close()
        speak("en")
    assert walk.checked > ACTIONS / 20
    print(walk.checked, "optima were checked:", walk.seen)
    if ACTIONS >= 5000:
        assert {*+walk.seen} >= {*TASKS, *VIEWS, *LANGUAGES, "presenting", "classes"}
    assert not own_threads() - threads
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets
