"""Pitch and intensity every 10 ms.

Pitch follows Boersma's autocorrelation method (1993), with Praat's standard settings for it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.audio.level import SILENCE_DB
from engine.audio.resampling import resample
from engine.audio.samples import SPEECH_RATE, Samples

LOWEST_HZ, HIGHEST_HZ = 75, 600
STEP_S = 0.01
_FRAME = 3 * SPEECH_RATE // LOWEST_HZ
_PERIOD = SPEECH_RATE // LOWEST_HZ
_FFT_SIZE = 1024
_FRAMES_AT_ONCE = 256
_CANDIDATES = 8
_SILENCE, _VOICING = 0.03, 0.45
_OCTAVE_COST, _JUMP_COST, _SWITCH_COST = 0.01, 0.35, 0.14
_WINDOW = np.hanning(_FRAME + 2)[1:-1].astype(np.float32)

Values = NDArray[np.float64]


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
    hop = round(STEP_S * SPEECH_RATE)
    frames = sliding_window_view(np.pad(speech, _FRAME // 2), _FRAME)[::hop]
    blocks = [
        _analyse(frames[first : first + _FRAMES_AT_ONCE], peak)
        for first in range(0, len(frames), _FRAMES_AT_ONCE)
    ]
    hertz, strengths, intensity = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return Prosody(start + np.arange(len(frames)) * STEP_S, _best_path(hertz, strengths), intensity)


def _analyse(frames: Samples, peak: float) -> tuple[Values, Values, Values]:
    """Each frame's candidates and their strengths, the first being no voice, and its intensity."""
    centred = frames - frames.mean(axis=1, keepdims=True)
    windowed = centred * _WINDOW
    lagged, of_window = _autocorrelation(windowed), _autocorrelation(_WINDOW)
    power = lagged[:, 0] / of_window[0]
    hertz, strengths = _peaks(lagged / of_window / np.maximum(power, 1e-20)[:, None])
    middle = windowed[:, (_FRAME - _PERIOD) // 2 : (_FRAME + _PERIOD) // 2]
    loudness = np.abs(middle).max(axis=1) / peak
    unvoiced = _VOICING + np.maximum(0, 2 - loudness * (1 + _VOICING) / _SILENCE)
    return (
        np.column_stack([np.full(len(frames), np.nan), hertz]),
        np.column_stack([unvoiced, strengths]),
        np.maximum(10 * np.log10(np.maximum(power, 1e-30)), SILENCE_DB).astype(np.float64),
    )


def _autocorrelation(frames: Samples) -> Values:
    spectra = np.fft.rfft(frames, _FFT_SIZE)
    return np.fft.irfft(spectra.real**2 + spectra.imag**2)[..., : _PERIOD + 2]


def _peaks(similarity: Values) -> tuple[Values, Values]:
    shortest = SPEECH_RATE // HIGHEST_HZ + 1
    before, at, after = (similarity[:, shortest + step : _PERIOD + 1 + step] for step in (-1, 0, 1))
    is_peak = (at > before) & (at >= after) & (at > _VOICING / 2)
    slope = (after - before) / 2
    offset = np.where(is_peak, slope / np.maximum(2 * at - before - after, 1e-9), 0)
    height = at + slope * offset / 2
    height = np.where(height > 1, 1 / np.maximum(height, 1), height)
    hertz = SPEECH_RATE / (np.arange(shortest, _PERIOD + 1) + offset)
    strengths = np.where(is_peak, height - _OCTAVE_COST * np.log2(HIGHEST_HZ / hertz), -np.inf)
    best = np.argpartition(-strengths, _CANDIDATES, axis=1)[:, :_CANDIDATES]
    return np.take_along_axis(hertz, best, 1), np.take_along_axis(strengths, best, 1)


def _best_path(hertz: Values, strengths: Values) -> Values:
    """Viterbi's path through the candidates, which resists octave jumps and flickers of voicing."""
    octaves = np.log2(hertz)
    gains = octaves[1:, :, None] - octaves[:-1, None, :]
    np.abs(gains, out=gains)
    gains *= -_JUMP_COST
    gains[:, 0, :] = gains[:, :, 0] = -_SWITCH_COST
    gains[:, 0, 0] = 0
    gains += strengths[1:, :, None]
    totals = strengths[0]
    for step in gains:
        step += totals
        totals = step.max(axis=1)
    path = [int(totals.argmax())]
    for origins in reversed(gains.argmax(axis=2).tolist()):
        path.append(origins[path[-1]])
    return hertz[np.arange(len(hertz)), path[::-1]]
