"""Checking takes and moving them into the open study, one after another, in a worker."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.study_tasks import on_study
from desktop_app.pages.protocol import tasks
from desktop_app.state.open_study import OpenStudy

if TYPE_CHECKING:
    from engine.study.store.attempts import Attempt
    from engine.study.store.study import Study
    from engine.study.store.unfiled_takes import UnfiledTake


class Filing(QObject):
    """A take stays in the study's folder until it is filed, so stopping this loses nothing."""

    changed = Signal()
    filed = Signal(object, bool)
    """The attempt, and whether its take was left over from an interrupted visit."""
    failed = Signal(object)

    def __init__(self, open_study: OpenStudy, parent: QObject) -> None:
        super().__init__(parent)
        self._open_study = open_study
        self._study: Study | None = None
        self.waiting: list[UnfiledTake] = []
        self.recording: Path | None = None
        """The take under way, which must be left alone."""
        self._fresh: set[Path] = set()
        self._current: UnfiledTake | None = None
        self.job = ProcessJob(self)
        self.job.succeeded.connect(self._receive)
        self.job.failed.connect(self._give_up)
        self.job.cancelled.connect(self._forget)
        open_study.replaced.connect(self._follow_study)

    def warm_up(self) -> None:
        if not self.job.running:
            self._current = None
            self.job.start("Getting ready", tasks.warm_up)

    def finish_take(self) -> None:
        if self.recording and self._study and (take := self._study.unfiled.at(self.recording)):
            self._fresh.add(take.path)
            self.waiting.append(take)
        self.recording = None
        self.catch_up()

    def catch_up(self) -> None:
        """File whatever is closed and unfiled, also what could not be filed before."""
        study = self._open_study.study
        if study and study.writable and study is self._study:
            known = [self.recording, *(take.path for take in self.waiting)]
            self.waiting += study.unfiled.left_over(known)
            if not self.job.running:
                self._start_next()
        self.changed.emit()

    def _follow_study(self) -> None:
        if self._open_study.study is not self._study:
            self.job.shut_down()
            self._study, self.waiting = self._open_study.study, []
            self._fresh.clear()
        self.catch_up()

    def _start_next(self) -> None:
        self._current = self.waiting[0] if self.waiting else None
        if self._current and self._study:
            task = on_study(self._study, tasks.file, self._current.path)
            self.job.start("Checking the take", task)

    def _receive(self, attempt: Attempt | None) -> None:
        if take := self._current:
            self.waiting.remove(take)
        self._start_next()
        self.changed.emit()
        if take:
            self._open_study.tiers_changed.emit()
            self._open_study.cohort_changed.emit()
            self.filed.emit(attempt, take.path not in self._fresh)

    def _give_up(self, error: Exception) -> None:
        if self._current:
            self.waiting.remove(self._current)
            self.failed.emit(error)
        self._start_next()
        self.changed.emit()

    def _forget(self) -> None:
        self.waiting = []
        self.changed.emit()
