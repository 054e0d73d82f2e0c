"""Writing a recording to disk while it is being made."""

import itertools
import os
import wave
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.audio.samples import Samples
from engine.errors import VoxlensError

SAMPLE_BYTES = 3
FULL_SCALE = 2 ** (8 * SAMPLE_BYTES - 1)
MOST_FRAMES = (2**32 - 64) // SAMPLE_BYTES
"""A WAV header counts bytes in 32 bits."""


class Take:
    """A new mono 24-bit WAV file in `folder` that is complete after every `write`.

    The standard library's writer corrects the header each time, which libsndfile's does only on
    closing, so any program can read a take whose recorder was killed.
    """

    def __init__(self, folder: Path, rate: int, name: str | None = None) -> None:
        self.rate = rate
        self.frames = 0
        try:
            self.path, self._file = _create(
                folder, name or f"take {datetime.now():%Y-%m-%d %H.%M.%S}"
            )
        except OSError as error:
            raise VoxlensError(
                f"Cannot save takes in {folder}: {error.strerror}. Choose another folder."
            ) from error
        self._wave = wave.Wave_write(self._file)
        self._wave.setnchannels(1)
        self._wave.setsampwidth(SAMPLE_BYTES)
        self._wave.setframerate(rate)

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    def write(self, samples: Samples) -> None:
        if self.frames + len(samples) > MOST_FRAMES:
            raise VoxlensError(
                f"{self.path.name} is as long as a WAV file can be. Start a new take."
            )
        steps = np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype("<i4")
        try:
            self._wave.writeframes(steps.view(np.uint8).reshape(-1, 4)[:, :SAMPLE_BYTES].tobytes())
            self._file.flush()
        except OSError as error:
            raise self._failed(error) from error
        self.frames += len(samples)

    def close(self) -> None:
        try:
            self._wave.close()
            os.fsync(self._file.fileno())
        except OSError as error:
            raise self._failed(error) from error
        finally:
            # After a failed write, closing tries the same write again.
            with suppress(OSError):
                self._file.close()

    def _failed(self, error: OSError) -> VoxlensError:
        return VoxlensError(
            f"Cannot write to {self.path}: {error.strerror}. "
            "Free some space or choose another folder, then start a new take."
        )


def _create(folder: Path, name: str) -> tuple[Path, BinaryIO]:
    folder.mkdir(parents=True, exist_ok=True)
    path, numbers = folder / f"{name}.wav", itertools.count(2)
    while True:
        try:
            return path, path.open("xb")
        except FileExistsError:
            path = folder / f"{name} ({next(numbers)}).wav"
