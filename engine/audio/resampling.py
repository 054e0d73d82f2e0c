"""The one resampler."""

import numpy as np
import soxr

from engine.audio.samples import SPEECH_RATE, Samples


class Resampler:
    """Resamples a stream. The output does not depend on how the input is cut into blocks."""

    def __init__(self, from_rate: int, to_rate: int) -> None:
        self._stream = None if from_rate == to_rate else soxr.ResampleStream(from_rate, to_rate, 1)

    def feed(self, samples: Samples, *, last: bool = False) -> Samples:
        samples = np.ascontiguousarray(samples, dtype=np.float32)
        return samples if self._stream is None else self._stream.resample_chunk(samples, last=last)


def resample(samples: Samples, from_rate: int, to_rate: int) -> Samples:
    return Resampler(from_rate, to_rate).feed(samples, last=True)


def frame_at(place: int, rate: int) -> int:
    """The frame at `rate` that a sample at SPEECH_RATE falls in."""
    return place * rate // SPEECH_RATE
