"""What is to be made of each recording, and the keys under which the cache keeps it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version
from math import inf
from typing import NamedTuple

import numpy as np

from engine.audio import simulated_rooms, traits
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Audio
from engine.classifiers.features import Part, parts_of
from engine.classifiers.recipe import Recipe
from engine.encoders.embedded import FRAME_STEP, EmbeddedSpeech, embed_windows
from engine.live import circumstances
from engine.segmentation import one_speaker
from engine.segmentation.windows import Window
from engine.study.cache import Arrays, cache_key
from engine.study.recordings import Recording

# Raise it when a change to decoding, level or segmentation moves windows. A test pins them to it.
FRONT_END = 3
_FRONT_END_LIBRARIES = ("av", "soundfile", "soxr")

Slot = int | None
"""The place of a part among the plan's, or None for the traits. Each has an entry of its own,
since other recipes share some of them."""


class Request(NamedTuple):
    """A stretch of audio, and the entries to make of it."""

    recording: Recording
    keys: dict[Slot, bytes]
    seconds: float
    most_gain: float = inf
    """For finding speech in a chapter."""

    def read(self) -> Audio:
        own = self.recording
        return read_audio(own.path, own.start, own.end, SPEECH_RATE, channel=own.channel)


@dataclass(frozen=True)
class _CircumstancesPart(Part):
    """The room and the voice, heard and cached as an encoder's embeddings are."""

    def embed(self, windows: Sequence[Window]) -> EmbeddedSpeech:
        rows = circumstances.circumstances_of(windows)
        return replace(embed_windows(windows, []), embeddings=rows)


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    with_traits: bool = False
    with_circumstances: bool = False

    def parts(self) -> list[Part]:
        extra = [_CircumstancesPart(None, self.recipe.windows)] if self.with_circumstances else []
        return [*parts_of(self.recipe), *extra]

    @cached_property
    def settings(self) -> dict[Slot, bytes]:
        """A digest of all but the audio that each entry depends on."""
        own: dict[Slot, list[object]] = dict(enumerate(map(_part_settings, self.parts())))
        if self.with_traits:
            own[None] = ["traits", traits.DEFINITION]
        return {slot: cache_key(front_end(), each) for slot, each in own.items()}

    @cached_property
    def by_chapter(self) -> set[Slot]:
        """The others join or chunk their speech across pauses, so they hear a recording whole."""
        parts = enumerate(self.parts())
        return {None, *(slot for slot, part in parts if part.windows.cut == "pauses")}

    def keys(self, checksum: bytes, recording: Recording) -> dict[Slot, bytes]:
        room = recording.room and [recording.room, simulated_rooms.DEFINITION]
        turns = recording.within and [recording.within, one_speaker.DEFINITION]
        stretch = [recording.start, recording.end, recording.channel, turns, room]
        source = cache_key(checksum.hex(), stretch)
        return {slot: source + own for slot, own in self.settings.items()}


@cache
def front_end() -> list[object]:
    """All but the audio that decoding and the detection of speech depend on."""
    return [FRONT_END, [version(library) for library in _FRONT_END_LIBRARIES]]


def with_notice(arrays: Arrays, notice: str) -> Arrays:
    return arrays | {"notice": np.frombuffer(notice.encode(), np.uint8)} if notice else arrays


def notice_in(entries: Iterable[Arrays]) -> str:
    return next((each["notice"].tobytes().decode() for each in entries if "notice" in each), "")


def _part_settings(part: Part) -> list[object]:
    return [
        # Defaults are left out, so that a new setting does not empty everyone's cache.
        {"seconds": part.windows.seconds} | part.windows.model_dump(exclude_defaults=True),
        [part.encoder.identity] if part.encoder else [],
        *([f"frames of {FRAME_STEP}"] if part.framewise else []),
        *([circumstances.identity()] if isinstance(part, _CircumstancesPart) else []),
    ]
