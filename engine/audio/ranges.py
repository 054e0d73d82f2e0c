"""Any part of a recording of any length, read from its file when it is asked for."""

import threading
from contextlib import ExitStack
from typing import Protocol

import numpy as np

from engine.audio.channels import (
    Weights,
    are_numbers,
    mixed,
    mixing_weights,
    one_channel,
    weights_of,
)
from engine.audio.formats.decoder import NOT_NUMBERS, RUN_UP_S, RefusalError
from engine.audio.samples import Samples
from engine.audio.source import Source, open_source
from engine.files import PathLike

_POLARITY_S = 10


class Sliceable(Protocol):
    """Samples, in memory or in a file."""

    def __len__(self) -> int: ...

    def __getitem__(self, frames: slice, /) -> Samples: ...


class AudioRanges:
    """Mono samples by slice, the same wherever reading starts. Safe to share between threads."""

    def __init__(
        self, path: PathLike, channel: int | None = None, *, to_show: bool = False
    ) -> None:
        """What is only drawn and played has every channel, and silence for what is not a number."""
        self._path, self._to_show = path, to_show
        self._lock = threading.Lock()
        self._closing = ExitStack()
        self._source: Source | None = None
        with open_source(path) as source:
            self.rate, self.channels, self._frames = source.rate, source.channels, source.frames
            if channel is not None or source.channels == 1:
                self._weights = one_channel(source, 1 if channel is None else channel)
            else:
                self._weights = _equal_weights(source) if to_show else weights_of(source)
            self.notice = source.notice
        self._recent, self._position = np.zeros(0, dtype=np.float32), 0

    def __len__(self) -> int:
        return self._frames

    def __getitem__(self, frames: slice, /) -> Samples:
        first, last, _ = frames.indices(self._frames)
        with self._lock, ExitStack() as on_failure:
            # Closing is what puts a decoder's error into plain words.
            on_failure.push(self._closing)
            source = self._source or self._closing.enter_context(open_source(self._path))
            self._source = None
            samples = self._read(source, first, max(first, last))
            self._source, self.notice = source, self.notice or source.notice
            on_failure.pop_all()
            return samples

    def close(self) -> None:
        """Let go of the file, until the next read."""
        with self._lock:
            self._closing.close()
            self._source = None

    def _read(self, source: Source, first: int, last: int) -> Samples:
        if source.frames < self._frames or source.channels != self.channels:
            raise RefusalError("The file was changed while it was open. Open it again.")
        # Reads that overlap, as in playing, need no seek.
        if not -len(self._recent) <= first - self._position <= 0:
            self._recent, self._position = self._recent[:0], first
        begins = self._position - len(self._recent)
        pieces = [mixed(block, self._weights) for block in source.blocks(self._position, last)]
        samples = np.concatenate([self._recent, *pieces])
        if not are_numbers(samples):
            if not self._to_show:
                raise RefusalError(NOT_NUMBERS)
            samples = np.nan_to_num(samples, posinf=0, neginf=0)
        self._position = begins + len(samples)
        self._recent = samples[-round(RUN_UP_S * self.rate) :].copy()
        return samples[first - begins : last - begins]


def padded(samples: Sliceable, first: int, last: int, within: range) -> Samples:
    """The frames from `first` to `last`, with silence for those outside `within`."""
    result = np.zeros(last - first, dtype=np.float32)
    start, end = max(first, within.start), min(last, within.stop)
    if start < end:
        result[start - first : end - first] = samples[start:end]
    return result


def _equal_weights(source: Source) -> Weights:
    """A channel that is quiet at the start may hold the second speaker, so none is left out."""
    opening = source.blocks(0, min(source.frames, _POLARITY_S * source.rate))
    weights = mixing_weights(opening, source.rate)
    return (np.where(np.signbit(weights), -1, 1) / source.channels).astype(np.float32)
