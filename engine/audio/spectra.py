"""Short-time power spectra."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples

_FRAMES_AT_ONCE = 512


def power_spectra(samples: Samples, size: int, hop: int) -> Iterator[NDArray[np.float32]]:
    """(frames, bins) blocks of whole Hann frames, so that a long recording takes little memory."""
    window = scaled_hann(size)
    frames = sliding_window_view(samples, size)[::hop]
    for first in range(0, len(frames), _FRAMES_AT_ONCE):
        spectra = np.fft.rfft(frames[first : first + _FRAMES_AT_ONCE] * window, norm="forward")
        yield np.square(np.abs(spectra), dtype=np.float32)


@cache
def scaled_hann(size: int) -> NDArray[np.float32]:
    """It undoes norm="forward", without which NumPy works in float64, several times slower."""
    return (size * np.hanning(size + 1)[:-1]).astype(np.float32)


def mel_triangles(size: int, bands: int, lowest: float, highest: float) -> NDArray[np.float64]:
    """(bands, bins) on HTK's scale, each peaking at 1. Libraries that have them load torch."""
    edges = np.geomspace(700 + lowest, 700 + highest, bands + 2) - 700
    hertz = np.fft.rfftfreq(size, 1 / SPEECH_RATE)
    return np.array([np.interp(hertz, edges[at : at + 3], [0, 1, 0]) for at in range(bands)])
