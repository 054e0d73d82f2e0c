"""The state of a take and its scoring, apart from how it is drawn."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop_app.devices.microphone import Microphone
from desktop_app.pages.live.scoring import LiveScoring
from desktop_app.state.workspace import Workspace
from engine.audio.display import RecentWaveform
from engine.audio.samples import Samples
from engine.audio.take import Take

if TYPE_CHECKING:
    from engine.live.baseline import Baseline as CalmVoice
    from engine.live.scorer import Reading

SHOWN_S = 30
STALE_S = 3


class Baseline(Enum):
    NONE = auto()
    RECORDING = auto()
    READY = auto()


class LiveSession(QObject):
    """One take. Its baseline ends with it, so it can never serve the next participant."""

    changed = Signal()
    ended = Signal(object)
    """With the error that ended the take, or None."""
    troubled = Signal(object)
    """An error of the scoring, which the take outlives."""

    def __init__(
        self,
        workspace: Workspace,
        microphone: Microphone,
        take: Take | None = None,
        baseline: CalmVoice | None = None,
        frames: int | None = None,
    ) -> None:
        super().__init__()
        self._workspace, self._microphone = workspace, microphone
        self._given_baseline = baseline
        self.take = take or Take(workspace.settings.takes_folder, microphone.device.rate)
        self.waveform = RecentWaveform(self.take.rate, SHOWN_S)
        self.readings: list[Reading] = []
        """Of the last SHOWN_S seconds."""
        self.baseline = Baseline.NONE
        self.baseline_speech = 0.0
        self.baseline_stretch: tuple[float, float] | None = None
        self.overflows = 0
        self.recording = True
        self.scoring_failed = False
        self._scoring: LiveScoring | None = None
        microphone.recorded.connect(self._add_block)
        microphone.overflowed.connect(self._count_overflow)
        microphone.take_ended.connect(self._end)
        microphone.start_take(self.take, frames)

    @property
    def current(self) -> Reading | None:
        """The latest reading, unless scoring has fallen so far behind that it would mislead."""
        fresh = self.readings and self.readings[-1].time > self.waveform.seconds - STALE_S
        return self.readings[-1] if fresh else None

    def stop(self) -> None:
        self._microphone.end_take()
        self.stop_scoring()

    def stop_scoring(self) -> None:
        if self._scoring:
            self._scoring.stop()

    def abandon(self, problem: Exception) -> None:
        """End a take that began in the instant after its microphone was lost."""
        self.take.close()
        self._end(self.take, problem)

    def begin_baseline(self) -> None:
        self.baseline, self.baseline_speech = Baseline.RECORDING, 0
        self.baseline_stretch = (self.waveform.seconds, self.waveform.seconds)
        if self._scoring:
            self._scoring.begin_baseline()
        self.changed.emit()

    def finish_baseline(self) -> None:
        if self._scoring:
            self._scoring.finish_baseline()

    def _add_block(self, block: Samples) -> None:
        if self._scoring is None:
            self._start_scoring()
        if self._scoring and not self.scoring_failed:
            self._scoring.feed(block)
        before = self.current
        self.waveform.add(block)
        if self.current is not before:
            self.changed.emit()

    def _start_scoring(self) -> None:
        """Begin as soon as the model is ready, which may be well into the take."""
        models = self._workspace.models
        if not (models.ready and models.model):
            return
        self._scoring = LiveScoring(models.model, self.take.rate, self.waveform.seconds)
        self._scoring.read.connect(self._add_reading)
        self._scoring.refused.connect(self.troubled)
        self._scoring.failed.connect(self._give_up_scoring)
        self._scoring.start()
        if self.baseline is Baseline.RECORDING:
            self.begin_baseline()

    def _add_reading(self, reading: Reading) -> None:
        self.readings = [old for old in self.readings if old.time > reading.time - SHOWN_S - 1]
        self.readings.append(reading)
        if self.baseline is Baseline.RECORDING and self.baseline_stretch:
            start = self.baseline_stretch[0]
            # Readings of earlier audio may still be on their way, and speak of the old baseline.
            if reading.time > start:
                self.baseline = Baseline[reading.state.name]
                self.baseline_speech = reading.baseline_speech
                self.baseline_stretch = (start, reading.time)
            if self.baseline is Baseline.READY:
                self._workspace.baselines[self.take.path] = self.baseline_stretch
        self.changed.emit()

    def _give_up_scoring(self, error: Exception) -> None:
        self.scoring_failed = True
        self.troubled.emit(error)
        self.changed.emit()

    def _count_overflow(self) -> None:
        self.overflows += 1
        self.changed.emit()

    def _end(self, take: Take, problem: Exception | None) -> None:
        self._microphone.recorded.disconnect(self._add_block)
        self._microphone.overflowed.disconnect(self._count_overflow)
        self._microphone.take_ended.disconnect(self._end)
        self.recording = False
        self.stop_scoring()
        self.ended.emit(problem)
