"""The log-mel spectrogram that BYOL-S hears."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples

BANDS, HOP = 64, 160
FLOOR = float(np.finfo(np.float32).eps)
_FFT, _WINDOW = 1024, 400
_LOWEST_HZ, _HIGHEST_HZ = 60, 7800


def log_mel(samples: Samples) -> NDArray[np.float32]:
    """(bands, time), with a frame centred on every hop."""
    padded = np.pad(samples.astype(np.float64), _WINDOW // 2, mode="reflect")
    frames = sliding_window_view(padded, _WINDOW)[::HOP] * np.hanning(_WINDOW + 1)[:-1]
    power = np.abs(np.fft.rfft(frames, _FFT)) ** 2
    return np.log(_triangles() @ power.T + FLOOR).astype(np.float32)


@cache
def _triangles() -> NDArray[np.float64]:
    """Each peaks at 1, and they are evenly spaced on HTK's scale, the logarithm of 700 + Hz."""
    edges = np.geomspace(700 + _LOWEST_HZ, 700 + _HIGHEST_HZ, BANDS + 2) - 700
    hertz = np.fft.rfftfreq(_FFT, 1 / SPEECH_RATE)
    return np.stack([np.interp(hertz, edges[at : at + 3], [0, 1, 0]) for at in range(BANDS)])
