"""The state of a take and its scoring, apart from how it is drawn."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from desktop_app.capture.scoring import LiveScoring
from desktop_app.devices.microphone import Microphone
from desktop_app.state.workspace import Workspace
from engine.audio.display import RecentWaveform
from engine.audio.quality import clipped_share
from engine.audio.samples import Samples
from engine.audio.take import Take

if TYPE_CHECKING:
    from engine.live.baseline import Baseline as CalmVoice
    from engine.live.reading import Reading

SHOWN_S = 30
STALE_S = 3


class Baseline(Enum):
    NONE = auto()
    RECORDING = auto()
    READY = auto()


class LiveSession(QObject):
    """One take. A baseline recorded in it ends with it, so it never serves the next participant."""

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
        """Without `take`, a new one in the takes folder. With `frames`, it ends at that length."""
        super().__init__()
        self._workspace, self._microphone = workspace, microphone
        self.take = take or Take(workspace.settings.takes_folder, microphone.device.rate)
        self.waveform = RecentWaveform(self.take.rate, SHOWN_S)
        self.readings: list[Reading] = []
        """Of the last SHOWN_S seconds."""
        self.baseline_stretch: tuple[float, float] | None = None
        self.clipped_s = 0.0
        """The length of the blocks that reached full scale."""
        self.recording = True
        self.scoring_failed = False
        self._scoring = LiveScoring(self.take.rate)
        self.use_baseline(baseline)
        self._scoring.read.connect(self._add_reading)
        self._scoring.refused.connect(self.troubled)
        self._scoring.failed.connect(self._give_up_scoring)
        # Straight from the writer's thread, so that no score waits for the window to draw.
        microphone.recorded.connect(self._scoring.feed, Qt.ConnectionType.DirectConnection)
        microphone.recorded.connect(self._add_block)
        microphone.overflowed.connect(self.changed)
        microphone.take_ended.connect(self._end)
        microphone.start_take(self.take, frames)

    @property
    def current(self) -> Reading | None:
        """The latest reading, unless scoring has fallen so far behind that it would mislead."""
        fresh = self.readings and self.readings[-1].time > self.waveform.seconds - STALE_S
        return self.readings[-1] if fresh else None

    @property
    def room_change(self) -> str:
        """In words, if there was one since the last score: it outlasts a pause in the speech."""
        for reading in reversed(self.readings):
            # Slow to import, but loaded by the time that there is a reading.
            from engine.live.scoring import ROOM_CHANGED

            if reading.score is not None or reading.state.name != Baseline.READY.name:
                break
            if reading.reason == ROOM_CHANGED:
                return ROOM_CHANGED
        return ""

    @property
    def scoring_now(self) -> bool:
        return self._scoring.busy

    def stop(self) -> None:
        self._microphone.end_take()

    def stop_scoring(self) -> None:
        self._scoring.stop()

    def abandon(self, problem: Exception) -> None:
        """End a take that began in the instant after its microphone was lost."""
        self.take.close(str(problem))
        self._end(self.take, problem)

    def mark(self, text: str) -> None:
        self.take.mark(text)
        self.changed.emit()

    def use_baseline(self, baseline: CalmVoice | None) -> None:
        """One that was recorded outside this take. It may come while the take is under way."""
        self.baseline = Baseline.READY if baseline and not baseline.obstacle else Baseline.NONE
        self.baseline_speech = baseline.speech_s if baseline else 0.0
        self._scoring.use_baseline(baseline)

    def begin_baseline(self) -> None:
        self.baseline, self.baseline_speech = Baseline.RECORDING, 0
        self.baseline_stretch = (self.take.seconds, self.take.seconds)
        self._scoring.begin_baseline()
        self.changed.emit()

    def finish_baseline(self) -> None:
        self._scoring.finish_baseline()

    def _add_block(self, block: Samples) -> None:
        models = self._workspace.models
        # The model may become ready well into the take.
        if not self._scoring.started and models.ready and models.model:
            self._scoring.start(models.model)
        if clipped_share(block):
            self.clipped_s += len(block) / self.take.rate
        before = self.current
        self.waveform.add(block)
        if self.current is not before:
            self.changed.emit()

    def _add_reading(self, reading: Reading) -> None:
        self.readings = [old for old in self.readings if old.time > reading.time - SHOWN_S - 1]
        self.readings.append(reading)
        if self.baseline is Baseline.RECORDING and self.baseline_stretch:
            start, span = self.baseline_stretch[0], reading.baseline_span
            # Readings of earlier audio may still be on their way, and speak of the old baseline.
            if span and span[1] > start:
                self.baseline, self.baseline_stretch = Baseline.READY, span
                self.baseline_speech = reading.baseline_speech
                self.take.add_baseline(*span)
                self._workspace.baselines[self.take.path] = span
            elif reading.time > start and reading.state.name == Baseline.RECORDING.name:
                self.baseline_speech = reading.baseline_speech
                self.baseline_stretch = (start, reading.time)
        self.changed.emit()

    def _give_up_scoring(self, error: Exception) -> None:
        self.scoring_failed = True
        self.troubled.emit(error)
        self.changed.emit()

    def _end(self, take: Take, problem: Exception | None) -> None:
        if take is not self.take:
            return
        self._microphone.recorded.disconnect(self._scoring.feed)
        self._microphone.recorded.disconnect(self._add_block)
        self._microphone.overflowed.disconnect(self.changed)
        self._microphone.take_ended.disconnect(self._end)
        self.recording = False
        self.stop_scoring()
        self.ended.emit(problem)
