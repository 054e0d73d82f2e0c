"""Work that is asked for again and again, of which only the latest answer matters."""

from PySide6.QtCore import QObject, Signal

from desktop_app.jobs.job import Job
from desktop_app.jobs.worker import Task


class Refresh(QObject):
    """A task under way runs to its end, so that threads never pile up and a worker stays warm."""

    ready = Signal(object)

    def __init__(self, job: Job, stage: str) -> None:
        super().__init__(job)
        self.job, self._stage = job, stage
        self._next: Task | None = None
        job.succeeded.connect(self._receive)
        job.failed.connect(self._start_next)

    def request(self, task: Task) -> None:
        self._next = task
        if not self.job.running:
            self._start_next()

    def _receive(self, outcome: object) -> None:
        if self._next:
            self._start_next()
        else:
            self.ready.emit(outcome)

    def _start_next(self) -> None:
        task, self._next = self._next, None
        if task:
            self.job.start(self._stage, task)
