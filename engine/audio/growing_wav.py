"""A mono 24-bit WAV file whose header is right after every change.

libsndfile corrects a header only on closing, and the standard library's writer can only append.
"""

import os
import struct
import sys
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from engine.audio.samples import Samples

SAMPLE_BYTES = 3
FULL_SCALE = 2 ** (8 * SAMPLE_BYTES - 1)
_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")
_FORMAT_FIELDS = slice(8, _HEADER.size - 4)


class GrowingWav:
    """`file` is unbuffered, and open for reading and writing."""

    def __init__(self, file: BinaryIO, rate: int) -> None:
        self._file, self._rate = file, rate
        self.frames = 0

    def append(self, samples: Samples) -> None:
        steps = np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype("<i4")
        self._extend(steps.view(np.uint8).reshape(-1, 4)[:, :SAMPLE_BYTES].tobytes())
        self._count(self.frames + len(samples))

    def insert_silence(self, frame: int, frames: int) -> None:
        silence = bytes(frames * SAMPLE_BYTES)
        # The room is claimed first, so that a full disk cannot cost the sound that has to move.
        self._extend(silence)
        self._file.seek(_place(frame))
        later = self._file.read((self.frames - frame) * SAMPLE_BYTES)
        self._write(_place(frame), silence + later)
        self._count(self.frames + frames)

    def cut(self, frames: int) -> None:
        self._count(frames)
        self._end_at(frames)

    def repair(self) -> None:
        """Make the header count all that reached the disk. Any other kind of file is left alone."""
        self._file.seek(0)
        found = self._file.read(_HEADER.size)
        if not found or found[_FORMAT_FIELDS] == self._header(0)[_FORMAT_FIELDS]:
            size = max(0, self._file.seek(0, os.SEEK_END) - _HEADER.size)
            counted = int.from_bytes(found[-4:], "little")
            # An editor may have added chunks of its own, which would be named here.
            self._file.seek(_HEADER.size + counted + counted % 2)
            if self._file.read(4) not in (b"LIST", b"id3 ", b"cue ", b"bext", b"iXML"):
                self.cut(size // SAMPLE_BYTES)

    def _extend(self, content: bytes) -> None:
        try:
            end = self.frames + len(content) // SAMPLE_BYTES
            self._write(_place(self.frames), content + _padding(end))
        except OSError:
            with suppress(OSError):
                self._end_at(self.frames)
            raise

    def _end_at(self, frames: int) -> None:
        self._file.truncate(_place(frames))
        self._write(_place(frames), _padding(frames))

    def _count(self, frames: int) -> None:
        self._write(0, self._header(frames))
        self.frames = frames

    def _header(self, frames: int) -> bytes:
        size, rate = frames * SAMPLE_BYTES, self._rate
        form = (16, 1, 1, rate, rate * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES)
        whole = _place(frames) + len(_padding(frames)) - 8
        return _HEADER.pack(b"RIFF", whole, b"WAVE", b"fmt ", *form, b"data", size)

    def _write(self, place: int, content: bytes) -> None:
        self._file.seek(place)
        rest = memoryview(content)
        while rest:
            rest = rest[self._file.write(rest) :]


def claim(file: BinaryIO) -> bool:
    """Mark a file as in use until it is closed or its program dies. False if it already is."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Windows bars others from what is locked, so this is a byte that no WAV file reaches.
            file.seek(2**32 + _HEADER.size)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # Some network drives have no locks, which must not prevent a take.
        pass
    return True


def _place(frame: int) -> int:
    return _HEADER.size + frame * SAMPLE_BYTES


def _padding(frames: int) -> bytes:
    """RIFF has a zero follow a chunk of odd size."""
    return bytes(frames * SAMPLE_BYTES % 2)
