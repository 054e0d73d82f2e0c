"""Speech as another room and microphone would have recorded it, for training against both."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples

# Raise it when a change here moves a sample. A test pins them to this number.
DEFINITION = 1
_KNOTS_HZ = np.geomspace(60, SPEECH_RATE / 2, 9)
_LONGEST_ECHO = SPEECH_RATE // 2

Curve = NDArray[np.float64]


def in_room(samples: Samples, room: Sequence[int]) -> Samples:
    """`room` is a seed. One room has one echo, microphone, and kind and level of noise."""
    # Here, since `predict` imports this module and should not wait for scipy.
    from scipy import fft

    size = fft.next_fast_len(len(samples) + _LONGEST_ECHO, real=True)
    hertz = fft.rfftfreq(size, 1 / SPEECH_RATE).clip(1)
    echo, colour, band, noise = (default_rng([*room, part]) for part in range(4))
    response = _colouring(colour, hertz, colour.uniform(0, 6)).astype(np.complex64)
    if echo.random() < 0.35:
        response *= fft.rfft(_echo(echo), size)
    line = _band_pass(band, hertz) if band.random() < 0.3 else np.ones(len(hertz))
    heard = fft.irfft(fft.rfft(samples, size) * response * line, size)[: len(samples)]
    if noise.random() < 0.75:
        snr_db = noise.uniform(5, 30)
        shape = _colouring(noise, hertz, 8) * hertz ** noise.uniform(-1.2, 0.2) * line
        # The room sets the noise's character, but no two recordings hear the same stretch of it.
        moment = default_rng([*room, len(samples)])
        added = fft.irfft(fft.rfft(_noise(noise, moment, size)) * shape, size)[: len(samples)]
        heard += added * (heard.std() / max(added.std(), 1e-12) * 10 ** (-snr_db / 20))
    # Well below full scale, or the copy would be taken for clipped.
    return (heard * (0.5 / max(np.abs(heard).max(), 1e-12))).astype(np.float32)


def _colouring(random: Generator, hertz: Curve, spread_db: float) -> Curve:
    gains_db = random.normal(0, spread_db, len(_KNOTS_HZ))
    return 10 ** (np.interp(np.log(hertz), np.log(_KNOTS_HZ), gains_db) / 20)


def _band_pass(random: Generator, hertz: Curve) -> Curve:
    lowest, highest = random.uniform(80, 400), 2800 * 2.5 ** random.random() ** 2
    below, above = random.integers(2, 9), random.integers(4, 30)
    return ((1 + (lowest / hertz) ** (2 * below)) * (1 + (hertz / highest) ** (2 * above))) ** -0.5


def _echo(random: Generator) -> Curve:
    decay_s, direct_db = random.uniform(0.15, 0.8), random.uniform(0, 15)
    seconds = np.arange(_LONGEST_ECHO) / SPEECH_RATE
    tail = random.standard_normal(_LONGEST_ECHO) * 10 ** (-3 * seconds / decay_s)
    tail *= 10 ** (-direct_db / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail


def _noise(room: Generator, moment: Generator, size: int) -> Curve:
    """Steady as a fan, swelling as traffic, in knocks, or pitched as a motor."""
    hiss = moment.standard_normal(size)
    times = np.arange(size) / SPEECH_RATE

    def wander(a_second: float) -> Curve:
        knots = np.arange(0, times[-1] + 1 / a_second, 1 / a_second)
        return np.interp(times, knots, moment.standard_normal(len(knots)))

    match room.integers(5):
        case 0:
            return hiss * 10 ** (wander(room.uniform(0.5, 6)) * 5 / 20)
        case 1:
            knocks = moment.random(size) < room.uniform(1.5, 20) / SPEECH_RATE
            since = np.arange(size) - np.maximum.accumulate(np.arange(size) * knocks)
            return hiss * (np.exp(-since / SPEECH_RATE / room.uniform(0.002, 0.04)) + 0.05)
        case 2:
            pitch = 50 * 8 ** room.random() * 2 ** (wander(2) * room.uniform(0, 0.2))
            pulses = np.diff(np.floor(np.cumsum(pitch) / SPEECH_RATE), prepend=0)
            return pulses / max(pulses.std(), 1e-12) + hiss * room.uniform(0.2, 1)
        case _:
            return hiss
