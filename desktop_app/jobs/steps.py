"""One job that serves a whole page, with each task's outcome sent where it was asked for."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from desktop_app.jobs.job import Job
from desktop_app.jobs.worker import Task


class Steps(QObject):
    started = Signal()

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.job = job
        job.succeeded.connect(self._receive)

    def start(self, stage: str, task: Task, then: Callable[[Any], None]) -> None:
        self._then = then
        self.started.emit()
        self.job.start(stage, task)

    def _receive(self, outcome: object) -> None:
        self._then(outcome)
