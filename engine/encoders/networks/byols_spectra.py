"""The log-mel spectrogram that BYOL-S hears."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.audio.samples import Samples
from engine.audio.spectra import mel_triangles

BANDS, HOP = 64, 160
_FLOOR = float(np.finfo(np.float32).eps)
_FFT, _WINDOW = 1024, 400
_TRIANGLES = mel_triangles(_FFT, BANDS, 60, 7800)


def log_mel(samples: Samples) -> NDArray[np.float32]:
    """(bands, time), with a frame centred on every hop."""
    padded = np.pad(samples.astype(np.float64), _WINDOW // 2, mode="reflect")
    frames = sliding_window_view(padded, _WINDOW)[::HOP] * np.hanning(_WINDOW + 1)[:-1]
    power = np.abs(np.fft.rfft(frames, _FFT)) ** 2
    return np.log(_TRIANGLES @ power.T + _FLOOR).astype(np.float32)
