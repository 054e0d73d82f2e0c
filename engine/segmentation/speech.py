"""Finding speech with Silero VAD."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.audio.level import frame_levels, gain_for_detection
from engine.audio.ranges import Sliceable
from engine.audio.resampling import Resampler
from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.silero import CHUNK, Silero

# Silero's own defaults.
_ONSET, _OFFSET = 0.5, 0.35
_SHORTEST_PAUSE = SPEECH_RATE // 10
_SHORTEST_SPEECH = SPEECH_RATE // 4
_MARGIN = SPEECH_RATE * 30 // 1000

_LOUD = 0.03
"""After the gain for detection: about 10 dB below the recording's loud stretches."""
_LEAD = SPEECH_RATE // 2 // CHUNK
_SLOWED_RATE = SPEECH_RATE * 4 // 3
_BLOCK = 60 * SPEECH_RATE


class Span(NamedTuple):
    """Samples at SPEECH_RATE, from `start` up to but not including `end`."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def chunks(self) -> slice:
        """Its place among the detector's probabilities."""
        return slice(self.start // CHUNK, -(-self.end // CHUNK))


class Detection(NamedTuple):
    """The chance of speech in each CHUNK. There are none where there is no signal."""

    probabilities: NDArray[np.float32]
    at_first: NDArray[np.float32]
    """Before any stretch was heard again."""


def within(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    cut = [Span(max(span.start, start), min(span.end, end)) for span in spans]
    return [span for span in cut if span.length > 0]


def total_length(spans: Iterable[Span]) -> int:
    return sum(span.length for span in spans)


def find_speech(samples: Sliceable, most_gain: float = inf) -> list[Span]:
    """The stretches of speech, in order and apart, whatever the recording's gain."""
    return spans_of(detect_speech(samples, most_gain).probabilities, len(samples))


def detect_speech(samples: Sliceable, most_gain: float = inf) -> Detection:
    """Silero is deaf to some shouts and high, frightened voices, where stress matters most.

    So a loud stretch that it rejects is heard again, slowed to a lower pitch.
    """
    if not (gain := min(gain_for_detection(samples), most_gain)):
        return Detection(np.zeros(0, dtype=np.float32), np.zeros(0, dtype=np.float32))
    at_first = silero_probabilities(samples, gain)
    probabilities = at_first.copy()
    loud = frame_levels(samples, CHUNK) * gain >= _LOUD
    doubtful = np.flatnonzero(loud & (probabilities[: len(loud)] < _OFFSET))
    for stretch in np.split(doubtful, np.flatnonzero(np.diff(doubtful) > _LEAD) + 1):
        if len(stretch) * CHUNK >= _SHORTEST_SPEECH:
            first, last = max(0, stretch[0] - _LEAD), stretch[-1] + _LEAD
            heard = probabilities[first:last]
            again = _slowed_probabilities(samples, Span(first * CHUNK, last * CHUNK), gain)
            middles = (np.arange(len(heard)) + 0.5) * _SLOWED_RATE / SPEECH_RATE
            np.maximum(heard, again[middles.astype(int).clip(max=len(again) - 1)], out=heard)
    return Detection(probabilities, at_first)


def silero_probabilities(samples: Sliceable, gain: float) -> NDArray[np.float32]:
    return Silero().hear(samples, _mean(samples, Span(0, len(samples))), gain)


def _slowed_probabilities(samples: Sliceable, span: Span, gain: float) -> NDArray[np.float32]:
    """A block at a time, since loud noise can go on for hours."""
    resampler, detector = Resampler(SPEECH_RATE, _SLOWED_RATE), Silero()
    offset, rest, found = _mean(samples, span), np.zeros(0, dtype=np.float32), []
    for block in _blocks(samples, span):
        slowed = np.concatenate([rest, resampler.feed(block)])
        whole, rest = np.split(slowed, [len(slowed) // CHUNK * CHUNK])
        found.append(detector.hear(whole, offset, gain))
    slowed = np.concatenate([rest, resampler.feed(rest[:0], last=True)])
    return np.concatenate([*found, detector.hear(slowed, offset, gain)])


def _mean(samples: Sliceable, span: Span) -> float:
    total = sum(float(block.sum()) for block in _blocks(samples, span))
    return total / (min(span.end, len(samples)) - span.start)


def _blocks(samples: Sliceable, span: Span) -> Iterator[Samples]:
    for first in range(span.start, span.end, _BLOCK):
        yield samples[first : min(first + _BLOCK, span.end)]


def spans_of(probabilities: NDArray[np.float32], length: int) -> list[Span]:
    """Speech starts above one threshold and ends below a lower one, so that it does not flicker."""
    edges = np.flatnonzero(np.diff(probabilities >= _OFFSET, prepend=False, append=False))
    spans: list[Span] = []
    for first, last in edges.reshape(-1, 2).tolist():
        onsets = np.flatnonzero(probabilities[first:last] >= _ONSET)
        if not len(onsets):
            continue
        start, end = (first + int(onsets[0])) * CHUNK, min(last * CHUNK, length)
        if spans and start - spans[-1].end < _SHORTEST_PAUSE:
            start = spans.pop().start
        spans.append(Span(start, end))
    return [
        Span(max(0, span.start - _MARGIN), min(length, span.end + _MARGIN))
        for span in spans
        if span.length >= _SHORTEST_SPEECH
    ]
