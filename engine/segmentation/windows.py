"""Cutting speech into the windows that an encoder hears."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.audio.level import normalised
from engine.audio.quality import clipped_share
from engine.audio.ranges import Sliceable
from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.speech import Span

_CONTEXT = SPEECH_RATE // 4
_LONGEST_PAUSE = SPEECH_RATE * 2


@dataclass(frozen=True)
class Window:
    span: Span
    """From its first speech to its last, in the recording. Windows never overlap."""
    samples: Samples
    """What the encoder hears. It may reach past `span`, and lack the pauses within it."""
    speech: NDArray[np.bool_]
    """Which of `samples` are speech."""
    clipped: float
    """The share of `samples` that was at full scale."""


def cut_windows(
    samples: Samples, speech: Sequence[Span], seconds: float, normalise: bool = True
) -> list[Window]:
    """Windows of up to `seconds` that hold all the speech, cut at pauses where there are any."""
    packed = pack(speech, round(seconds * SPEECH_RATE))
    return [window_over(samples, spans, normalise) for spans in packed]


def pack(speech: Sequence[Span], longest: int) -> list[list[Span]]:
    packed: list[list[Span]] = []
    for span in _split_evenly(speech, longest):
        if (
            packed
            and span.end - packed[-1][0].start <= longest
            and span.start - packed[-1][-1].end <= _LONGEST_PAUSE
        ):
            packed[-1].append(span)
        else:
            packed.append([span])
    return packed


def window_over(samples: Sliceable, spans: Sequence[Span], normalise: bool = True) -> Window:
    first = max(0, spans[0].start - _CONTEXT)
    heard = samples[first : spans[-1].end + _CONTEXT]
    speech = np.zeros(len(heard), dtype=np.bool_)
    for span in spans:
        speech[span.start - first : span.end - first] = True
    return window_of(Span(spans[0].start, spans[-1].end), heard, speech, normalise)


def window_of(span: Span, heard: Samples, speech: NDArray[np.bool_], normalise: bool) -> Window:
    samples = normalised(heard, speech) if normalise else heard
    return Window(span, samples, speech, clipped_share(heard))


def _split_evenly(speech: Sequence[Span], longest: int) -> Iterator[Span]:
    for span in speech:
        pieces = -(-span.length // longest)
        edges = [span.start + span.length * piece // pieces for piece in range(pieces + 1)]
        yield from (Span(start, end) for start, end in pairwise(edges))
