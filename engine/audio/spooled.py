"""A recording decoded once for work that goes over it many times, without filling the memory."""

import threading
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np

from engine.audio.decoding import probe_audio, read_audio
from engine.audio.samples import SPEECH_RATE, Audio, Samples
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.parallel import map_on_cores
from engine.progress import Progress

_BYTES = np.dtype(np.float32).itemsize
_MOST_IN_MEMORY = 3600 * SPEECH_RATE * _BYTES
_PIECE_S = 120


class SpooledAudio:
    """Samples at SPEECH_RATE, by slice. Past an hour they move to a nameless file in `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._length = scratch, 0
        self._file = SpooledTemporaryFile(_MOST_IN_MEMORY, dir=str(scratch))  # noqa: SIM115
        self._lock = threading.Lock()

    def decode(self, path: PathLike, channel: int | None, progress: Progress) -> str:
        """It gives the file's notice."""
        pieces = max(1, round(probe_audio(path)[0] / _PIECE_S))

        def read(piece: int) -> Audio:
            end = (piece + 1) * _PIECE_S if piece + 1 < pieces else None
            return read_audio(path, piece * _PIECE_S, end, SPEECH_RATE, channel)

        notice = ""
        for done, audio in enumerate(map_on_cores(read, range(pieces))):
            progress("Reading the recording", done, pieces)
            self._append(audio.samples)
            notice = notice or audio.notice
        return notice

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, frames: slice, /) -> Samples:
        first, last, _ = frames.indices(self._length)
        samples = np.empty(max(0, last - first), dtype=np.float32)
        with self._lock:
            self._file.seek(first * _BYTES)
            self._file.readinto(samples.data)
        return samples

    def close(self) -> None:
        self._file.close()

    def _append(self, samples: Samples) -> None:
        self._length += len(samples)
        try:
            if self._length * _BYTES > _MOST_IN_MEMORY:
                self._scratch.mkdir(parents=True, exist_ok=True)
            self._file.write(np.ascontiguousarray(samples).data)
            self._file.flush()
        except OSError as error:
            raise VoxlensError(
                f"{self._scratch}: A long recording needs 230 MB an hour here while it is worked "
                f"on. {error.strerror}. Free some space, or set VOXLENS_CACHE to another folder."
            ) from error
