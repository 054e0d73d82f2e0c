"""Decoding, cutting and embedding the recordings that the cache lacks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.audio.decoding import UnreadableAudioError, read_audio
from engine.audio.samples import SPEECH_RATE
from engine.audio.simulated_rooms import in_room
from engine.audio.traits import Traits, measure_traits
from engine.classifiers.features import Part
from engine.classifiers.recipe import Recipe
from engine.classifiers.recipe_tables import WindowSettings
from engine.encoders.device import best_device
from engine.encoders.embedded import EmbeddedSpeech, embed_windows
from engine.live.circumstances import circumstances_of
from engine.parallel import map_on_cores
from engine.progress import Progress
from engine.segmentation.one_speaker import keep_only, spans_at
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window
from engine.study.cache import Arrays
from engine.study.recordings import Recording
from engine.workflows.readiness import prepare_encoders

_WINDOWS_AT_ONCE = {"cpu": 128, "cuda": 4096}
_USUAL_WINDOW = 5 * SPEECH_RATE


class Keys(NamedTuple):
    """A recording's cache entries. They are apart, since other recipes share some of them."""

    speech: tuple[bytes, ...]
    """One for each of the recipe's parts."""
    traits: bytes | None

    def wanted(self) -> set[bytes]:
        return {key for key in (*self.speech, self.traits) if key}


@dataclass(frozen=True)
class CircumstancesPart(Part):
    """The room and the voice, heard and cached as an encoder's embeddings are."""

    def embed(self, windows: Sequence[Window]) -> EmbeddedSpeech:
        return replace(embed_windows(windows, []), embeddings=circumstances_of(windows))


class _Segmented(NamedTuple):
    keys: Keys
    windows: dict[WindowSettings, list[Window]]
    """Those still to embed."""
    traits: Traits | None


def listen(
    recordings: dict[Keys, Recording],
    cached: set[bytes],
    recipe: Recipe,
    parts: Sequence[Part],
    failures: dict[Keys, str],
    progress: Progress,
) -> Iterator[dict[bytes, Arrays]]:
    """A few recordings at a time, so that an interrupted run keeps most of its work."""

    def segment(keys: Keys) -> _Segmented:
        recording = recordings[keys]
        try:
            audio = read_audio(recording.path, recording.start, recording.end, SPEECH_RATE)
        except UnreadableAudioError as error:
            failures[keys] = error.cause
            return _Segmented(keys, {}, None)
        if recording.room:
            audio = replace(audio, samples=in_room(audio.samples, recording.room))
        speech = find_speech(audio.samples)
        # The room is what is left of everyone's speech, so it is measured before any is silenced.
        wanted = keys.traits and keys.traits not in cached
        measured = measure_traits(audio, speech) if wanted else None
        if recording.within is not None:
            turns = spans_at(recording.within, since=recording.start or 0)
            speech = keep_only(audio.samples, speech, turns)
            measured = measured and replace(
                measured, speech=np.array(speech, np.int64).reshape(-1, 2)
            )
        cuts = {p.windows for p, key in zip(parts, keys.speech, strict=True) if key not in cached}
        windows = {cut: cut.windows_in(audio.samples, speech) for cut in cuts}
        return _Segmented(keys, windows, measured)

    done = 0
    for group in _groups(map_on_cores(segment, recordings)):
        # Only now, so that a bad file is reported at once and not after a download.
        if any(windows for each in group for windows in each.windows.values()):
            prepare_encoders([recipe], progress)
        progress("Listening to the recordings", done, len(recordings))
        entries = {}
        for index, part in enumerate(parts):
            lacking = {
                key: each.windows[part.windows]
                for each in group
                if each.keys not in failures and (key := each.keys.speech[index]) not in cached
            }
            speech = part.embed([window for own in lacking.values() for window in own])
            ends = np.cumsum([len(own) for own in lacking.values()])
            for (key, own), end in zip(lacking.items(), ends, strict=True):
                entries[key] = speech[end - len(own) : end].arrays()
        for each in group:
            if each.keys.traits and each.traits:
                entries[each.keys.traits] = each.traits.arrays()
        yield entries
        done += len(group)
        progress("Listening to the recordings", done, len(recordings))


def _groups(segmented: Iterable[_Segmented]) -> Iterator[list[_Segmented]]:
    group: list[_Segmented] = []
    size = 0
    for each in segmented:
        group.append(each)
        lengths = [len(window.samples) for own in each.windows.values() for window in own]
        size += max(1, len(lengths), sum(lengths) // _USUAL_WINDOW)
        if size >= _WINDOWS_AT_ONCE[best_device()]:
            yield group
            group, size = [], 0
    if group:
        yield group
