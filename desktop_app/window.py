"""The main window: a sidebar, its pages and the menus."""

from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from desktop_app.jobs.job import Job
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.page import Page
from desktop_app.pages.plan.page import PlanPage
from desktop_app.pages.raters.page import RatersPage
from desktop_app.pages.recordings.page import RecordingsPage
from desktop_app.state.settings import Settings
from desktop_app.state.workspace import Workspace
from desktop_app.theme.appearance import SCHEMES, appearance
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.dialogs import ask_file
from desktop_app.widgets.layout import column, order_tabbing, panel, row
from desktop_app.widgets.sidebar import Sidebar

PAGES: tuple[type[Page], ...] = (LivePage, RecordingsPage, RatersPage, EvaluatePage, PlanPage)
FIRST_SIZE = QSize(1366, 768)


class Window(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        appearance().choose(settings.get("appearance"))
        self.workspace = Workspace(settings, self)
        self.pages = {kind: kind(self.workspace) for kind in PAGES}
        self.banner = Banner()
        self.sidebar = Sidebar([(kind.title, kind.icon) for kind in PAGES])
        self.stack = QStackedWidget()
        for page in self.pages.values():
            self.stack.addWidget(page)
        content = column(self.banner, self.stack, grow=self.stack, gap=0)
        whole = panel(row(self.sidebar, content, grow=content, gap=0))
        self.setCentralWidget(whole)
        order_tabbing(whole)
        self._add_menus()
        self.setWindowTitle("Voxlens")
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromHex(settings.get("geometry").encode())):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize()))

        self.sidebar.list.currentRowChanged.connect(self.stack.setCurrentIndex)
        self.workspace.open_requested.connect(self.open)
        self.workspace.attention_requested.connect(self.go_to)
        self.workspace.recording_changed.connect(self.sidebar.recording.setVisible)
        # A first launch opens where the demo is on offer.
        last = settings.get("page")
        self.go_to(next((kind for kind in PAGES if kind.title == last), EvaluatePage))

    def go_to(self, kind: type[Page]) -> Page:
        self.sidebar.list.setCurrentRow(PAGES.index(kind))
        return self.pages[kind]

    def open(self, path: Path) -> None:
        """The page on show has first claim. A file of no known kind is tried as audio."""
        claimants = (PAGES[self.stack.currentIndex()], *PAGES)
        kinds = (kind for kind in claimants if path.suffix.lower() in kind.suffixes)
        self.go_to(next(kinds, RecordingsPage)).open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _local_file(event.mimeData()):
            event.acceptProposedAction()
            self.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        plan = self.pages[PlanPage]
        assert isinstance(plan, PlanPage)
        if not plan.may_discard():
            event.ignore()
            return
        for page in self.pages.values():
            page.shut_down()
        for job in self.findChildren(Job):
            job.shut_down()
        self._settings.set("page", PAGES[self.stack.currentIndex()].title)
        self._settings.set("geometry", bytes(self.saveGeometry().data()).hex())
        event.accept()

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu("&File")
        file.addAction("&Open…", QKeySequence.StandardKey.Open, self._choose_file)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)

        view = self.menuBar().addMenu("&View")
        for number, kind in enumerate(PAGES, 1):
            view.addAction(kind.title, QKeySequence(f"Ctrl+{number}"), partial(self.go_to, kind))
        view.addSeparator()
        schemes, group = view.addMenu("&Appearance"), QActionGroup(self)
        for name in SCHEMES:
            action = schemes.addAction(name, partial(self._choose_appearance, name))
            action.setCheckable(True)
            action.setChecked(name == self._settings.get("appearance", "System"))
            group.addAction(action)

        guidance = self.menuBar().addMenu("&Help")
        guidance.addAction("Run the &demo", self._run_demo)
        guidance.addAction("&About Voxlens", self._show_about)

    def _choose_file(self) -> None:
        suffixes = tuple(dict.fromkeys(suffix for kind in PAGES for suffix in kind.suffixes))
        if path := ask_file(self, self._settings, "Open a recording or a table", suffixes):
            self.open(path)

    def _choose_appearance(self, name: str) -> None:
        self._settings.set("appearance", name)
        appearance().choose(name)

    def _run_demo(self) -> None:
        page = self.go_to(EvaluatePage)
        assert isinstance(page, EvaluatePage)
        page.run_demo()

    def _show_about(self) -> None:
        QMessageBox.about(
            self,
            "About Voxlens",
            f"Voxlens {version('voxlens')}\n\nA workbench for speech research. "
            "It is not for diagnosis, lie detection or monitoring people.",
        )


def _local_file(dragged: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()), None)
