"""Narrowing a conversation to one person's turns."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.speech import Span

DEFINITION = 2
"""Raise it when what is kept of a conversation changes."""
# What a turn's edge leaves of the other person's speech is shorter than this.
_SHORTEST = SPEECH_RATE // 4


def spans_at(seconds: Iterable[tuple[float, float]], *, since: float) -> list[Span]:
    return [
        Span(max(0, round((start - since) * SPEECH_RATE)), round((end - since) * SPEECH_RATE))
        for start, end in seconds
        if end > since
    ]


def keep_only(samples: Samples, speech: Sequence[Span], turns: Sequence[Span]) -> list[Span]:
    """The speech within `turns`. The rest is silenced in place, since windows hear their gaps."""
    inside, spoken = np.zeros((2, len(samples)), dtype=np.bool_)
    for marks, spans in ((inside, turns), (spoken, speech)):
        for span in spans:
            marks[span.start : span.end] = True
    for start, end in _runs(~inside):
        # All of the gap, since the detector misses the quiet ends of the other person's words.
        if spoken[start:end].any():
            samples[start:end] = 0
    own = (
        Span(span.start + start, span.start + end)
        for span in speech
        for start, end in _runs(inside[span.start : span.end])
    )
    return [span for span in own if span.length >= _SHORTEST]


def _runs(marks: NDArray[np.bool_]) -> list[list[int]]:
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False))
    runs: list[list[int]] = edges.reshape(-1, 2).tolist()
    return runs
