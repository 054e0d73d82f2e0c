"""Where the speech lies in a corpus. Its samples are read only when a batch needs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window, window_of


@dataclass(frozen=True, slots=True)
class Clip:
    path: Path
    checksum: bytes
    span: Span
    """In the file, at the speech rate."""
    speech: tuple[Span, ...]
    """Counted from the clip's start."""
    speaker: str = ""
    label: int = 0
    channel: int | None = None

    @property
    def content(self) -> tuple[str, int, int]:
        """What it sounds like, wherever its file is kept."""
        sound = self.checksum.hex() + (f" channel {self.channel}" if self.channel else "")
        return sound, int(self.span.start), int(self.span.end)

    def read(self) -> Window:
        """At its recorded level, as in the papers' recipes."""
        start, end = self.span.start / SPEECH_RATE, self.span.end / SPEECH_RATE
        samples = read_audio(self.path, start, end, SPEECH_RATE, self.channel).samples[
            : self.span.length
        ]
        samples = np.pad(samples, (0, self.span.length - len(samples)))
        speech = np.zeros(len(samples), dtype=np.bool_)
        for span in self.speech:
            speech[span.start : span.end] = True
        return window_of(self.span, samples, speech, normalise=False)


@dataclass(frozen=True)
class Split:
    """No speaker is on both sides."""

    training: Sequence[Clip]
    validation: Sequence[Clip]


def even_batches(clips: Sequence[Clip], order: NDArray[np.integer], size: int) -> list[list[Clip]]:
    """Of about `size`, and never a lone clip, on which batch statistics fail."""
    count = min(-(-len(order) // size), len(order) // 2)
    return [[clips[at] for at in part] for part in np.array_split(order, count)]
