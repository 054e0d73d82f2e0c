"""One visit's calm baseline, as the chosen model hears it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop_app.devices.microphone import Microphone
from desktop_app.jobs.job import Job
from desktop_app.pages.protocol import tasks
from desktop_app.state.model_choice import ModelChoice
from desktop_app.wording import explain
from engine.live.baseline import Baseline
from engine.study.store.attempts import Facts
from engine.study.visit_baselines import other_microphone

if TYPE_CHECKING:
    from engine.classifiers.model import Model

ELSEWHERE = Baseline(
    obstacle="The baseline is from another microphone, so there is no score. Retake it."
)


class VisitBaseline(QObject):
    changed = Signal()

    def __init__(self, models: ModelChoice, parent: QObject) -> None:
        super().__init__(parent)
        self._models = models
        self._model: Model | None = None
        self._files: list[Path] = []
        self._takes: list[Facts] = []
        self._heard: Baseline | None = None
        self._problem = ""
        self.job = Job(self)
        self.job.succeeded.connect(self._receive)
        self.job.failed.connect(self._fail)
        models.changed.connect(self._follow_model)

    def follow(self, files: list[Path], takes: list[Facts]) -> None:
        """The takes that count as the baseline."""
        self._takes = takes
        if files != self._files:
            self._files = files
            self._hear()

    def for_microphone(self, microphone: Microphone | None) -> Baseline | None:
        return ELSEWHERE if self._is_another(microphone) else self._heard

    def describe(self, microphone: Microphone | None) -> str:
        if not self._files:
            return "No baseline yet. Scores begin after a usable baseline take."
        if self._is_another(microphone):
            return ELSEWHERE.obstacle
        if self._heard:
            return self._heard.obstacle or f"Baseline: {self._heard.speech_s:.0f} s of speech."
        return self._problem or "The baseline is recorded, and waits for the model."

    def _is_another(self, microphone: Microphone | None) -> bool:
        device = microphone.settings if microphone else {}
        return any(other_microphone(device, calm) for calm in self._takes)

    def _follow_model(self) -> None:
        if self._ready_model is not self._model:
            self._hear()

    @property
    def _ready_model(self) -> Model | None:
        return self._models.model if self._models.ready else None

    def _hear(self) -> None:
        self.job.cancel()
        self._model, self._heard, self._problem = self._ready_model, None, ""
        if self._model and self._files:
            self.job.start("Hearing the baseline", partial(tasks.hear, self._model, self._files))
        self.changed.emit()

    def _receive(self, heard: Baseline) -> None:
        self._heard = heard
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._problem = f"The model cannot hear the baseline. {explain(error)}"
        self.changed.emit()
