"""Scoring a stream as it arrives, from past audio alone."""

from dataclasses import replace

import numpy as np

from engine.audio.resampling import frame_at, resample
from engine.audio.samples import SPEECH_RATE, Samples, as_float
from engine.classifiers.model import Model
from engine.errors import VoxlensError
from engine.live.baseline import WANTED_SPEECH_S, Baseline
from engine.live.hearing import baseline_in
from engine.live.reading import (
    HOP,
    RECORDING_BASELINE,
    SETTLING,
    BaselineState,
    Reader,
    Reading,
    Reference,
    check_can_score_live,
    window_length,
)
from engine.segmentation.speech import Span

_MOST_HOPS_AT_ONCE = 4
_LONGEST_BASELINE = SPEECH_RATE * 180
STARTING = "Scoring has only just begun."
NOT_NUMBERS = "Some of the samples are not numbers. Check the device and its driver."


class LiveScorer:
    """Each score comes from its own window alone, so skipping some changes no other."""

    def __init__(
        self, model: Model, rate: int, baseline: Baseline | None = None, start: int = 0
    ) -> None:
        """`start` is the frame of the take that will be fed first."""
        check_can_score_live(model)
        self._model, self._reader = model, Reader(model)
        self._window = window_length(model)
        self._rate, self._frames = rate, start
        self._first = self._reported_until = self._received
        # At the device's rate: a resampler of streams would hold the newest 40 ms back.
        self._recent = np.zeros(0, dtype=np.float32)
        self._reference = Reference(baseline or Baseline())
        self._calm_since: int | None = None
        self._calm_s = 0.0

    @property
    def baseline(self) -> Baseline:
        return self._reference.baseline

    def feed(self, samples: Samples) -> list[Reading]:
        """A reading for each half second completed, or the last few when far behind."""
        before, self._frames = self._received, self._frames + len(samples)
        ends = range((before // HOP + 1) * HOP, self._received + 1, HOP)
        kept = frame_at(self._window if self._calm_since is None else _LONGEST_BASELINE, self._rate)
        self._recent = np.concatenate([self._recent[-kept:], as_float(samples)])
        return [self._read(end) for end in ends[-_MOST_HOPS_AT_ONCE:]]

    def begin_baseline(self) -> None:
        self._calm_since, self._calm_s = self._received, 0

    def finish_baseline(self) -> None:
        """Accept the baseline early. If it is too short to use, it goes on being recorded."""
        if self._calm_since is not None and (obstacle := self._settle(self._received)):
            raise VoxlensError(obstacle)

    @property
    def _received(self) -> int:
        """At SPEECH_RATE, as are all places but `_frames`."""
        return self._frames * SPEECH_RATE // self._rate

    def _settle(self, end: int) -> str:
        span = Span(max(self._calm_since or 0, end - _LONGEST_BASELINE), end)
        samples, sound = self._between(*span)
        if not sound:
            self.begin_baseline()
            return NOT_NUMBERS
        baseline = baseline_in(self._model, [samples])
        if not baseline.obstacle:
            self._reference, self._calm_since = Reference(baseline, span), None
        return baseline.obstacle

    def _read(self, end: int) -> Reading:
        reference = self._reference
        if self._calm_since is not None:
            reference = Reference(Baseline(), withheld=RECORDING_BASELINE)
        # A window that lacks its beginning would not score as it does when the take is replayed.
        elif self._first and end - self._window < self._first and not self.baseline.obstacle:
            reference = replace(reference, withheld="" if reference.span else STARTING)
        samples, sound = self._between(end - self._window, end)
        if not sound:
            reference = replace(reference, withheld=reference.withheld or NOT_NUMBERS)
        reading = self._reader.read(samples, end, reference, self._reported_until)
        self._reported_until = end - SETTLING
        if self._calm_since is None:
            return reading
        return self._extend_baseline(reading, self._calm_since / SPEECH_RATE, end)

    def _extend_baseline(self, reading: Reading, since_s: float, end: int) -> Reading:
        self._calm_s += sum(max(0, last - max(first, since_s)) for first, last in reading.speech)
        reading = replace(reading, baseline_speech=self._calm_s)
        if self._calm_s < WANTED_SPEECH_S:
            return reading
        if obstacle := self._settle(end):
            self.begin_baseline()
            return replace(reading, baseline_speech=0, warning=obstacle)
        return replace(
            reading,
            state=BaselineState.READY,
            usual=self.baseline.delivery,
            baseline_span=self._reference.seconds,
        )

    def _between(self, start: int, end: int) -> tuple[Samples, bool]:
        """With silence for samples that are not numbers, and whether there were none."""
        dropped = self._frames - len(self._recent)
        first, last = (max(0, frame_at(place, self._rate) - dropped) for place in (start, end))
        finite = np.isfinite(samples := self._recent[first:last])
        sound = bool(finite.all())
        heard = samples if sound else np.where(finite, samples, 0)
        return resample(heard, self._rate, SPEECH_RATE), sound
