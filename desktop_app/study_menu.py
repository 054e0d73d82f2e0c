"""Creating, opening and closing the window's study."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from desktop_app.jobs import study_tasks
from desktop_app.jobs.job import Job
from desktop_app.jobs.steps import Steps
from desktop_app.jobs.worker import Task
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.dialogs import ask_folder, ask_new_file
from desktop_app.widgets.question import Question

if TYPE_CHECKING:
    from engine.study.store.study import Study

IN_USE = (
    "Another window has it open, perhaps on another machine, or one that had it open has crashed."
    "\n\nOpening it for reading is always safe.\n\nTake over only if nobody is working in it. "
    "Whoever is keeps what they have saved, but can save nothing more, and an import of theirs "
    "stops. On a network drive or in a synced folder, taking over just as they save can damage "
    "the study."
)
Sequel = Callable[[], object] | None


class StudyMenu(QObject):
    opened = Signal()
    found_no_study = Signal(object)
    """At this path, which was given to `open_if_study`."""

    def __init__(self, window: QWidget, workspace: Workspace, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._banner = window, banner
        self._settings, self._open_study = workspace.settings, workspace.open_study
        self.job = Job(self)
        self._steps = Steps(self.job)
        self.job.failed.connect(self._refused)
        self._open_study.opening_requested.connect(self.choose)
        self._open_study.reopening_requested.connect(self.open)
        self._open_study.creation_requested.connect(self.create)

    def fill(self, menu: QMenu) -> None:
        menu.addAction("&New study…", QKeySequence.StandardKey.New, lambda: self.create(None))
        menu.addAction("Open &study…", QKeySequence("Ctrl+Shift+O"), self.choose)
        self.recent_menu = menu.addMenu("&Recent studies")
        self._closing = menu.addAction("&Close study", QKeySequence("Ctrl+W"), self.close)
        self._open_study.replaced.connect(self._update_menu)
        self._update_menu()

    def create(self, then: Sequel) -> None:
        title = "Name the new study, which will be a folder"
        if path := ask_new_file(self._window, self._settings, title, "New study"):
            self._start(path, partial(study_tasks.create, path), then)

    def choose(self) -> None:
        title = "Choose a study’s folder"
        if folder := ask_folder(self._window, title, self._settings.last_folder):
            self.open(folder)

    def open(self, path: Path) -> None:
        self._start(path, partial(study_tasks.open_as, path))

    def open_if_study(self, path: Path) -> None:
        self._start(path, partial(study_tasks.open_if_study, path))

    def close(self) -> None:
        self.job.cancel()
        self._banner.hide()
        self._open_study.replace(None)

    def _start(self, path: Path, task: Task, then: Sequel = None) -> None:
        self._path = path = path.absolute()
        self._folder = path.parent if path.is_file() else path
        study = self._open_study.study
        # Its own lock would be in the way, and opening again is how the right to write returns.
        if study and study.folder.resolve() == self._folder.resolve():
            self.close()
        self._steps.start(f"Opening {self._folder.name}", task, partial(self._adopt, then))

    def _adopt(self, then: Sequel, study: Study | None) -> None:
        if study is None:
            self.found_no_study.emit(self._path)
            return
        self._settings.remember_study(study.folder)
        self._banner.hide()
        self._open_study.replace(study)
        self.opened.emit()
        if then:
            then()

    def _refused(self, error: Exception) -> None:
        from engine.study.store.study import ReadOnlyStudyError, StudyInUseError

        if isinstance(error, StudyInUseError):
            question = Question(self._window, f"{self._folder.name} is in use", IN_USE)
            question.offer("Take over", partial(self._take_over, question), "")
            question.ask("Open for reading", partial(self._read, "It is in use elsewhere."))
        elif isinstance(error, ReadOnlyStudyError):
            self._read(str(error))
        else:
            self._banner.show_error(error)

    def _take_over(self, question: Question) -> None:
        question.reject()
        self._start(self._path, partial(study_tasks.open_as, self._path, take_over=True))

    def _read(self, reason: str) -> None:
        words = f"This study is open for reading only. {reason}"
        tell = partial(self._banner.tell, "warning", words)
        self._start(self._path, partial(study_tasks.open_as, self._path, write=False), tell)

    def _update_menu(self) -> None:
        self._closing.setEnabled(self._open_study.study is not None)
        self.recent_menu.clear()
        recent = self._settings.recent_studies
        self.recent_menu.setEnabled(bool(recent))
        for number, folder in enumerate(recent, 1):
            text = f"{folder.name}  ({folder.parent})".replace("&", "&&")
            self.recent_menu.addAction(f"&{number}  {text}", partial(self.open, folder))
