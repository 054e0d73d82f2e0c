"""Narrowing a conversation to one person's turns."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.speech import Span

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
    outside = np.ones(len(samples), dtype=np.bool_)
    for turn in turns:
        outside[turn.start : turn.end] = False
    own = []
    for span in speech:
        edges = np.flatnonzero(np.diff(outside[span.start : span.end], prepend=True, append=True))
        own += [Span(*pair) for pair in (span.start + edges).reshape(-1, 2).tolist()]
        samples[span.start : span.end][outside[span.start : span.end]] = 0
    return [span for span in own if span.length >= _SHORTEST]
