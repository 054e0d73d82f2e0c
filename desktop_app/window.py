"""The main window: a sidebar, its pages and the menus."""

from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QMargins, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from desktop_app.help.menu import fill_help
from desktop_app.help.welcome import welcome
from desktop_app.jobs.job import Job
from desktop_app.menus import Undoing, fill_view
from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.models.pack_buttons import PACK_SUFFIX
from desktop_app.pages.models.page import ModelsPage
from desktop_app.pages.page import Page
from desktop_app.pages.plan.page import PlanPage
from desktop_app.pages.protocol.page import ProtocolPage
from desktop_app.pages.raters.page import RatersPage
from desktop_app.pages.recordings.page import RecordingsPage
from desktop_app.state.settings import Settings
from desktop_app.state.workspace import Workspace
from desktop_app.study_menu import StudyMenu
from desktop_app.take_recovery import recover_takes
from desktop_app.theme.appearance import appearance
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import native_keys
from desktop_app.widgets.dialogs import ask_file
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import column, order_tabbing, panel, row
from desktop_app.widgets.sidebar import Sidebar

PAGES: tuple[type[Page], ...] = (
    LivePage,
    ProtocolPage,
    RecordingsPage,
    CohortPage,
    RatersPage,
    EvaluatePage,
    ModelsPage,
    PlanPage,
)
SomePage = TypeVar("SomePage", bound=Page)
APART_FROM_STUDIES = (LivePage, PlanPage)
STUDY_EDITORS = (RecordingsPage, CohortPage, RatersPage)
FIRST_SIZE = QSize(1366, 768)
FRAME = QMargins(8, 40, 8, 8)
"""Room for the title bar and borders, whose size is not known before the window is shown."""


