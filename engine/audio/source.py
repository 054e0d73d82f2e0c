"""An open recording, with the decoder that its content calls for."""

import os
import stat
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray

from engine.audio.formats.chunks import Mended, misfit
from engine.audio.formats.decoder import (
    NOT_AUDIO,
    Block,
    Decoder,
    RefusalError,
    cut_off,
    shortened,
    unfinished,
)
from engine.audio.formats.endings import MP4_BOXES, is_cut_off, tag_bytes
from engine.audio.formats.sndfile import LostError, SndfileDecoder
from engine.audio.resampling import resample
from engine.errors import VoxlensError
from engine.file_access import open_deletable
from engine.files import PathLike

if TYPE_CHECKING:
    from engine.audio.formats.timeline import Timeline

BLOCK_SAMPLES = 1 << 21
_OPENING_BYTES = 1024
_FILES_REMEMBERED = 256
_SLACK_S = 0.01
_NO_INDEX = (
    "The file is cut off before its index was written, and cannot be played without it. "
    "Copy it again, or have it rebuilt by a repair tool for MP4 files."
)


class UnreadableAudioError(VoxlensError):
    def __init__(self, path: PathLike, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@dataclass
class Learnt:
    """What took a pass over the file, so that its other stretches need none."""

    timeline: "Timeline | None" = None
    weights: NDArray[np.float32] | None = None
    lock: threading.RLock = field(default_factory=threading.RLock)


@lru_cache(_FILES_REMEMBERED)
def _learnt_of(*identity: object) -> Learnt:
    return Learnt()


class Source:
    """Frames by their place. Its errors are put into plain words by `open_source`."""

    def __init__(self, path: PathLike, file: BinaryIO) -> None:
        self._path, self._file, self._status = path, file, os.fstat(file.fileno())
        self._opening = file.read(_OPENING_BYTES)
        self._misfit = misfit(file, self._opening, self._status.st_size)
        self._mended = self._misfit and self._misfit.mended
        self._decoder: Decoder
        try:
            self._decoder = SndfileDecoder(file, self._opening, self._status.st_size, self._mended)
        except LostError:
            self._decoder = self._ffmpeg()
        self.rate, self.channels = self._decoder.rate, self._decoder.channels
        self.frames = self._decoder.frames

    @property
    def notice(self) -> str:
        """What a user must be told, or nothing. Damage is found only once it has been read."""
        if self._misfit:
            return (cut_off if self._misfit.cut_off else unfinished)(self.frames / self.rate)
        return self._decoder.notice

    @property
    def learnt(self) -> Learnt:
        path, status = os.fspath(self._path), self._status
        return _learnt_of(path, status.st_ino, status.st_size, status.st_mtime_ns, self._opening)

    def read(self, first: int, count: int) -> Block:
        # Opus alone has two rates: libsndfile gives the original's, and FFmpeg a multiple of it.
        times = self._decoder.rate // self.rate
        try:
            block = self._decoder.read(first * times, count * times)
        except LostError:
            self._read_on_past_damage()
            return self.read(first, count)
        if times > 1:
            block = np.column_stack(
                [resample(each, times * self.rate, self.rate) for each in block.T]
            )
        return block

    def blocks(self, first: int, last: int) -> Iterator[Block]:
        step = BLOCK_SAMPLES // self.channels
        for place in range(first, last, step):
            yield self.read(place, min(step, last - place))

    def close(self) -> None:
        self._decoder.close()

    def _read_on_past_damage(self) -> None:
        self._decoder.close()
        self._decoder = second = self._ffmpeg()
        if second.rate % self.rate or second.channels != self.channels:
            raise RefusalError(NOT_AUDIO)
        if (lost := self.frames / self.rate - second.frames / second.rate) > _SLACK_S:
            second.notice = second.notice or shortened(lost)

    def _ffmpeg(self) -> Decoder:
        # Only now, since most files need none of it and it takes a tenth of a second to load.
        from engine.audio.formats.ffmpeg import FfmpegDecoder

        cut, learnt = is_cut_off(self._file, self._opening, self._status.st_size), self.learnt
        tag = tag_bytes(self._opening)
        with learnt.lock:
            try:
                # FFmpeg would take seconds over a large tag.
                untagged = Mended(self._file, b"", tag, self._status.st_size) if tag else None
                file = cast(BinaryIO, self._mended or untagged or self._file)
                decoder = FfmpegDecoder(file, cut, learnt.timeline)
            except RefusalError as refusal:
                if cut and self._opening[4:8] in MP4_BOXES:
                    raise RefusalError(_NO_INDEX) from refusal
                raise
            learnt.timeline = decoder.timeline
        return decoder


@contextmanager
def open_source(path: PathLike) -> Iterator[Source]:
    with open_recording(path) as file, ExitStack() as closing:
        try:
            source = Source(path, file)
            closing.callback(source.close)
            yield source
        except RefusalError as refusal:
            raise UnreadableAudioError(path, str(refusal)) from refusal


@contextmanager
def open_recording(path: PathLike) -> Iterator[FileIO]:
    """A recording's bytes, with the file system's refusals in plain words."""
    try:
        status = Path(os.fspath(path).replace("\0", "\ufffd")).stat()
        # A pipe would wait for ever, and a device never end.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableAudioError(
                path, "It cannot be opened, since it is not an ordinary file. Check its path."
            )
        if not status.st_size:
            raise UnreadableAudioError(path, "The file is empty. Copy or record it again.")
        with FileIO(path, opener=open_deletable) as file:
            yield file
    except FileNotFoundError as error:
        raise UnreadableAudioError(path, "There is no such file. Check its path.") from error
    except OSError as error:
        raise UnreadableAudioError(
            path, f"The file cannot be opened ({error.strerror}). Check its path and permissions."
        ) from error
