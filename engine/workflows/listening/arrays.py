"""Sound that is already in memory, for the workflows that take files."""

import numbers
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import soundfile
from numpy.typing import ArrayLike, NDArray

from engine.audio.channels import are_numbers
from engine.audio.decoding import UnreadableAudioError, probe_audio
from engine.audio.formats.decoder import NOT_NUMBERS, RefusalError, check_limits
from engine.audio.samples import as_float
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.limits import MOST_CHANNELS
from engine.study.recordings import Columns, Recording, gather_recordings

Sound = tuple[ArrayLike, float] | tuple[float, ArrayLike]
"""Samples and their rate, in the order of soundfile or of SciPy."""
Sounds = PathLike | Sound | Sequence[PathLike | Sound]

_USAGE = "Give samples with their rate, as (samples, 16000), or else a file's path."


def files_among(inputs: Sounds) -> list[Path]:
    return [Path(each) for each in _listed(inputs) if isinstance(each, str | os.PathLike)]


@contextmanager
def gathered(
    inputs: Sounds, columns: Columns, channel: int | None = None, *, baselines: bool = False
) -> Iterator[list[Recording]]:
    """Arrays lie in a private folder meanwhile, so that they are heard exactly as files are.

    `channel` is for those that have none of their own. A baseline that is mono needs none.
    """
    if channel is not None and not (isinstance(channel, numbers.Integral) and channel >= 1):
        raise VoxlensError(f"There is no channel {channel!r}. Channels are counted from 1.")
    recordings: list[Recording] = []
    with ExitStack() as cleaning:
        folder = None
        for number, each in enumerate(_listed(inputs), 1):
            if isinstance(each, str | os.PathLike):
                recordings += gather_recordings(each, columns)
                continue
            folder = folder or Path(cleaning.enter_context(TemporaryDirectory(prefix="voxlens-")))
            name = f"{'baseline ' * baselines}array {number}"
            _save(each, folder / name)
            recordings.append(Recording(folder / name, name))
        yield [
            replace(each, channel=int(channel))
            if channel and not (each.channel or (baselines and _is_mono(each)))
            else each
            for each in recordings
        ]


def _listed(inputs: Any) -> list[Any]:
    if isinstance(inputs, str | os.PathLike) or _is_pair(inputs):
        return [inputs]
    listed = list(inputs) if np.iterable(inputs) and not _holds_samples(inputs) else [inputs]
    if not all(isinstance(each, str | os.PathLike) or _is_pair(each) for each in listed):
        raise VoxlensError(_USAGE)
    return listed


def _holds_samples(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "fiuc"


def _is_pair(value: Any) -> bool:
    is_two = isinstance(value, tuple | list) and len(value) == 2
    return is_two and sum(isinstance(each, numbers.Real) for each in value) == 1


def _is_mono(recording: Recording) -> bool:
    try:
        return probe_audio(recording.path)[2] == 1
    except UnreadableAudioError:
        return False


def _save(sound: Any, path: Path) -> None:
    rate, given = sound if isinstance(sound[0], numbers.Real) else reversed(sound)
    try:
        if rate % 1:
            raise RefusalError(f"Its rate of {rate} is not a whole number of samples a second.")
        samples = _frames(given)
        check_limits(int(rate), samples.shape[1], len(samples))
        if not are_numbers(samples):
            raise RefusalError(NOT_NUMBERS)
        # Unlike a WAV of floats, this holds no date, so the same samples are found in the cache.
        soundfile.write(path, samples, int(rate), "FLOAT", format="AU")
    except RefusalError as refusal:
        raise VoxlensError(f"{path.name.capitalize()}: {refusal}") from None
    except soundfile.SoundFileError as error:
        raise VoxlensError(f"Cannot write to {path.parent}. Free some space there.") from error


def _frames(given: Any) -> NDArray[np.float32]:
    try:
        samples = np.asarray(given)
    except ValueError:
        samples = np.array(None)
    if samples.dtype.kind not in "fiu" or samples.ndim not in (1, 2):
        raise RefusalError("Give real numbers, as (frames,) or (frames, channels).")
    if samples.ndim == 1:
        samples = samples[:, None]
    elif len(samples) <= MOST_CHANNELS and len(samples) < samples.shape[1]:
        samples = samples.T  # As librosa and torchaudio have them.
    if samples.dtype.kind == "i" and samples.dtype.itemsize > 2 and samples.size:
        # Arithmetic widens whole numbers, and does not make them louder.
        peak = max(int(samples.max()), -1 - int(samples.min()))
        samples = samples.astype(
            np.int16 if peak < 2**15 else np.int32 if peak < 2**31 else np.int64
        )
    with np.errstate(over="ignore"):
        return as_float(samples)