class Window(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        appearance().choose(settings.get("appearance"))
        self.workspace = Workspace(settings, self)
        self.pages = {kind: kind(self.workspace) for kind in PAGES}
        self._plan = self._page(PlanPage)
        self.banner = Banner()
        self.studies = StudyMenu(self, self.workspace, self.banner)
        self._undoing = Undoing(self)
        self.sidebar = Sidebar(
            [
                (kind.title, kind.icon, native_keys(f"{kind.purpose} (Ctrl+{number})"))
                for number, kind in enumerate(PAGES, 1)
            ]
        )
        self.stack = QStackedWidget()
        for page in self.pages.values():
            self.stack.addWidget(page)
        content = column(self.banner, self.stack, JobBar(self.studies.job), grow=self.stack, gap=0)
        whole = panel(row(self.sidebar, content, grow=content, gap=0))
        self.setCentralWidget(whole)
        order_tabbing(whole)
        self._add_menus()
        self._follow_study()
        self.setAcceptDrops(True)
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize()))

        self.sidebar.list.currentRowChanged.connect(self.stack.setCurrentIndex)
        # Not on every change of row, so that the arrow keys can pass through the list.
        for chosen in (self.sidebar.list.clicked, self.sidebar.list.activated):
            chosen.connect(lambda index: self.go_to(PAGES[index.row()]))
        self._plan.begun.connect(self._offer_undo)
        self.workspace.open_requested.connect(self.open)
        self.workspace.attention_requested.connect(
            lambda title: self.go_to(next(kind for kind in PAGES if kind.title == title))
        )
        self.workspace.recording_changed.connect(self.sidebar.recording.setVisible)
        # A first launch opens where the demo is on offer.
        last = settings.get("page")
        self.go_to(next((kind for kind in PAGES if kind.title == last), EvaluatePage))
        recover_takes(self.workspace, self.banner, self)

    def take_up_place(self) -> None:
        """Where it was last time. A first launch fills a small screen, and says where to begin."""
        if self.restoreGeometry(QByteArray.fromHex(self._settings.get("geometry").encode())):
            return
        room = self.screen().availableSize().shrunkBy(FRAME)
        if (size := FIRST_SIZE.boundedTo(room)) != FIRST_SIZE:
            self.resize(size)
            self.setWindowState(Qt.WindowState.WindowMaximized)
        first = self._page(EvaluatePage)
        welcome(self.banner, self.workspace, self.stack.currentChanged, first.stage.changed)

    def go_to(self, kind: type[SomePage]) -> SomePage:
        self.sidebar.list.setCurrentRow(PAGES.index(kind))
        self.pages[kind].take_keys()
        return self._page(kind)

    def start_with(self, path: Path) -> None:
        """What is named at launch opens the same way, whichever page was on show last time."""
        self.go_to(EvaluatePage)
        self.open(path)

    def open(self, path: Path) -> None:
        """The page on show has first claim. A file of no known kind is tried as audio."""
        if path.is_dir() or path.suffix == ".sqlite":
            self.studies.open_if_study(path)
            return
        if path.suffix.lower() == PACK_SUFFIX:
            self._add_pack(path)
            return
        if isinstance(self.stack.currentWidget(), CohortPage):
            self._import(path)
            return
        claimants = (PAGES[self.stack.currentIndex()], *PAGES)
        kinds = (kind for kind in claimants if path.suffix.lower() in kind.suffixes)
        self.go_to(next(kinds, RecordingsPage)).open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.acceptProposedAction()
            (self._import if paths[1:] else self.open)(*paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._plan.may_discard():
            event.ignore()
            return
        for page in self.pages.values():
            page.shut_down()
        self.studies.close()
        for job in self.findChildren(Job):
            job.shut_down()
        self._settings.set("page", PAGES[self.stack.currentIndex()].title)
        self._settings.set("geometry", bytes(self.saveGeometry().data()).hex())
        event.accept()

    def _page(self, kind: type[SomePage]) -> SomePage:
        page = self.pages[kind]
        assert isinstance(page, kind)
        return page

    def _follow_study(self) -> None:
        open_study = self.workspace.open_study
        open_study.replaced.connect(self._show_title)
        open_study.failed.connect(self.banner.show_error)
        open_study.show_requested.connect(lambda: self.go_to(RecordingsPage))
        open_study.evaluation_requested.connect(self._evaluate_study)
        open_study.withdrawing.connect(self._stop_study_work)
        self.studies.opened.connect(self._welcome_study)
        self.studies.found_no_study.connect(self._import)
        self.stack.currentChanged.connect(self._offer_undo)
        open_study.busy_changed.connect(self._offer_undo)
        self._offer_undo()
        self._show_title()

    def _show_title(self) -> None:
        study = self.workspace.open_study.study
        name = f"{study.name}{'' if study.writable else ' (read-only)'} – " if study else ""
        self.setWindowTitle(f"{name}Voxlens")

    def _offer_undo(self) -> None:
        """Only what the page on show has changed: any other undo would go unseen."""
        page, open_study = self.stack.currentWidget(), self.workspace.open_study
        history = None
        if isinstance(page, STUDY_EDITORS) and not open_study.busy:
            history = open_study.history
        elif page is self._plan and self._plan.desk:
            history = self._plan.desk.grid.cells.history
        self._undoing.offer(history)

    def _welcome_study(self) -> None:
        if not isinstance(self.stack.currentWidget(), (ProtocolPage, *STUDY_EDITORS)):
            self.go_to(CohortPage)

    def _stop_study_work(self) -> None:
        self.banner.hide()
        for page in self.pages.values():
            for job in () if isinstance(page, APART_FROM_STUDIES) else page.findChildren(Job):
                job.cancel()

    def _import(self, *paths: Path) -> None:
        self.go_to(CohortPage).begin_import(paths)

    def _add_pack(self, path: Path) -> None:
        page = self.go_to(ModelsPage)
        page.tabs.setCurrentWidget(page.weights)
        page.weights.packs.add(path)

    def _evaluate_study(self) -> None:
        self.go_to(EvaluatePage).link.take()

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu("&File")
        self.studies.fill(file)
        file.addSeparator()
        file.addAction("&Open a file…", QKeySequence.StandardKey.Open, self._choose_file)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        self._undoing.fill(self.menuBar().addMenu("&Edit"))
        pages = {kind.title: partial(self.go_to, kind) for kind in PAGES}
        fill_view(self.menuBar().addMenu("&View"), pages, self._settings)
        fill_help(self.menuBar().addMenu("&Help"), self.banner, self.workspace, self._run_demo)

    def _choose_file(self) -> None:
        suffixes = tuple(dict.fromkeys(suffix for kind in PAGES for suffix in kind.suffixes))
        if path := ask_file(self, self._settings, "Open a recording or a table", suffixes):
            self.open(path)

    def _run_demo(self) -> None:
        self.go_to(EvaluatePage).run_demo()


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
