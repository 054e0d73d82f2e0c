"""Audio block by block at any speed, with its pitch kept."""

from collections.abc import Iterator

import numpy as np

from engine.audio.ranges import Sliceable, padded
from engine.audio.samples import Samples

_HOP_S = 0.0125
_LEEWAY_S = 0.009
"""Half a period of the lowest voice, so that some shift always brings the waves into step."""


def at_speed(
    samples: Sliceable, rate: int, frames: range, speed: float
) -> Iterator[tuple[Samples, int]]:
    """Each block, with the frame that playing has reached at its end.

    This is WSOLA (Verhelst and Roelands 1993): each block fades from where the last one would
    have gone on into the most similar stretch near where it should be by now.
    """
    hop, leeway = round(_HOP_S * rate), round(_LEEWAY_S * rate)
    if speed == 1:
        for first in frames[::hop]:
            last = min(first + hop, frames.stop)
            yield samples[first:last], last
        return
    fade_in = np.hanning(2 * hop + 1)[:hop].astype(np.float32)
    onward = padded(samples, frames.start, frames.start + 2 * hop, frames)
    for place in np.arange(frames.start, frames.stop, hop * speed):
        nearby = padded(samples, int(place) - leeway, int(place) + leeway + 3 * hop, frames)
        shift = _most_similar(nearby[:-hop], onward)
        block = onward[:hop] * (1 - fade_in) + nearby[shift : shift + hop] * fade_in
        onward = nearby[shift + hop : shift + 3 * hop]
        yield block, min(round(place + hop * speed), frames.stop)


def _most_similar(candidates: Samples, pattern: Samples) -> int:
    energy = np.cumsum(np.r_[0, np.square(candidates, dtype=np.float64)])
    loudness = np.sqrt(energy[len(pattern) :] - energy[: -len(pattern)] + 1e-12)
    return int((np.correlate(candidates, pattern) / loudness).argmax())
