"""How regular a voice is from one cycle to the next, by Praat's definitions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.audio.prosody import LOWEST_HZ, STEP_S, Prosody
from engine.audio.samples import SPEECH_RATE, Samples

Values = NDArray[np.float64]

_LONGEST_PERIOD = SPEECH_RATE // LOWEST_HZ
_MARGIN = 3 * _LONGEST_PERIOD
_ONES = np.ones(_MARGIN)
_LEAST_LIKENESS = 0.3
# Larger steps between neighbours are faults in finding the cycles, not roughness.
_MOST_PERIOD_STEP, _MOST_AMPLITUDE_STEP = 1.3, 1.6


def jitter_and_shimmer(samples: Samples, prosody: Prosody) -> tuple[float, float]:
    """The mean change of period and of amplitude between cycles, over their means; or NaN."""
    padded = np.pad(samples.astype(np.float64), _MARGIN)
    periods, amplitudes = [np.full(1, np.nan)], [np.full(1, np.nan)]
    for pulses in _pulses(padded, prosody):
        lengths = np.diff(pulses)
        steady = _ratios(lengths) <= _MOST_PERIOD_STEP
        heights = _amplitudes(padded, pulses)
        periods.append(np.r_[lengths, np.nan])
        amplitudes.append(np.r_[np.where(steady, heights, np.nan), np.nan])
    return (
        _local_change(np.concatenate(periods), _MOST_PERIOD_STEP),
        _local_change(np.concatenate(amplitudes), _MOST_AMPLITUDE_STEP),
    )


def harmonicity_db(samples: Samples, prosody: Prosody) -> float:
    """The mean, over voiced frames, of the periodic part's power over the rest's; or NaN."""
    padded = np.pad(samples.astype(np.float64), _MARGIN)
    voiced = np.isfinite(prosody.pitch_hz)
    frames = np.column_stack([prosody.times, SPEECH_RATE / prosody.pitch_hz])[voiced].tolist()
    matches = (
        _most_alike(padded, _MARGIN + time * SPEECH_RATE - period / 2, period, _LONGEST_PERIOD)
        for time, period in frames
    )
    likeness = np.array([correlation for _, correlation in matches]).clip(1e-3, 1 - 1e-6)
    return float(np.mean(10 * np.log10(likeness / (1 - likeness)))) if voiced.any() else np.nan


def _pulses(padded: Values, prosody: Prosody) -> Iterator[Values]:
    """For each unbroken run of cycles, the same point of each, in samples of `padded`."""
    places, periods = _MARGIN + prosody.times * SPEECH_RATE, SPEECH_RATE / prosody.pitch_hz
    edges = np.flatnonzero(np.diff(np.r_[False, np.isfinite(periods), False]))
    for first, last in edges.reshape(-1, 2):
        track = places[first:last], periods[first:last]
        middle, period = track[0].mean(), np.interp(track[0].mean(), *track)
        start = round(middle - period / 2)
        peak = start + int(np.abs(padded[start : start + round(period)]).argmax())
        before, after = (list(_follow(padded, peak, way, *track)) for way in (-1, 1))
        if len(before) + len(after) >= 2:
            yield np.array([*reversed(before), peak, *after])


def _follow(
    padded: Values, at: float, way: int, places: Values, periods: Values
) -> Iterator[float]:
    """From one pulse to each next one. A cycle unlike the last is passed over."""
    reach = STEP_S * SPEECH_RATE / 2
    while True:
        period = float(np.interp(at, places, periods))
        step, likeness = _most_alike(padded, at, way * period, round(period))
        at += step
        if not places[0] - reach <= at <= places[-1] + reach:
            return
        if likeness > _LEAST_LIKENESS:
            yield at


def _most_alike(padded: Values, at: float, period: float, length: int) -> tuple[float, float]:
    """The shift near `period` at which the wave around `at` best repeats, and the correlation."""
    start = round(at - length / 2)
    least, most = sorted([round(0.8 * period), round(1.25 * period)])
    wave = padded[start : start + length]
    others = padded[start + least - 1 : start + most + 1 + length]
    powers = np.correlate(others * others, _ONES[:length]) * wave.dot(wave)
    likeness = np.correlate(others, wave) / np.sqrt(powers + 1e-30)
    best = int(likeness[1:-1].argmax())
    before, top, after = likeness[best : best + 3].tolist()
    if top < max(before, after):
        return least + best, top
    offset = (after - before) / 2 / max(2 * top - before - after, 1e-12)
    return least + best + offset, top + (after - before) * offset / 4


def _amplitudes(padded: Values, pulses: Values) -> Values:
    """Each inner pulse's root mean square, under a Hann window of a fifth of a period each way."""
    inner, lengths = pulses[1:-1, None], np.diff(pulses)[:, None]
    reach = int(lengths.max() / 5) + 1
    places = inner.astype(int) + np.arange(-reach, reach + 1)
    phase = 5 * (places - inner) / np.where(places < inner, lengths[:-1], lengths[1:])
    window = 1 + np.cos(np.pi * phase.clip(-1, 1))
    heard = padded.take(places, mode="clip") * window
    return np.linalg.norm(heard, axis=1) / np.linalg.norm(window, axis=1)


def _ratios(values: Values) -> Values:
    """The larger of each two neighbours over the smaller."""
    smaller = np.minimum(values[1:], values[:-1])
    return np.maximum(values[1:], values[:-1]) / np.maximum(smaller, 1e-30)


def _local_change(values: Values, most_step: float) -> float:
    steady = _ratios(values) <= most_step
    if not steady.any():
        return np.nan
    counted = np.r_[steady, False] | np.r_[False, steady]
    return float(np.abs(np.diff(values))[steady].mean() / max(values[counted].mean(), 1e-30))
