"""From files to embedded speech: the slow step that every workflow shares, and its cache."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.audio import traits
from engine.audio.decoding import UnreadableAudioError, read_audio
from engine.audio.samples import SPEECH_RATE
from engine.audio.traits import Traits, measure_traits
from engine.classifiers.recipe import Recipe
from engine.encoders.device import best_device
from engine.encoders.embedded import EmbeddedSpeech, embed_windows
from engine.errors import VoxlensError
from engine.locations import cache_folder
from engine.parallel import map_on_cores
from engine.progress import Progress
from engine.segmentation.one_speaker import keep_only, spans_at
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window, cut_windows
from engine.study.cache import Arrays, cache_key, open_cache
from engine.study.recordings import Recording
from engine.study.store.audio_files import checksum_of

# Raise it when a change to decoding, level or segmentation moves windows. A test pins them to it.
FRONT_END = 2
_FRONT_END_LIBRARIES = ("silero-vad", "soundfile", "soxr")
_WINDOWS_AT_ONCE = {"cpu": 128, "cuda": 4096}


@dataclass(frozen=True)
class Analysis:
    speech: EmbeddedSpeech = field(default_factory=EmbeddedSpeech)
    checksum: bytes = b""
    """SHA-256 of the file."""
    unreadable: str = ""
    """Why the recording gave no audio, or nothing."""
    traits: Traits | None = None
    """What the controls need. None unless asked for."""

    @property
    def obstacle(self) -> str:
        return self.unreadable or self.speech.obstacle


class _Keys(NamedTuple):
    """Two entries, since every recipe shares the traits."""

    speech: bytes
    traits: bytes | None

    def wanted(self) -> set[bytes]:
        return {key for key in self if key}


class _Segmented(NamedTuple):
    keys: _Keys
    windows: list[Window]
    """Those still to embed."""
    traits: Traits | None


def analyse(
    recordings: Sequence[Recording],
    recipe: Recipe,
    progress: Progress,
    *,
    with_traits: bool = False,
) -> list[Analysis]:
    """One for each recording. A bad file spoils only its own, unless every file is bad."""
    files = file_checksums(recordings, progress)
    shared = front_end()
    settings = [*shared, *_recipe_settings(recipe)], [*shared, "traits", traits.DEFINITION]
    analyses = [
        Analysis(unreadable=each.obstacle) if each.obstacle else files[each.path]
        for each in recordings
    ]
    keys_by_cache: dict[Path | None, dict[int, _Keys]] = defaultdict(dict)
    for index, each in enumerate(recordings):
        if checksum := analyses[index].checksum:
            source = (
                checksum.hex(),
                each.start,
                each.end,
                *([] if each.within is None else [each.within]),
            )
            speech, measures = (cache_key(*source, own) for own in settings)
            keys_by_cache[each.cache][index] = _Keys(speech, measures if with_traits else None)
    for folder, keys in keys_by_cache.items():
        wanted = {pair: recordings[index] for index, pair in keys.items()}
        found, failures = _fetch(folder or cache_folder(), wanted, recipe, progress)
        for index, pair in keys.items():
            analyses[index] = (
                Analysis(unreadable=failures[pair])
                if pair in failures
                else Analysis(
                    EmbeddedSpeech(**found[pair.speech]),
                    analyses[index].checksum,
                    traits=Traits.from_arrays(found[pair.traits]) if pair.traits else None,
                )
            )
    if all(analysis.unreadable for analysis in analyses):
        others = f" None of the {len(files)} files can be used." if len(files) > 1 else ""
        raise VoxlensError(f"{recordings[0].shown}: {analyses[0].unreadable}{others}")
    return analyses


def _fetch(
    folder: Path, wanted: dict[_Keys, Recording], recipe: Recipe, progress: Progress
) -> tuple[dict[bytes, Arrays], dict[_Keys, str]]:
    """From the cache, or else computed and kept there; and why any could not be."""
    failures: dict[_Keys, str] = {}
    with open_cache(folder) as cache:
        keys = (key for pair in wanted for key in pair.wanted())
        found = {key: arrays for key in keys if (arrays := cache.get(key)) is not None}
        missing = {pair: each for pair, each in wanted.items() if not found.keys() >= pair.wanted()}
        for entries in _compute(missing, set(found), recipe, failures, progress):
            cache.put(entries)
            found |= entries
    return found, failures


def front_end() -> list[object]:
    """All but the audio that decoding and the detection of speech depend on."""
    return [FRONT_END, [version(library) for library in _FRONT_END_LIBRARIES]]


def _recipe_settings(recipe: Recipe) -> list[object]:
    return [
        recipe.windows.model_dump(),
        [encoder.identity for encoder in recipe.find_encoders()],
        best_device(),
    ]


def file_checksums(recordings: Sequence[Recording], progress: Progress) -> dict[Path, Analysis]:
    paths = dict.fromkeys(recording.path for recording in recordings)
    files = {}
    for done, path in enumerate(paths):
        if done % 100 == 0:
            progress("Reading files", done, len(paths))
        try:
            files[path] = Analysis(checksum=bytes.fromhex(checksum_of(path)))
        except UnreadableAudioError as error:
            files[path] = Analysis(unreadable=error.cause)
    progress("Reading files", len(paths), len(paths))
    return files


def _compute(
    recordings: dict[_Keys, Recording],
    cached: set[bytes],
    recipe: Recipe,
    failures: dict[_Keys, str],
    progress: Progress,
) -> Iterator[dict[bytes, Arrays]]:
    """A few recordings at a time, so that an interrupted run keeps most of its work."""

    def segment(keys: _Keys) -> _Segmented:
        recording = recordings[keys]
        try:
            audio = read_audio(recording.path, recording.start, recording.end, SPEECH_RATE)
        except UnreadableAudioError as error:
            failures[keys] = error.cause
            return _Segmented(keys, [], None)
        speech = find_speech(audio.samples)
        # The room is what is left of everyone's speech, so it is measured before any is silenced.
        measured = measure_traits(audio, speech) if keys.traits else None
        if recording.within is not None:
            turns = spans_at(recording.within, since=recording.start or 0)
            speech = keep_only(audio.samples, speech, turns)
            measured = measured and replace(
                measured, speech=np.array(speech, np.int64).reshape(-1, 2)
            )
        unembedded = [] if keys.speech in cached else speech
        return _Segmented(
            keys, cut_windows(audio.samples, unembedded, recipe.windows.seconds), measured
        )

    encoders = recipe.find_encoders()
    done = 0
    for group in _groups(map_on_cores(segment, recordings)):
        windows = [window for each in group for window in each.windows]
        # Only now, so that a bad file is reported at once and not after a download.
        for encoder in encoders if windows else ():
            encoder.prepare(progress)
        progress("Listening to the recordings", done, len(recordings))
        speech = embed_windows(windows, encoders)
        entries = {}
        for each, end in zip(group, np.cumsum([len(each.windows) for each in group]), strict=True):
            if each.keys not in failures:
                entries[each.keys.speech] = vars(speech[end - len(each.windows) : end])
            if each.keys.traits and each.traits:
                entries[each.keys.traits] = each.traits.arrays()
        yield {key: arrays for key, arrays in entries.items() if key not in cached}
        done += len(group)
        progress("Listening to the recordings", done, len(recordings))


def _groups(segmented: Iterable[_Segmented]) -> Iterator[list[_Segmented]]:
    group: list[_Segmented] = []
    size = 0
    for each in segmented:
        group.append(each)
        size += max(1, len(each.windows))
        if size >= _WINDOWS_AT_ONCE[best_device()]:
            yield group
            group, size = [], 0
    if group:
        yield group
