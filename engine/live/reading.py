"""One point of a trace. Its score comes from its own window and the baseline alone."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from engine.audio.delivery import Delivery, RunningDelivery
from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.model import Model
from engine.classifiers.uncertainty import band_around
from engine.errors import VoxlensError
from engine.evaluation.target import TargetKind
from engine.live.baseline import Baseline
from engine.live.circumstances import is_plainly_speech
from engine.live.hearing import hear
from engine.live.scoring import OTHER_VOICE, Score, score_speech
from engine.segmentation.speech import Span, detect_speech, spans_of, total_length, within

HOP = SPEECH_RATE // 2
ROUND = 4 * HOP
# Of speech. The check is lenient with less.
_LEAST_TRUSTED_S = 2.0
# Speech is reported this late, since a word's first sound is recognised only once it has begun.
SETTLING = SPEECH_RATE * 3 // 10
RECORDING_BASELINE = "The baseline is being recorded. Keep speaking calmly."


class BaselineState(Enum):
    NONE = auto()
    RECORDING = auto()
    READY = auto()


@dataclass(frozen=True)
class Reading:
    time: float
    """Seconds since the take's first sample."""
    speech: tuple[tuple[float, float], ...]
    """The speech found since the last reading, in seconds."""
    score: float | None
    reason: str
    warning: str
    baseline_speech: float
    state: BaselineState
    low: float | None = None
    """With `high`, a band as wide as four in five scores of one calm person need."""
    high: float | None = None
    delivery: Delivery = field(default_factory=Delivery)
    usual: Delivery = field(default_factory=Delivery)
    """The baseline's."""
    baseline_span: tuple[float, float] | None = None
    """In seconds, where the baseline was recorded in this take."""


@dataclass(frozen=True)
class Reference:
    """What a window is compared with."""

    baseline: Baseline
    span: Span | None = None
    """Where it lies in this take."""
    withheld: str = ""
    """A reason to give no score for now."""

    @property
    def seconds(self) -> tuple[float, float] | None:
        return _seconds(self.span) if self.span else None

    @property
    def state(self) -> BaselineState:
        if self.withheld == RECORDING_BASELINE:
            return BaselineState.RECORDING
        return BaselineState.NONE if self.baseline.obstacle else BaselineState.READY


def check_gives_one_score(model: Model) -> None:
    if model.card.target.kind is not TargetKind.BINARY:
        raise VoxlensError(
            f"The model {model.name!r} does not give one score from 0 to 1, so it has no trace. "
            "Choose a model of two classes, or use `voxlens predict`."
        )


def check_can_score_live(model: Model) -> None:
    check_gives_one_score(model)
    if obstacle := model.card.recipe.live_obstacle:
        raise VoxlensError(f"The model {model.name!r} cannot score live. {obstacle}")


def window_length(model: Model) -> int:
    return round(model.card.recipe.windows.seconds * SPEECH_RATE) + HOP


class Reader:
    """Reads one take's windows in order.

    Checking the voice costs more than the score. So once it has passed as the baseline's, it is
    trusted for the rest of that ROUND, in the windows that cannot be music.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._trusted: tuple[int, Baseline | None] = 0, None
        self._delivery = RunningDelivery()

    def read(
        self, samples: Samples, end: int, reference: Reference, reported_until: int
    ) -> Reading:
        """Of the `samples` that stop at `end` in the take."""
        start = end - len(samples)
        detection = detect_speech(samples)
        spans = spans_of(detection.probabilities, len(samples))
        fresh = within(spans, reported_until - start, len(samples) - SETTLING)
        baseline, span = reference.baseline, reference.span
        # The baseline's own speech is never scored against itself.
        spans = within(spans, span.end - start if span else 0, len(samples))
        if total_length(spans) < SETTLING:
            spans = []
        plain = is_plainly_speech(detection.at_first, spans)
        score, delivery = self._score(samples, end, spans, reference, plain)
        value = None if score.value is None else float(score.value)
        spread = self._model.card.score_spread
        low, high = (None, None) if value is None or spread is None else band_around(value, spread)
        return Reading(
            end / SPEECH_RATE,
            tuple(_seconds(Span(start + each.start, start + each.end)) for each in fresh),
            value,
            score.reason,
            score.warning,
            baseline.speech_s,
            reference.state,
            low,
            high,
            delivery=delivery,
            usual=baseline.delivery,
            baseline_span=reference.seconds,
        )

    def _score(
        self, samples: Samples, end: int, spans: list[Span], reference: Reference, plain: bool
    ) -> tuple[Score, Delivery]:
        model, baseline, in_round = self._model, reference.baseline, end // ROUND
        measure = partial(self._delivery.measure, samples, end - len(samples), spans)
        if reason := reference.withheld or (baseline.obstacle if model.card.needs_baseline else ""):
            return Score(None, reason), measure()
        windows = model.card.recipe.windows.live_window(samples, spans)
        trusted = self._trusted[0] == in_round and self._trusted[1] is baseline
        usual = baseline.circumstances if trusted and plain else None
        speech, delivery = hear(model, windows, measure, usual)
        score = score_speech(model, speech, baseline)
        passed = score.value is not None and OTHER_VOICE not in score.warning
        if passed and speech.speech_s.sum() >= _LEAST_TRUSTED_S:
            self._trusted = in_round, baseline
        return score, delivery


def _seconds(span: Span) -> tuple[float, float]:
    return span.start / SPEECH_RATE, span.end / SPEECH_RATE
