"""The tabs beside the plot. Each is built when first opened, which keeps the start quick."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from smo_gui.language import mark, tr
from smo_gui.ui.controls.widgets import scrolling
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.tabs.check import CheckPanel
from smo_gui.ui.tabs.points import PointsPanel
from smo_gui.ui.tabs.race import RacePanel
from smo_gui.ui.tabs.result import ResultPanel
from smo_gui.ui.tabs.step import StepPanel
from smo_gui.ui.tabs.tune import TunePanel
from smo_gui.ui.work.workbench import Workbench


class Tab(NamedTuple):
    title: str
    tip: str
    build: Callable[[Workbench], Panel]


TABS = {
    "result": Tab(
        mark("Result"), mark("How well the model does, and what it consists of"), ResultPanel
    ),
    "step": Tab(mark("Step"), mark("One pair step, explained"), StepPanel),
    "points": Tab(mark("Points"), mark("α and the KKT status of every point"), PointsPanel),
    "tune": Tab(mark("Tune"), mark("Find good values of C and σ"), TunePanel),
    "race": Tab(mark("Race"), mark("Compare the selection rules"), RacePanel),
    "check": Tab(mark("Check"), mark("Find the bug in your own SMO"), CheckPanel),
}


class Tabs(QTabWidget):
    built = Signal(QWidget)

    def __init__(self, work: Workbench) -> None:
        super().__init__(documentMode=True, usesScrollButtons=False)
        self._work = work
        self._panels: dict[str, Panel] = {}
        self._pages = {name: scrolling(QWidget()) for name in TABS}
        self.tabBar().setExpanding(True)
        self.tabBar().setDrawBase(False)
        self.setAccessibleName(tr("Details"))
        for name, tab in TABS.items():
            self.setTabToolTip(self.addTab(self._pages[name], tr(tab.title)), tr(tab.tip))
        self.currentChanged.connect(lambda index: self.open(list(TABS)[index]))
        self.open("result")

    def open(self, name: str) -> Panel:
        panel = self._panel(name)
        self.setCurrentWidget(self._pages[name])
        return panel

    def take_over(self, earlier: Tabs) -> None:
        for name, panel in earlier._panels.items():
            self._panel(name).take_over(panel)
        self.setCurrentIndex(earlier.currentIndex())

    def _panel(self, name: str) -> Panel:
        if name not in self._panels:
            self._panels[name] = TABS[name].build(self._work)
            self._pages[name].setWidget(self._panels[name])
            self.built.emit(self._panels[name])
        return self._panels[name]
