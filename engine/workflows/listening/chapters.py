"""A long recording as chapters that are heard apart, and their entries joined again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from engine.audio.decoding import UnreadableAudioError, probe_audio, read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.audio.traits import Traits, joined_traits
from engine.segmentation.chapters import chapter_edges, most_gain_in
from engine.study.cache import Arrays
from engine.study.recordings import Recording
from engine.workflows.listening.plan import notice_in, with_notice


class Division(NamedTuple):
    edges: Sequence[int] = ()
    """In samples from the recording's start."""
    most_gain: float = inf


def divisions_of(recordings: Sequence[Recording]) -> list[Division | str]:
    """Each one's chapters, or else why it cannot be read."""
    found: list[Division | str] = []
    for recording in recordings:
        try:
            found.append(_division(recording))
        except UnreadableAudioError as error:
            found.append(error.cause)
    return found


def chapters_of(recording: Recording, edges: Sequence[int]) -> list[Recording]:
    cuts = [_seconds(recording, edge) for edge in edges[1:-1]]
    times = pairwise([recording.start, *cuts, recording.end])
    return [replace(recording, start=start, end=end) for start, end in times]


def join_speech(entries: Sequence[Arrays], edges: Sequence[int]) -> Arrays:
    moved = [
        entry | {"spans": entry["spans"] + edge}
        for entry, edge in zip(entries, edges[:-1], strict=True)
        if len(entry["spans"])
    ] or entries[:1]
    names = moved[0].keys() - {"notice"}
    arrays = {name: np.concatenate([entry[name] for entry in moved]) for name in names}
    return with_notice(arrays, notice_in(entries))


def join_traits(entries: Sequence[Arrays], edges: Sequence[int]) -> Arrays:
    return joined_traits([Traits.from_arrays(entry) for entry in entries], edges).arrays()


def _edges(recording: Recording) -> list[int]:
    duration = probe_audio(recording.path)[0]
    seconds = min(duration, recording.end or duration) - (recording.start or 0)
    return chapter_edges(max(0, round(seconds * SPEECH_RATE)), partial(_read, recording))


def _division(recording: Recording) -> Division:
    if len(edges := _edges(recording)) <= 2:
        return Division(edges)
    return Division(edges, most_gain_in(edges[-1], partial(_read, recording)))


def _read(recording: Recording, first: int, last: int) -> Samples:
    times = _seconds(recording, first), _seconds(recording, last)
    return read_audio(recording.path, *times, SPEECH_RATE, channel=recording.channel).samples


def _seconds(recording: Recording, place: int) -> float:
    return (recording.start or 0) + place / SPEECH_RATE
