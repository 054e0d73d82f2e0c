"""Windows of one length, back to back, over a recording whose pauses may have been cut."""

from collections.abc import Sequence

import numpy as np

from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window, window_of

_LEAST_SPEECH = SPEECH_RATE // 4


def between_pauses(speech: Sequence[Span], longest_pause: int) -> list[Span]:
    """The stretches that remain once longer pauses, and the silence at either end, are cut."""
    stretches: list[Span] = []
    for span in speech:
        bridged = stretches and span.start - stretches[-1].end <= longest_pause
        stretches.append(Span(stretches.pop().start if bridged else span.start, span.end))
    return stretches


def consecutive_windows(
    samples: Samples,
    speech: Sequence[Span],
    stretches: Sequence[Span],
    *,
    gap: int,
    length: int | None,
    keep_remainder: bool,
    normalise: bool,
) -> list[Window]:
    """Joins `stretches` with `gap` samples of silence, and cuts the result every `length`.

    With no `length` it is one window. A window with next to no speech is left out.
    """
    if not speech:
        return []
    is_speech = np.zeros(len(samples), dtype=np.bool_)
    for span in speech:
        is_speech[span.start : span.end] = True
    offsets = np.cumsum([0, *(stretch.length + gap for stretch in stretches)])
    total = int(offsets[-1]) - gap
    joined, spoken = np.zeros(total, dtype=np.float32), np.zeros(total, dtype=np.bool_)
    for (start, end), offset in zip(stretches, offsets[:-1], strict=True):
        joined[offset : offset + end - start] = samples[start:end]
        spoken[offset : offset + end - start] = is_speech[start:end]

    def in_recording(position: int) -> int:
        index = int(np.searchsorted(offsets, position, side="right")) - 1
        return stretches[index].start + position - int(offsets[index])

    length = length or total
    windows = []
    for first in range(0, total if keep_remainder else total - length + 1, length):
        own = spoken[first : first + length]
        if np.count_nonzero(own) >= _LEAST_SPEECH:
            earliest, latest = int(own.argmax()), len(own) - 1 - int(own[::-1].argmax())
            span = Span(in_recording(first + earliest), in_recording(first + latest) + 1)
            windows.append(window_of(span, joined[first : first + length], own, normalise))
    return windows
