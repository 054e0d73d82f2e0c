"""Scoring a stream as it arrives, from past audio alone."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from engine.audio.resampling import Resampler
from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.model import Model
from engine.encoders.embedded import embed_windows
from engine.errors import VoxlensError
from engine.evaluation.target import TargetKind
from engine.live.baseline import WANTED_SPEECH_S, Baseline, baseline_of
from engine.live.scoring import Score, score_speech
from engine.segmentation.speech import Span, find_speech
from engine.segmentation.windows import cut_windows, window_over

_HOP = SPEECH_RATE // 2
# Speech is reported this late, since a word's first sound is recognised only once it has begun.
_SETTLING = SPEECH_RATE * 3 // 10
_MOST_HOPS_AT_ONCE = 4
_LONGEST_BASELINE = SPEECH_RATE * 180
RECORDING_BASELINE = "The baseline is being recorded. Keep speaking calmly."


class BaselineState(Enum):
    NONE = auto()
    RECORDING = auto()
    READY = auto()


@dataclass(frozen=True)
class Reading:
    time: float
    """Seconds since the first sample."""
    speech: tuple[tuple[float, float], ...]
    """The speech found since the last reading, in seconds."""
    score: float | None
    reason: str
    warning: str
    baseline_speech: float
    state: BaselineState


def check_gives_one_score(model: Model) -> None:
    if model.card.target.kind is not TargetKind.BINARY:
        raise VoxlensError(
            f"The model {model.name!r} does not give one score from 0 to 1, so it has no trace. "
            "Choose a model of two classes, or use `voxlens predict`."
        )


class LiveScorer:
    """Each reading comes from its own window alone, so skipping some changes no other."""

    def __init__(self, model: Model, rate: int) -> None:
        check_gives_one_score(model)
        self._model = model
        self._encoders = model.card.recipe.find_encoders()
        self._window_s = model.card.recipe.windows.seconds
        self._window = round(self._window_s * SPEECH_RATE) + _HOP
        self._resampler = Resampler(rate, SPEECH_RATE)
        self._recent = np.zeros(0, dtype=np.float32)
        self._received = 0
        self._reported_until = 0
        self._state = BaselineState.NONE
        self._baseline = Baseline()
        self._baseline_span = Span(0, 0)
        self._baseline_speech = 0

    def feed(self, samples: Samples) -> list[Reading]:
        """A reading for each half second completed, or the last few when far behind."""
        arrived = self._resampler.feed(np.nan_to_num(samples, posinf=1, neginf=-1))
        ends = range((self._received // _HOP + 1) * _HOP, self._received + len(arrived) + 1, _HOP)
        self._received += len(arrived)
        kept = _LONGEST_BASELINE if self._state is BaselineState.RECORDING else self._window
        self._recent = np.concatenate([self._recent[-kept:], arrived])
        return [self._read(end) for end in ends[-_MOST_HOPS_AT_ONCE:]]

    def begin_baseline(self) -> None:
        self._state = BaselineState.RECORDING
        self._baseline_span = Span(self._received, self._received)
        self._baseline_speech = 0

    def finish_baseline(self) -> None:
        """Accept the baseline early. If it is too short to use, it goes on being recorded."""
        if self._state is BaselineState.RECORDING and (obstacle := self._settle(self._received)):
            raise VoxlensError(obstacle)

    def _settle(self, end: int) -> str:
        calm = self._between(self._baseline_span.start, end)
        windows = cut_windows(calm, find_speech(calm), self._window_s)
        baseline = baseline_of([embed_windows(windows, self._encoders)])
        if not baseline.obstacle:
            self._state, self._baseline = BaselineState.READY, baseline
            self._baseline_span = Span(self._baseline_span.start, end)
        return baseline.obstacle

    def _read(self, end: int) -> Reading:
        start = max(0, end - self._window)
        samples = self._between(start, end)
        spans = find_speech(samples)
        speech = [Span(start + span.start, start + span.end) for span in spans]
        fresh = _within(speech, self._reported_until, end - _SETTLING)
        self._reported_until = end - _SETTLING
        if self._state is BaselineState.RECORDING:
            score = Score(None, RECORDING_BASELINE, self._extend_baseline(fresh, end))
        else:
            # The baseline's own speech is never scored against itself.
            since = self._baseline_span.end - start
            score = self._score(samples, _within(spans, since, len(samples)))
        return Reading(
            end / SPEECH_RATE,
            tuple((span.start / SPEECH_RATE, span.end / SPEECH_RATE) for span in fresh),
            None if score.value is None else float(score.value),
            score.reason,
            score.warning,
            self._baseline_speech / SPEECH_RATE,
            self._state,
        )

    def _extend_baseline(self, fresh: list[Span], end: int) -> str:
        counted = _within(fresh, self._baseline_span.start, end)
        self._baseline_speech += sum(span.length for span in counted)
        if self._baseline_speech < WANTED_SPEECH_S * SPEECH_RATE:
            return ""
        if obstacle := self._settle(end):
            self.begin_baseline()
        return obstacle

    def _score(self, samples: Samples, spans: list[Span]) -> Score:
        if self._model.card.needs_baseline and self._baseline.obstacle:
            return Score(None, self._baseline.obstacle)
        audible = sum(span.length for span in spans) >= _SETTLING
        speech = embed_windows([window_over(samples, spans)] if audible else [], self._encoders)
        return score_speech(self._model, speech, self._baseline)

    def _between(self, start: int, end: int) -> Samples:
        first = self._received - len(self._recent)
        return self._recent[max(0, start - first) : max(0, end - first)]


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    cut = [Span(max(span.start, start), min(span.end, end)) for span in spans]
    return [span for span in cut if span.length > 0]
