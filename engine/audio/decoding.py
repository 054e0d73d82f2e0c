"""Audio files to mono samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from engine.audio.channels import mixing_weights
from engine.audio.resampling import Resampler
from engine.audio.samples import Audio
from engine.errors import VoxlensError
from engine.files import PathLike

AUDIO_SUFFIXES = frozenset(
    {".aif", ".aifc", ".aiff", ".au", ".caf", ".flac", ".mp3", ".oga", ".ogg", ".opus", ".rf64"}
    | {".sph", ".w64", ".wav"}
)
LOWEST_RATE = 4_000
RUN_UP_S = 0.5
"""A lossy decoder gives wrong samples for a while after a seek."""
_LAST_VORBIS_PAGE = 1 << 19
"""libsndfile lands in the wrong place when it seeks into that page, which is at most this long."""
_BLOCK_SAMPLES = 1 << 21


class UnreadableAudioError(VoxlensError):
    def __init__(self, path: PathLike, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def read_audio(
    path: PathLike,
    start: float | None = None,
    end: float | None = None,
    rate: int | None = None,
    channel: int | None = None,
) -> Audio:
    """Decode a file, or the seconds from `start` to `end`, at `rate` or else at its own.

    `channel` counts from 1. Without it, the channels are mixed.
    """
    with open_audio(path) as file:
        own_rate, frames, channels = file.samplerate, file.frames, file.channels
    first = round((start or 0) * own_rate)
    last = frames if end is None else min(frames, round(end * own_rate))
    if not 0 <= first < last:
        raise UnreadableAudioError(
            path,
            f"The stretch that starts at {start or 0:g} s lies outside the recording, which lasts "
            f"{frames / own_rate:.2f} s. Give start and end in seconds.",
        )
    weights = np.ones(1, dtype=np.float32)
    if channel is not None:
        if not 1 <= channel <= channels:
            raise UnreadableAudioError(
                path, f"It has no channel {channel}. Give a channel from 1 to {channels}."
            )
        weights = np.eye(channels, dtype=np.float32)[channel - 1]
    elif channels > 1:
        weights = mixing_weights(_blocks(path, first, last), channels)
    resampler = Resampler(own_rate, rate or own_rate)
    pieces = [resampler.feed(block @ weights) for block in _blocks(path, first, last)]
    pieces.append(resampler.feed(np.zeros(0, dtype=np.float32), last=True))
    return Audio(np.concatenate(pieces), rate or own_rate, own_rate)


def probe_audio(path: PathLike) -> tuple[float, int, int]:
    """Duration in seconds, rate and channels, from the header."""
    with open_audio(path) as file:
        return file.frames / file.samplerate, file.samplerate, file.channels


@contextmanager
def open_audio(path: PathLike) -> Iterator[soundfile.SoundFile]:
    with open_recording(path) as raw:
        try:
            # By descriptor, so that the content names the format and not the suffix.
            with soundfile.SoundFile(raw.fileno(), closefd=False) as file:
                _check_header(path, file)
                # soundfile otherwise seeks after every read, which garbles an MP3's next frames.
                file.seekable = lambda: False
                yield file
        except soundfile.SoundFileError as error:
            raise UnreadableAudioError(
                path,
                "This is not audio that Voxlens can read, or it is damaged. "
                "Save it again as WAV, FLAC, AIFF, Ogg or MP3.",
            ) from error


@contextmanager
def open_recording(path: PathLike) -> Iterator[FileIO]:
    """A recording's bytes, with the file system's refusals in plain words."""
    try:
        with Path(path).open("rb", buffering=0) as raw:
            if not raw.read(1):
                raise UnreadableAudioError(path, "The file is empty. Copy or record it again.")
            raw.seek(0)
            yield raw
    except FileNotFoundError as error:
        raise UnreadableAudioError(path, "There is no such file. Check its path.") from error
    except OSError as error:
        raise UnreadableAudioError(
            path, f"The file cannot be opened ({error.strerror}). Check its path and permissions."
        ) from error


def _check_header(path: PathLike, file: soundfile.SoundFile) -> None:
    if file.samplerate < LOWEST_RATE:
        raise UnreadableAudioError(
            path, f"Its sample rate of {file.samplerate} Hz is too low for speech. Record it again."
        )
    if not file.frames:
        raise UnreadableAudioError(path, "The file holds no sound. Copy or record it again.")


def seek_before(file: soundfile.SoundFile, first: int) -> int:
    """Go to a frame from which reading on gives the right samples at `first`, and say which.

    A Vorbis file must not have been read from yet, or it may land elsewhere.
    """
    target = (
        first
        if file.subtype.startswith(("PCM", "FLOAT", "DOUBLE"))
        else first - round(RUN_UP_S * file.samplerate)
    )
    if file.subtype == "VORBIS":
        target = min(target, file.frames - _LAST_VORBIS_PAGE)
    file.seek(max(0, target))
    return max(0, target)


def _blocks(path: PathLike, first: int, last: int) -> Iterator[NDArray[np.float32]]:
    """Block by block, so that a header which claims a huge length allocates nothing."""
    with open_audio(path) as file:
        position = seek_before(file, first) if first else 0
        while position < last:
            wanted = min(last - position, _BLOCK_SAMPLES // file.channels)
            block = file.read(wanted, dtype="float32", always_2d=True)
            if not len(block):
                return
            if not np.isfinite(block).all():
                raise UnreadableAudioError(
                    path, "Some samples are not numbers (NaN or infinity). Export the file again."
                )
            if position + len(block) > first:
                yield block[max(0, first - position) :]
            position += len(block)
