"""The model that scores speech on every page, and getting it ready."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop_app.jobs import tasks
from desktop_app.jobs.job import Job, ProcessJob
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.classifiers.model import Model


class ModelChoice(QObject):
    changed = Signal()
    replaced = Signal()
    """Another model was chosen, so scores on show are no longer its own."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        """None is the starter."""
        self.model: Model | None = None
        self.ready = False
        self.problem: Exception | None = None
        self.held = False
        """A take is under way, so the choice stays as it is."""
        self.loading = Job(self)
        self.fetching = ProcessJob(self)
        self.loading.succeeded.connect(self._loaded)
        self.fetching.succeeded.connect(self._fetched)
        for job in (self.loading, self.fetching):
            job.failed.connect(self._settle)
            job.cancelled.connect(self._cancelled)

    @property
    def busy(self) -> bool:
        return self.loading.running or self.fetching.running

    def prepare(self) -> None:
        """Load the model, unless that has been tried."""
        if not (self.ready or self.busy or self.problem):
            self.choose(self.path)

    def choose(self, path: Path | None) -> None:
        self.fetching.cancel()
        self.path, self.model, self.ready, self.problem = path, None, False, None
        self.loading.start("Loading the model", partial(tasks.open_model, path))
        self.replaced.emit()
        self.changed.emit()

    def fetch_weights(self, file: Path | None = None) -> None:
        self.problem = None
        self.fetching.start("Getting the speech encoder", partial(tasks.get_weights, file))
        self.changed.emit()

    def hold(self, held: bool) -> None:
        self.held = held
        self.changed.emit()

    def _loaded(self, outcome: tuple[Model, bool]) -> None:
        self.model, weights_ready = outcome
        if weights_ready:
            self._settle(None)
        else:
            self.fetch_weights()

    def _fetched(self) -> None:
        self.fetching.shut_down()  # Its worker holds torch, and has no more to do.
        self._settle(None)

    def _cancelled(self) -> None:
        self._settle(VoxlensError("Preparing the model was cancelled, so there is no score."))

    def _settle(self, problem: Exception | None) -> None:
        self.problem, self.ready = problem, problem is None
        self.changed.emit()
