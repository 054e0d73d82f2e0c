"""Audio reduced to what a screen can show, at a cost that does not grow with its length."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import Samples

FINEST_BUCKET = 64
PYRAMID_STEP = 4
FRAME_S = 0.02
HIGHEST_HZ = 8000
FLOOR_DB = -120.0


class Line(NamedTuple):
    """A waveform as one line, which zigzags between lows and highs where samples are dense."""

    times: NDArray[np.float64]
    values: Samples


class _Level(NamedTuple):
    bucket: int
    lows: Samples
    highs: Samples

    def merged(self, count: int) -> "_Level":
        edges = np.arange(0, len(self.lows), count)
        lows, highs = np.minimum.reduceat(self.lows, edges), np.maximum.reduceat(self.highs, edges)
        return _Level(self.bucket * count, lows, highs)


class WaveformPyramid:
    """Lows and highs at ever coarser steps, so that a one-sample click shows at every zoom."""

    def __init__(self, samples: Samples, rate: int) -> None:
        self._rate = rate
        self._levels = [_Level(1, samples, samples)]
        self._levels.append(self._levels[0].merged(FINEST_BUCKET))
        while len(self._levels[-1].lows) > 1:
            self._levels.append(self._levels[-1].merged(PYRAMID_STEP))
        self.peak = float(max(-self._levels[-1].lows[0], self._levels[-1].highs[0]))

    def line(self, start: float, end: float, columns: int) -> Line:
        """The waveform from `start` to `end` seconds, in one to two strokes for each column."""
        per_column = max(1, int((end - start) * self._rate / columns))
        level = next(level for level in reversed(self._levels) if level.bucket <= per_column)
        count = per_column // level.bucket
        # Buckets lie on a fixed grid, or the outline would shimmer while it is panned.
        first = max(0, int(start * self._rate / level.bucket)) // count * count
        shown = slice(first, max(first, math.ceil(end * self._rate / level.bucket) + 1))
        bucket, lows, highs = _Level(level.bucket, level.lows[shown], level.highs[shown]).merged(
            count
        )
        times = (first * level.bucket + np.arange(len(lows)) * bucket) / self._rate
        return Line(times, lows) if bucket == 1 else _zigzag(times, lows, highs)


class RecentWaveform:
    """The last `seconds` of a stream, one stroke for each block."""

    def __init__(self, rate: int, seconds: float) -> None:
        self._rate = rate
        self._kept_s = seconds
        self._frames = 0
        self._strokes: deque[tuple[float, float, float]] = deque()

    @property
    def seconds(self) -> float:
        """How much has been added in all."""
        return self._frames / self._rate

    @property
    def peak(self) -> float:
        return max((max(-low, high) for _, low, high in self._strokes), default=0.0)

    def add(self, block: Samples) -> None:
        self._strokes.append((self.seconds, float(block.min()), float(block.max())))
        self._frames += len(block)
        while self._strokes and self._strokes[0][0] < self.seconds - self._kept_s:
            self._strokes.popleft()

    def line(self) -> Line:
        return _zigzag(*np.array(self._strokes).reshape(-1, 3).T)


def _zigzag(times: NDArray[np.float64], lows: Samples, highs: Samples) -> Line:
    return Line(np.repeat(times, 2), np.column_stack([lows, highs]).ravel().astype(np.float32))


@dataclass(frozen=True)
class Spectrogram:
    decibels: Samples
    """A row for each column of the picture, from 0 Hz up. A full-scale tone is 0 dB."""
    start: float
    end: float
    highest_hz: float


def spectrogram(samples: Samples, rate: int, start: float, end: float, columns: int) -> Spectrogram:
    """One short frame for each column: zoomed far out, it samples the range and omits the rest."""
    window = np.hanning(max(4, round(FRAME_S * rate))).astype(np.float32)
    centres = (start + (np.arange(columns) + 0.5) * (end - start) / columns) * rate
    places = centres.astype(np.int64)[:, None] + np.arange(len(window)) - len(window) // 2
    frames = samples.take(places, mode="clip") * ((places >= 0) & (places < len(samples)))
    size = 2 * len(window)
    bins = min(size // 2, round(HIGHEST_HZ * size / rate))
    magnitudes = np.abs(np.fft.rfft(frames * window, size)[:, :bins]) * (2 / window.sum())
    decibels = 20 * np.log10(np.maximum(magnitudes, 10 ** (FLOOR_DB / 20)))
    return Spectrogram(decibels.astype(np.float32), start, end, bins * rate / size)
