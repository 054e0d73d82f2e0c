"""From files to embedded speech: the slow step that every workflow shares, and its cache."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import numpy as np

from engine.audio.decoding import UnreadableAudioError, open_recording, read_audio
from engine.audio.samples import SPEECH_RATE
from engine.classifiers.recipe import Recipe
from engine.encoders.device import best_device
from engine.encoders.embedded import EmbeddedSpeech, embed_windows
from engine.errors import VoxlensError
from engine.locations import cache_folder
from engine.parallel import map_on_cores
from engine.progress import Progress
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window, cut_windows
from engine.study.cache import Arrays, cache_key, open_cache
from engine.study.recordings import Recording

# Raise it when a change to decoding, level or segmentation moves windows. A test pins them to it.
FRONT_END = 1
_FRONT_END_LIBRARIES = ("silero-vad", "soundfile", "soxr")
_WINDOWS_AT_ONCE = {"cpu": 128, "cuda": 4096}


@dataclass(frozen=True)
class Analysis:
    speech: EmbeddedSpeech = field(default_factory=EmbeddedSpeech)
    checksum: bytes = b""
    """SHA-256 of the file."""
    unreadable: str = ""
    """Why the file gave no audio, or nothing."""

    @property
    def obstacle(self) -> str:
        return self.unreadable or self.speech.obstacle


def analyse(recordings: Sequence[Recording], recipe: Recipe, progress: Progress) -> list[Analysis]:
    """One for each recording. A bad file spoils only its own, unless every file is bad."""
    files = _checksums(recordings, progress)
    settings = _settings(recipe)
    keys = [
        cache_key(files[each.path].checksum.hex(), each.start, each.end, settings)
        for each in recordings
    ]
    wanted = {
        key: each for key, each in zip(keys, recordings, strict=True) if files[each.path].checksum
    }
    with open_cache(cache_folder()) as cache:
        found = {key: arrays for key in wanted if (arrays := cache.get(key)) is not None}
        missing = {key: each for key, each in wanted.items() if key not in found}
        failures: dict[bytes, str] = {}
        for entries in _compute(missing, recipe, failures, progress):
            cache.put(entries)
            found |= entries
    analyses = [
        Analysis(EmbeddedSpeech(**found[key]), files[each.path].checksum)
        if key in found
        else Analysis(unreadable=failures.get(key) or files[each.path].unreadable)
        for key, each in zip(keys, recordings, strict=True)
    ]
    if not found:
        others = f" None of the {len(files)} files can be read." if len(files) > 1 else ""
        raise VoxlensError(f"{recordings[0].path}: {analyses[0].unreadable}{others}")
    return analyses


def _settings(recipe: Recipe) -> list[object]:
    """All but the audio that an embedding depends on."""
    return [
        FRONT_END,
        [version(library) for library in _FRONT_END_LIBRARIES],
        recipe.windows.model_dump(),
        [encoder.identity for encoder in recipe.find_encoders()],
        best_device(),
    ]


def _checksums(recordings: Sequence[Recording], progress: Progress) -> dict[Path, Analysis]:
    paths = dict.fromkeys(recording.path for recording in recordings)
    files = {}
    for done, path in enumerate(paths):
        if done % 100 == 0:
            progress("Reading files", done, len(paths))
        try:
            with open_recording(path) as raw:
                files[path] = Analysis(checksum=hashlib.file_digest(raw, "sha256").digest())
        except UnreadableAudioError as error:
            files[path] = Analysis(unreadable=error.cause)
    progress("Reading files", len(paths), len(paths))
    return files


def _compute(
    recordings: dict[bytes, Recording],
    recipe: Recipe,
    failures: dict[bytes, str],
    progress: Progress,
) -> Iterator[dict[bytes, Arrays]]:
    """A few recordings at a time, so that an interrupted run keeps most of its work."""

    def segment(key: bytes) -> tuple[bytes, list[Window]]:
        recording = recordings[key]
        try:
            samples = read_audio(
                recording.path, recording.start, recording.end, SPEECH_RATE
            ).samples
        except UnreadableAudioError as error:
            failures[key] = error.cause
            return key, []
        return key, cut_windows(samples, find_speech(samples), recipe.windows.seconds)

    encoders = recipe.find_encoders()
    done = 0
    for group in _groups(map_on_cores(segment, recordings)):
        windows = [window for own in group.values() for window in own]
        # Only now, so that a bad file is reported at once and not after a download.
        for encoder in encoders if windows else ():
            encoder.prepare(progress)
        progress("Listening to the recordings", done, len(recordings))
        speech = embed_windows(windows, encoders)
        ends = np.cumsum([len(own) for own in group.values()])
        yield {
            key: vars(speech[end - len(own) : end])
            for (key, own), end in zip(group.items(), ends, strict=True)
            if key not in failures
        }
        done += len(group)
        progress("Listening to the recordings", done, len(recordings))


def _groups(segmented: Iterable[tuple[bytes, list[Window]]]) -> Iterator[dict[bytes, list[Window]]]:
    group: dict[bytes, list[Window]] = {}
    size = 0
    for key, windows in segmented:
        group[key] = windows
        size += max(1, len(windows))
        if size >= _WINDOWS_AT_ONCE[best_device()]:
            yield group
            group, size = {}, 0
    if group:
        yield group
