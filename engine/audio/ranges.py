"""Any part of a recording of any length, read from its file when it is asked for."""

import threading
from contextlib import ExitStack
from typing import Protocol

import numpy as np
import soundfile
from numpy.typing import NDArray

from engine.audio.channels import mixing_weights
from engine.audio.decoding import RUN_UP_S, UnreadableAudioError, open_audio, seek_before
from engine.audio.samples import Samples
from engine.files import PathLike

_LONGEST_S = 7 * 24 * 3600
_BLOCK_SAMPLES = 1 << 18
_POLARITY_S = 10


class Sliceable(Protocol):
    """Samples, in memory or in a file."""

    def __len__(self) -> int: ...

    def __getitem__(self, frames: slice, /) -> Samples: ...


class AudioRanges:
    """Mono samples by slice, the same wherever reading starts. Safe to share between threads."""

    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._closing = ExitStack()
        self._file: soundfile.SoundFile | None = None
        with open_audio(path) as file:
            self.rate: int = file.samplerate
            self._frames: int = file.frames
            if self._frames > _LONGEST_S * self.rate:
                raise UnreadableAudioError(
                    path, "The file does not say how long it is. Save it again as WAV or FLAC."
                )
            self._weights = _equal_weights(file)
        self._run_up = round(RUN_UP_S * self.rate)

    def __len__(self) -> int:
        return self._frames

    def __getitem__(self, frames: slice, /) -> Samples:
        first, last, _ = frames.indices(self._frames)
        with self._lock, ExitStack() as on_failure:
            # Closing is what puts a decoder's error into plain words.
            on_failure.push(self._closing)
            file, self._file = self._file or self._open(), None
            # Reads that follow on or overlap, as in playing, need no seek.
            if not -len(self._recent) <= first - self._position <= self._run_up:
                file = self._seek(file, first)
            samples = self._read(file, first, max(first, last))
            self._file = file
            on_failure.pop_all()
            return samples

    def close(self) -> None:
        """Let go of the file, until the next read."""
        with self._lock:
            self._closing.close()
            self._file = None

    def _open(self) -> soundfile.SoundFile:
        file = self._closing.enter_context(open_audio(self._path))
        self._position, self._recent = 0, np.zeros(0, dtype=np.float32)
        return file

    def _seek(self, file: soundfile.SoundFile, first: int) -> soundfile.SoundFile:
        if file.subtype == "VORBIS":
            self._closing.close()
            file = self._open()
        self._position, self._recent = seek_before(file, first), self._recent[:0]
        return file

    def _read(self, file: soundfile.SoundFile, first: int, last: int) -> Samples:
        begins = self._position - len(self._recent)
        samples = np.empty(max(last, self._position) - begins, dtype=np.float32)
        samples[: len(self._recent)] = self._recent
        for place in range(len(self._recent), len(samples), _BLOCK_SAMPLES):
            block = samples[place : place + _BLOCK_SAMPLES]
            block[:] = self._decode(file, len(block))
        self._position = begins + len(samples)
        self._recent = samples[-self._run_up :].copy()
        return samples[first - begins : last - begins]

    def _decode(self, file: soundfile.SoundFile, count: int) -> Samples:
        """Silence stands for what a cut-short file lacks, and for samples that are not numbers."""
        block = file.read(count, dtype="float32", always_2d=True)
        mono = block[:, 0] if file.channels == 1 else block @ self._weights
        if not np.isfinite(mono).all():
            mono = np.nan_to_num(mono, posinf=0, neginf=0)
        return mono if len(mono) == count else np.pad(mono, (0, count - len(mono)))


def padded(samples: Sliceable, first: int, last: int, within: range) -> Samples:
    """The frames from `first` to `last`, with silence for those outside `within`."""
    result = np.zeros(last - first, dtype=np.float32)
    start, end = max(first, within.start), min(last, within.stop)
    if start < end:
        result[start - first : end - first] = samples[start:end]
    return result


def _equal_weights(file: soundfile.SoundFile) -> NDArray[np.float32]:
    """A channel that is quiet at the start may hold the second speaker, so none is left out."""
    if file.channels == 1:
        return np.ones(1, dtype=np.float32)
    opening = file.read(_POLARITY_S * file.samplerate, dtype="float32", always_2d=True)
    weights = mixing_weights([np.nan_to_num(opening)], file.channels)
    return (np.where(weights < 0, -1, 1) / file.channels).astype(np.float32)
