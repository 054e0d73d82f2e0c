"""Audio reduced to what a screen can show, at a cost that does not grow with its length."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from engine.audio.ranges import Sliceable
from engine.audio.samples import Samples

FINE_BUCKET, COARSE_BUCKET = 256, 4096
WIDE_BAND_S, NARROW_BAND_S = 0.006, 0.025
HIGHEST_HZ = 8000
FLOOR_DB = -120.0
SHOWN_DB = 65
_COLUMNS_AT_ONCE = 256


class Line(NamedTuple):
    """A waveform as one line, which zigzags between lows and highs where samples are dense."""

    times: NDArray[np.float64]
    values: Samples


@dataclass(frozen=True)
class Excerpt:
    """Part of a recording, which begins at its frame `first`."""

    samples: Samples
    rate: int
    first: int

    @property
    def start(self) -> float:
        return self.first / self.rate

    def covers(self, start: float, end: float) -> bool:
        frames = round(start * self.rate), round(end * self.rate)
        return self.first <= frames[0] and frames[1] <= self.first + len(self.samples)


def read_excerpt(audio: Sliceable, rate: int, start: float, end: float) -> Excerpt:
    """Widened to whole buckets, so that it can be put into an outline."""
    first = max(0, int(start * rate)) // COARSE_BUCKET * COARSE_BUCKET
    last = math.ceil(end * rate / COARSE_BUCKET) * COARSE_BUCKET
    return Excerpt(audio[first:last], rate, first)


class _Level(NamedTuple):
    bucket: int
    lows: Samples
    highs: Samples

    def merged(self, count: int) -> "_Level":
        edges = np.arange(0, len(self.lows), count)
        lows, highs = np.minimum.reduceat(self.lows, edges), np.maximum.reduceat(self.highs, edges)
        return _Level(self.bucket * count, lows, highs)


class Outline:
    """A whole recording's lows and highs, so that a one-sample click shows at every zoom.

    It is filled in as the recording is read, in any order, and is flat until then.
    """

    def __init__(self, frames: int, rate: int) -> None:
        self._rate = rate
        self._fine, self._coarse = (
            _Level(bucket, *np.zeros((2, -(-frames // bucket)), dtype=np.float32))
            for bucket in (FINE_BUCKET, COARSE_BUCKET)
        )

    @property
    def peak(self) -> float:
        return float(max(-self._coarse.lows.min(), self._coarse.highs.max()))

    def put(self, first: int, samples: Samples) -> None:
        """Of whole coarse buckets, or up to the recording's end."""
        self._put(first, _Level(1, samples, samples).merged(FINE_BUCKET))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"extremes": np.array([self._fine.lows, self._fine.highs], dtype=np.float16)}

    def restore(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._put(0, _Level(FINE_BUCKET, *arrays["extremes"].astype(np.float32)))

    def line(self, start: float, end: float, columns: int, close: Excerpt | None = None) -> Line:
        """From `start` to `end` seconds, in one to two strokes for each column.

        Where a column is narrower than a bucket, the samples of `close` are drawn if it has them.
        """
        per_column = max(1, int((end - start) * self._rate / columns))
        level, origin = self._coarse if per_column >= COARSE_BUCKET else self._fine, 0
        if per_column < FINE_BUCKET and close and close.covers(start, end):
            level, origin = _Level(1, close.samples, close.samples), close.first
        count = max(1, per_column // level.bucket)
        # Buckets lie on a fixed grid, or the outline would shimmer while it is panned.
        first = max(origin, int(start * self._rate / level.bucket) // count * count)
        last = max(first, math.ceil(end * self._rate / level.bucket) + 1)
        shown = slice(first - origin, last - origin)
        bucket, lows, highs = _Level(level.bucket, level.lows[shown], level.highs[shown]).merged(
            count
        )
        times = (first * level.bucket + np.arange(len(lows)) * bucket) / self._rate
        return Line(times, lows) if bucket == 1 else _zigzag(times, lows, highs)

    def _put(self, first: int, fine: _Level) -> None:
        coarse = fine.merged(COARSE_BUCKET // FINE_BUCKET)
        for whole, part in ((self._fine, fine), (self._coarse, coarse)):
            place = slice(first // whole.bucket, first // whole.bucket + len(part.lows))
            whole.lows[place], whole.highs[place] = part.lows, part.highs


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

    def shades(self) -> NDArray[np.uint8]:
        """An image, with high frequencies on top and lifted 6 dB an octave, as phoneticians do."""
        hertz = np.linspace(0, self.highest_hz, self.decibels.shape[1], dtype=np.float32)
        lifted = self.decibels + 20 * np.log10(np.maximum(hertz, 300) / 1000)
        top = max(float(lifted.max()) - 5, -50.0)
        shades = np.clip((lifted - top) / SHOWN_DB + 1, 0, 1) * 255
        return np.ascontiguousarray(shades.T[::-1], dtype=np.uint8)


def spectrogram(excerpt: Excerpt, start: float, end: float, columns: int) -> Spectrogram:
    """One frame for each column. Zoomed in, frames are short and show formants and pulses."""
    samples, rate, step = excerpt.samples, excerpt.rate, (end - start) / columns
    frame_s = min(max(2 * step, WIDE_BAND_S), NARROW_BAND_S)
    window = np.hanning(round(frame_s * rate)).astype(np.float32)
    centres = (start + (np.arange(columns) + 0.5) * step) * rate - excerpt.first
    if len(samples) < len(window):
        samples = np.pad(samples, (0, len(window)))
    frames = sliding_window_view(samples, len(window))
    places = (centres.astype(np.int64) - len(window) // 2).clip(0, len(frames) - 1)
    size = 2 * round(0.016 * rate)
    bins = min(size // 2, round(HIGHEST_HZ * size / rate))
    magnitudes = np.concatenate(
        [
            np.abs(np.fft.rfft(frames[part] * window, size)[:, :bins]) * (2 / window.sum())
            for part in np.array_split(places, 1 + columns // _COLUMNS_AT_ONCE)
        ]
    )
    decibels = 20 * np.log10(np.maximum(magnitudes, 10 ** (FLOOR_DB / 20)))
    return Spectrogram(decibels.astype(np.float32), start, end, bins * rate / size)
