"""What stays the same when audio is copied, converted, turned up or padded."""

import numpy as np
from numpy.typing import NDArray

from engine.audio.room import BAND_EDGES_HZ, BIN_HZ

Contour = NDArray[np.uint8]
"""(frames, bands): how far each band stands above its floor, in steps of `_STEP_DB`."""

# Both parts keep to what a telephone line or a thrifty codec passes.
_SIGNATURE_BINS = slice(round(250 / BIN_HZ), round(2400 / BIN_HZ))
_CONTOUR_BANDS = (BAND_EDGES_HZ[:-1] >= 250) & (BAND_EDGES_HZ[1:] <= 3100)
_SMOOTHING_BINS = 11
_RANGE_DB, _STEP_DB = 30.0, 0.125
_ABOVE_NOISE_DB = 6.0


def signature(spectrum: NDArray[np.floating]) -> NDArray[np.float32]:
    """The ripple of the long-term spectrum as a unit vector. The pitch of one take draws it."""
    levels = np.log(spectrum[_SIGNATURE_BINS] + 1e-30)
    trend = np.convolve(levels, np.full(_SMOOTHING_BINS, 1 / _SMOOTHING_BINS), mode="valid")
    ripple = levels[_SMOOTHING_BINS // 2 : -(_SMOOTHING_BINS // 2)] - trend
    return (ripple / max(float(np.linalg.norm(ripple)), 1e-9)).astype(np.float32)


def contour(levels: NDArray[np.float32], floor: NDArray[np.float32]) -> Contour:
    """Only the loud parts, since codecs rewrite the quiet ones and padding adds to them."""
    levels, floor = levels[:, _CONTOUR_BANDS], floor[_CONTOUR_BANDS]
    above = levels - np.maximum(levels.max(axis=0) - _RANGE_DB, floor + _ABOVE_NOISE_DB)
    return np.ascontiguousarray((above.clip(0) / _STEP_DB).round(), dtype=np.uint8)


def likeness(first: Contour, second: Contour) -> float:
    """The correlation of two contours' changes at the best delay: near 1 for copies."""
    changes = [_changes(first), _changes(second)]
    size = 1 << (len(changes[0]) + len(changes[1])).bit_length()
    one, other = (np.fft.rfft(each, size, axis=0) for each in changes)
    # At a quarter of a frame's step, since a copy's frames seldom line up with the original's.
    products = 4 * np.fft.irfft((one * other.conj()).sum(axis=1), 4 * size)
    lengths = np.linalg.norm(changes[0]) * np.linalg.norm(changes[1])
    return float(products.max() / lengths) if lengths else 0.0


def _changes(levels: Contour) -> NDArray[np.float32]:
    """Over time and against the other bands: two takes of a sentence share their broad shape."""
    steps = np.diff(levels.astype(np.float32), axis=0)
    return steps - steps.mean(axis=1, keepdims=True) / 2
