"""The room and the voice of each window, which must be the baseline's for a score to hold."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from engine.audio import room_change
from engine.audio.level import gain_for_detection
from engine.audio.samples import Samples
from engine.encoders import voice
from engine.parallel import in_batches, map_on_cores, usable_cores
from engine.segmentation.speech import CHUNK, Span, silero_probabilities
from engine.segmentation.windows import Window
from resources import RESOURCES

VOICE_CHECK = RESOURCES / "speaker_encoder" / "voice_check.safetensors"
ROOM, VOICE = slice(room_change.WIDTH), slice(room_change.WIDTH, -1)
_CONFIDENCE = -1
"""The speech detector's mean probability, over what it took for speech."""
# Raise it when a change here or in the room's profile moves a value. A test pins them to it.
_DEFINITION = 2
_MOST_PARTIALS = 4
# The speaker encoder is twice as fast on many partials as on one.
_WINDOWS_AT_ONCE = 8
# docs/methods/scoring.md says how these were set.
_LASTING, _PASSING_S, _LEAST_ALLOWED, _FOR_AGITATION = 0.5, 3.9, 1.2, 2.0
_SHORTEST_S = 1.2
_SURELY_SPEECH, _PLAINLY_SPEECH = 0.8, 0.85

Circumstances = NDArray[np.float32]


def identity() -> str:
    return f"circumstances-d{_DEFINITION}-{voice.identity()}"


def circumstances_of(windows: Sequence[Window]) -> Circumstances:
    """A row a window."""
    size = min(_WINDOWS_AT_ONCE, max(1, -(-len(windows) // usable_cores())))
    groups = in_batches(windows, size)
    rows = [row for group in map_on_cores(_measured, groups) for row in group]
    return np.array(rows, dtype=np.float32).reshape(-1, room_change.WIDTH + voice.WIDTH + 1)


def rooms_alone(windows: Sequence[Window], usual: Circumstances) -> Circumstances:
    """For windows that are plainly speech, in a voice that is taken to be the usual one."""
    rows = np.tile(usual, (len(windows), 1))
    rows[:, ROOM] = [room_change.room_profile(window.samples) for window in windows]
    return rows


def is_plainly_speech(at_first: NDArray[np.float32], spans: Sequence[Span]) -> bool:
    """By the detector's probabilities over a longer stretch, which differ a little."""
    chances = [at_first[span.chunks] for span in spans]
    return bool(spans) and bool(np.concatenate(chances).mean() >= _PLAINLY_SPEECH)


def in_another_room(windows: Circumstances, usual: Circumstances) -> NDArray[np.bool_]:
    return room_change.room_changed(windows[:, ROOM], usual[ROOM])


def is_another_voice(
    heard: Circumstances,
    seconds: float,
    usual: Circumstances,
    usual_seconds: float,
    learnt: Path = VOICE_CHECK,
) -> bool:
    """Of two means over windows. A brief or an agitated voice is allowed to stray further."""
    directions = _directions(learnt)
    change = (heard - usual)[VOICE]
    distance = np.square(change @ directions["identity"]).sum()
    agitation = max(0.0, float(change @ directions["agitation"]))
    allowed = _LASTING + _PASSING_S * (1 / max(seconds, _SHORTEST_S) + 1 / usual_seconds)
    return bool(distance > max(_LEAST_ALLOWED, allowed) + _FOR_AGITATION * agitation)


def is_doubtful_speech(heard: Circumstances) -> bool:
    """So are some shouts. But a shout is still in the person's voice, which music is not."""
    return bool(heard[_CONFIDENCE] < _SURELY_SPEECH)


def _measured(windows: Sequence[Window]) -> list[Circumstances]:
    return [
        np.hstack([room_change.room_profile(window.samples), heard, _confidence(window)])
        for window, heard in zip(windows, _voices(windows), strict=True)
    ]


def _confidence(window: Window) -> float:
    probabilities = silero_probabilities(window.samples, gain_for_detection(window.samples))
    of_samples = np.repeat(probabilities, CHUNK)[: len(window.speech)]
    return float(of_samples[window.speech].sum() / max(1, window.speech.sum()))


def _voices(windows: Sequence[Window]) -> list[NDArray[np.float32]]:
    partials = [_partials(window) for window in windows]
    vectors = voice.embed_partials(np.concatenate(partials))
    ends = np.cumsum([len(own) for own in partials])
    return [own.mean(axis=0) for own in np.split(vectors, ends[:-1])]


def _partials(window: Window) -> Samples:
    spoken = window.samples[window.speech] if window.speech.any() else window.samples
    count = min(_MOST_PARTIALS, max(1, round(len(spoken) / voice.PARTIAL)))
    starts = np.linspace(0, max(0, len(spoken) - voice.PARTIAL), count).astype(int)
    return np.stack([voice.as_partial(spoken[start : start + voice.PARTIAL]) for start in starts])


@cache
def _directions(path: Path) -> dict[str, NDArray[np.float32]]:
    return load_file(path)
