"""Cutting a long recording at pauses, so that cores share it and none holds it whole."""

from collections.abc import Callable
from math import inf

import numpy as np

from engine.audio.level import frame_levels, gain_for_detection
from engine.audio.room import HOP
from engine.audio.samples import SPEECH_RATE, Samples

LONGEST_CHAPTER = 180 * SPEECH_RATE
_REACH = 3 * SPEECH_RATE // HOP
"""How many frames a cut may move to find a pause."""
_PAUSE = SPEECH_RATE // 4 // HOP
_EXCERPT, _EXCERPTS_A_CHAPTER, _MOST_EXCERPTS = SPEECH_RATE, 6, 60
_LEEWAY = 2.0
"""The excerpts give the recording's level only roughly."""


def chapter_edges(length: int, read: Callable[[int, int], Samples]) -> list[int]:
    """From 0 to `length`, in samples. `read` gives the samples between two places.

    Cuts fall on the frames of the room's spectrum, so that chapters' frames line up when joined.
    """
    count = -(-length // LONGEST_CHAPTER)
    cuts = []
    for index in range(1, count):
        first = length * index // count // HOP - _REACH
        power = frame_levels(read(first * HOP, (first + 2 * _REACH) * HOP), HOP) ** 2
        quietest = int(np.convolve(power, np.ones(_PAUSE), mode="valid").argmin())
        cuts.append((first + quietest + _PAUSE // 2) * HOP)
    return [0, *cuts, length]


def most_gain_in(length: int, read: Callable[[int, int], Samples]) -> float:
    """How far any chapter may be turned up to find speech, by the whole recording's level.

    Where the speaker is silent for minutes, a chapter's own level is that of voices next door.
    """
    count = min(_MOST_EXCERPTS, _EXCERPTS_A_CHAPTER * -(-length // LONGEST_CHAPTER))
    firsts = np.linspace(0, length - _EXCERPT, count).astype(int).tolist()
    excerpts = np.concatenate([read(first, first + _EXCERPT) for first in firsts])
    return _LEEWAY * gain_for_detection(excerpts) or inf
