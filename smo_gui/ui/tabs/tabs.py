"""The tabs beside the plot. Each is built when first opened, which keeps the start quick."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from smo_gui.ui.controls.theme import Theme
from smo_gui.ui.controls.widgets import scrolling
from smo_gui.ui.dialogs.prompts import Prompts
from smo_gui.ui.panels.panel import Panel
from smo_gui.ui.session import Session
from smo_gui.ui.tabs.check import CheckPanel
from smo_gui.ui.tabs.points import PointsPanel
from smo_gui.ui.tabs.result import ResultPanel
from smo_gui.ui.tabs.tune import TunePanel
from smo_gui.ui.work.saving import Saving

TABS = {
    "Result": "What the fit consists of",
    "Step": "One pair step, explained",
    "Points": "α and the KKT status of every point",
    "Tune": "Find good values of C and σ",
    "Race": "Compare the selection rules",
    "Check": "Check the alphas from your own SMO",
}


class Tabs(QTabWidget):
    def __init__(
        self,
        session: Session,
        theme: Theme,
        saving: Saving,
        prompts: Prompts,
        on_built: Callable[[QWidget], None],
    ) -> None:
        super().__init__(documentMode=True, usesScrollButtons=False)
        self._session, self._theme, self._saving, self._prompts = session, theme, saving, prompts
        self._on_built = on_built
        self._panels: dict[str, Panel] = {}
        self._pages = {title: scrolling(QWidget()) for title in TABS}
        self.tabBar().setExpanding(True)
        self.tabBar().setDrawBase(False)
        self.setAccessibleName("Details")
        for title, tip in TABS.items():
            self.setTabToolTip(self.addTab(self._pages[title], title), tip)
        self.currentChanged.connect(lambda index: self.open(self.tabText(index)))
        self.open("Result")

    def open(self, title: str) -> Panel:
        if title not in self._panels:
            self._panels[title] = self._build(title)
            self._on_built(self._panels[title])
            self._pages[title].setWidget(self._panels[title])
        self.setCurrentWidget(self._pages[title])
        return self._panels[title]

    def _build(self, title: str) -> Panel:
        shared = (self._session, self._theme)
        if title == "Step":  # these two import pyqtgraph
            from smo_gui.ui.tabs.step import StepPanel

            return StepPanel(*shared)
        if title == "Race":
            from smo_gui.ui.tabs.race import RacePanel

            return RacePanel(*shared)
        if title == "Points":
            return PointsPanel(*shared, self._saving)
        if title == "Check":
            return CheckPanel(*shared, self._prompts)
        return TunePanel(*shared) if title == "Tune" else ResultPanel(*shared)
