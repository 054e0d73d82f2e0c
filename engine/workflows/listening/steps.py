"""Decoding, cutting and embedding the stretches of audio that the cache lacks."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.audio.decoding import UnreadableAudioError
from engine.audio.samples import SPEECH_RATE
from engine.audio.simulated_rooms import in_room
from engine.audio.traits import Traits, measure_traits
from engine.classifiers.recipe_tables import WindowSettings
from engine.encoders.device import Device, run_on
from engine.parallel import bundles, map_on_cores, usable_cores
from engine.progress import Progress
from engine.segmentation.one_speaker import keep_only, spans_at
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window
from engine.study.cache import Arrays
from engine.workflows.listening.plan import Plan, Request, with_notice
from engine.workflows.listening.readiness import prepare_encoders

_WINDOWS_A_CORE, _FEWEST_WINDOWS, _MOST_WINDOWS = 16, 128, 1024
_USUAL_WINDOW = 5 * SPEECH_RATE
# The threads of a cluster's worker would otherwise each convert the encoder.
_preparing = threading.Lock()


@dataclass(frozen=True)
class Heard:
    """What became of a few requests."""

    entries: dict[bytes, Arrays]
    failures: dict[bytes, str]
    """Why an entry could not be made."""
    arithmetic: str
    requests: int


class _Segmented(NamedTuple):
    request: Request
    windows: dict[WindowSettings, list[Window]]
    traits: Traits | None = None
    notice: str = ""
    failure: str = ""


def listen(
    requests: Iterable[Request], plan: Plan, device: Device, progress: Progress
) -> Iterator[Heard]:
    """A few at a time, so that an interrupted run keeps most of its work."""
    parts = plan.parts()
    segmented = map_on_cores(partial(_segment, cuts=[part.windows for part in parts]), requests)
    at_once = min(_MOST_WINDOWS, max(_FEWEST_WINDOWS, _WINDOWS_A_CORE * usable_cores()))
    for group in bundles(segmented, _size, _MOST_WINDOWS if device == "cuda" else at_once):
        # Only now, so that a bad file is reported at once and not after a download.
        if any(windows for each in group for windows in each.windows.values()):
            with _preparing:
                run_on(device, partial(prepare_encoders, [plan.recipe], progress))
        entries, arithmetic = run_on(device, partial(_entries, group, plan))
        failures = {
            key: each.failure
            for each in group
            if each.failure
            for key in each.request.keys.values()
        }
        yield Heard(entries, failures, arithmetic, len(group))


def _segment(request: Request, cuts: Sequence[WindowSettings]) -> _Segmented:
    recording = request.recording
    try:
        audio = request.read()
    except UnreadableAudioError as error:
        return _Segmented(request, {}, failure=error.cause)
    if recording.room:
        audio = replace(audio, samples=in_room(audio.samples, recording.room))
    speech = find_speech(audio.samples, request.most_gain)
    # The room is what is left of everyone's speech, so it is measured before any is silenced.
    traits = measure_traits(audio, speech) if None in request.keys else None
    if recording.within is not None:
        turns = spans_at(recording.within, since=recording.start or 0)
        speech = keep_only(audio.samples, speech, turns)
        traits = traits and replace(traits, speech=np.array(speech, np.int64).reshape(-1, 2))
    wanted = {cuts[slot] for slot in request.keys if slot is not None}
    windows = {cut: cut.windows_in(audio.samples, speech) for cut in wanted}
    return _Segmented(request, windows, traits, audio.notice)


def _entries(group: Sequence[_Segmented], plan: Plan) -> dict[bytes, Arrays]:
    entries = {each.request.keys[None]: each.traits.arrays() for each in group if each.traits}
    for slot, part in enumerate(plan.parts()):
        lacking = [each for each in group if slot in each.request.keys and not each.failure]
        windows = [each.windows[part.windows] for each in lacking]
        speech = part.embed([window for own in windows for window in own])
        ends = np.cumsum([len(own) for own in windows])
        for each, own, end in zip(lacking, windows, ends, strict=True):
            arrays = speech[end - len(own) : end].arrays()
            entries[each.request.keys[slot]] = with_notice(arrays, each.notice)
    return entries


def _size(segmented: _Segmented) -> int:
    lengths = [len(window.samples) for own in segmented.windows.values() for window in own]
    return max(1, len(lengths), sum(lengths) // _USUAL_WINDOW)
