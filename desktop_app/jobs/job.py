"""One piece of background work at a time, of which only the latest is heard from."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject, Qt, QTimer, Signal, SignalInstance

from desktop_app.jobs import faults
from desktop_app.jobs.threads import start_thread
from desktop_app.jobs.worker import Task, Worker


class Job(QObject):
    """Runs a task on a thread. Signals arrive on the GUI thread, and never from a stale task."""

    running_changed = Signal(bool)
    progressed = Signal(str, object, object)  # Counts of bytes outgrow a C int.
    succeeded = Signal(object)
    failed = Signal(object)
    cancelled = Signal()
    _posted = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running = False
        self._number = 0
        self._views: tuple[str, ...] = ()
        self._build: Callable[[], object] | None = None
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def prepare_views(self, *modules: str, build: Callable[[], object] | None = None) -> None:
        """For views that are left out of start-up, and that the first outcome will need.

        Their modules are imported on the task's thread. `build` gets a turn of the event loop to
        itself, before the outcome is announced.
        """
        self._views, self._build = modules, build

    def start(self, stage: str, task: Task) -> None:
        """Call `task(progress)`, in place of any task under way."""
        self._drop()
        self._set_running(True)
        self.progressed.emit(stage, 0, 0)
        start_thread("job", self._run, self._number, self._wrap(task))

    def cancel(self) -> None:
        if self.running:
            self._drop()
            self._set_running(False)
            self.cancelled.emit()

    def shut_down(self) -> None:
        self._drop()
        self.running = False

    def _wrap(self, task: Task) -> Task:
        return task

    def _drop(self) -> None:
        self._number += 1

    def _run(self, number: int, task: Task) -> None:
        def post(call: Callable[..., None], *args: object) -> None:
            if number == self._number:
                self._posted.emit(number, partial(call, *args))

        try:
            outcome = task(partial(post, self.progressed.emit))
            for module in self._views:
                import_module(module)
            post(self._succeed, outcome)
        except Exception as error:
            post(faults.report, error)
            post(self._finish, self.failed, error)

    def _deliver(self, number: int, call: Callable[[], None]) -> None:
        if number == self._number:
            call()

    def _succeed(self, outcome: object) -> None:
        finish = partial(self._finish, self.succeeded, outcome)
        if build := self._build:
            self._build = None
            announce = partial(self._deliver, self._number, finish)
            try:
                build()
            finally:
                # Only now: a timer that is overdue would go before everything else that waits.
                QTimer.singleShot(1, self, announce)
        else:
            finish()

    def _finish(self, signal: SignalInstance, outcome: object) -> None:
        self._set_running(False)
        signal.emit(outcome)

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.running_changed.emit(running)


class ProcessJob(Job):
    """Runs a picklable task in a worker process, which cancelling kills.

    The worker is kept between tasks, since its imports take seconds.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker()

    def shut_down(self) -> None:
        super().shut_down()
        self._replace_worker()

    def _wrap(self, task: Task) -> Task:
        return partial(self._worker.run, task)

    def _drop(self) -> None:
        super()._drop()
        if self.running:
            self._replace_worker()

    def _replace_worker(self) -> None:
        self._worker.kill()
        self._worker = Worker()
