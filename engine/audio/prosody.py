"""Pitch and intensity every 10 ms.

Pitch follows Boersma's autocorrelation method (1993), with Praat's standard settings for it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.audio.level import SILENCE_DB
from engine.audio.resampling import resample
from engine.audio.samples import SPEECH_RATE, Samples

LOWEST_HZ, HIGHEST_HZ = 75, 600
STEP_S = 0.01
HOP = round(STEP_S * SPEECH_RATE)
FRAME = 3 * SPEECH_RATE // LOWEST_HZ
_PERIOD = SPEECH_RATE // LOWEST_HZ
_FFT_SIZE = 1024
_FRAMES_AT_ONCE = 256
_CANDIDATES = 8
_SILENCE, _VOICING = 0.03, 0.45
_OCTAVE_COST, _JUMP_COST, _SWITCH_COST = 0.01, 0.35, 0.14
_WINDOW = np.hanning(FRAME + 2)[1:-1].astype(np.float32)
_OF_FRAME = np.dtype(
    [(name, np.float64, _CANDIDATES + 1) for name in ("hertz", "strength")]
    + [("peak", np.float32), ("intensity_db", np.float64)],
    align=True,
)

Values = NDArray[np.float64]
Candidates = NDArray[np.void]
"""What each frame tells by itself. Its first candidate for the pitch is no voice."""


@dataclass(frozen=True)
class Prosody:
    times: Values
    pitch_hz: Values
    """NaN where there is no voice."""
    intensity_db: Values
    """Below full scale."""


def measure_prosody(samples: Samples, rate: int, start: float = 0, peak: float = 0) -> Prosody:
    """Of samples from `start` seconds on. Silence is judged against the recording's `peak`."""
    speech = resample(samples, rate, SPEECH_RATE)
    peak = max(peak, float(np.abs(speech).max(initial=1e-9)))
    return prosody_of(candidates_in(np.pad(speech, FRAME // 2)), peak, start)


def candidates_in(samples: Samples) -> Candidates:
    """For each whole FRAME, a HOP apart. There must be one."""
    frames = sliding_window_view(samples, FRAME)[::HOP]
    firsts = range(0, len(frames), _FRAMES_AT_ONCE)
    return np.concatenate([_analyse(frames[first : first + _FRAMES_AT_ONCE]) for first in firsts])


def prosody_of(candidates: Candidates, peak: float, start: float = 0) -> Prosody:
    strengths, loudness = candidates["strength"].copy(), candidates["peak"] / peak
    strengths[:, 0] = _VOICING + np.maximum(0, 2 - loudness * (1 + _VOICING) / _SILENCE)
    return Prosody(
        start + np.arange(len(candidates)) * STEP_S,
        _best_path(candidates["hertz"], strengths),
        candidates["intensity_db"].copy(),
    )


def _analyse(frames: Samples) -> Candidates:
    windowed = frames - frames.mean(axis=1, keepdims=True)
    windowed *= _WINDOW
    lagged = _autocorrelation(windowed) / _of_window()
    power, found = lagged[:, 0], np.empty(len(frames), dtype=_OF_FRAME)
    found["hertz"], found["strength"] = _peaks(lagged / np.maximum(power, 1e-20)[:, None])
    found["peak"] = np.abs(windowed[:, (FRAME - _PERIOD) // 2 : (FRAME + _PERIOD) // 2]).max(axis=1)
    found["intensity_db"] = np.maximum(10 * np.log10(np.maximum(power, 1e-30)), SILENCE_DB)
    return found


def _autocorrelation(frames: Samples) -> Samples:
    # NumPy is slow unless it scales the transform, and unless the padding is done for it.
    padded = np.zeros((len(frames), _FFT_SIZE), dtype=np.float32)
    padded[:, :FRAME] = frames
    spectra = np.fft.rfft(padded, norm="forward")
    spectra *= spectra.conj()
    return np.fft.irfft(spectra)[:, : _PERIOD + 2].astype(np.float32, copy=False)


@cache
def _of_window() -> Samples:
    return _autocorrelation(_WINDOW[np.newaxis])


def _peaks(similarity: Samples) -> tuple[Values, Values]:
    """The strongest of each frame, from the second column on."""
    shortest = SPEECH_RATE // HIGHEST_HZ + 1
    around = [similarity[:, shortest + step : _PERIOD + 1 + step] for step in (-1, 0, 1)]
    before, at, after = around
    is_peak = (at > before) & (at >= after) & (at > _VOICING / 2)
    frames, lags = np.divmod(np.flatnonzero(is_peak), at.shape[1])
    before, at, after = (each[frames, lags] for each in around)
    slope = (after - before) / 2
    offset = slope / np.maximum(2 * at - before - after, 1e-9)
    height = at + slope * offset / 2
    height = np.where(height > 1, 1 / np.maximum(height, 1), height)
    found = SPEECH_RATE / (shortest + lags + offset)
    strength = height - _OCTAVE_COST * np.log2(HIGHEST_HZ / found)
    order = np.lexsort((-strength, frames))
    ranks = np.arange(1, len(frames) + 1) - np.searchsorted(frames, frames)
    kept, ranks = order[ranks <= _CANDIDATES], ranks[ranks <= _CANDIDATES]
    hertz = np.full((len(similarity), _CANDIDATES + 1), float(LOWEST_HZ))
    strengths = np.full_like(hertz, -np.inf)
    hertz[:, 0] = np.nan
    hertz[frames[kept], ranks], strengths[frames[kept], ranks] = found[kept], strength[kept]
    return hertz, strengths


def _best_path(hertz: Values, strengths: Values) -> Values:
    """Viterbi's path through the candidates, which resists octave jumps and flickers of voicing."""
    octaves = np.log2(hertz)
    gains = octaves[1:, :, None] - octaves[:-1, None, :]
    np.abs(gains, out=gains)
    gains *= -_JUMP_COST
    gains[:, 0, :] = gains[:, :, 0] = -_SWITCH_COST
    gains[:, 0, 0] = 0
    gains += strengths[1:, :, None]
    totals, firsts = strengths[0], np.arange(0, gains[:1].size, hertz.shape[1])
    for step in gains:
        step += totals
        totals = np.maximum.reduceat(step.ravel(), firsts)
    path = [int(totals.argmax())]
    for origins in reversed(gains.argmax(axis=2).tolist()):
        path.append(origins[path[-1]])
    return hertz[np.arange(len(hertz)), path[::-1]]
