"""How high, how loud and how fast some speech is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.audio.level import level_db
from engine.audio.prosody import (
    FRAME,
    HOP,
    STEP_S,
    Candidates,
    Prosody,
    candidates_in,
    measure_prosody,
    prosody_of,
)
from engine.audio.samples import SPEECH_RATE, Samples

_FEWEST_VOICED_FRAMES = 10
_SHORTEST_FOR_RATE_S = 0.75
_DIP_DB, _FAINTEST_DB = 2.0, 25.0


@dataclass(frozen=True)
class Delivery:
    """Each is None where there is too little speech to measure it."""

    pitch_hz: float | None = None
    """The median."""
    loudness_db: float | None = None
    """Below full scale, so it follows the gain."""
    rate: float | None = None
    """Syllables a second of speech, with pauses left out."""


def measure_delivery(samples: Samples, speech: Sequence[tuple[int, int]]) -> Delivery:
    """`samples` are at SPEECH_RATE, and `speech` gives the stretches of them that are speech."""
    if not speech:
        return Delivery()
    spoken = np.concatenate([samples[start:end] for start, end in speech])
    return _delivery(spoken, measure_prosody(spoken, SPEECH_RATE))


class RunningDelivery:
    """Measures one stream's windows in order, and analyses the frames that they share once."""

    def __init__(self) -> None:
        self._first = 0
        self._known: Candidates | None = None

    def measure(self, samples: Samples, start: int, speech: Sequence[tuple[int, int]]) -> Delivery:
        """`samples` begin at `start` in the stream. `speech`, in them, is none or over a FRAME."""
        if not speech:
            return Delivery()
        first, skipped = -(-start // HOP), -start % HOP
        parts = []
        if self._known is not None and first >= self._first:
            parts.append(self._known[first - self._first :])
        if len(fresh := samples[skipped + HOP * sum(map(len, parts)) :]) >= FRAME:
            parts.append(candidates_in(fresh))
        self._first, self._known = first, np.concatenate(parts)
        middles = skipped + FRAME // 2 + HOP * np.arange(len(self._known))
        in_speech = np.searchsorted(np.ravel(speech), middles, side="right") % 2 == 1
        spoken = np.concatenate([samples[slice(*span)] for span in speech])
        peak = float(np.abs(spoken).max(initial=1e-9))
        return _delivery(spoken, prosody_of(self._known[in_speech], peak))


def _delivery(spoken: Samples, prosody: Prosody) -> Delivery:
    voiced = ~np.isnan(prosody.pitch_hz)
    if voiced.sum() < _FEWEST_VOICED_FRAMES:
        return Delivery(loudness_db=level_db(spoken))
    seconds = len(voiced) * STEP_S
    syllables = _count_syllables(prosody.intensity_db, voiced)
    return Delivery(
        float(np.median(prosody.pitch_hz[voiced])),
        level_db(spoken),
        syllables / seconds if seconds >= _SHORTEST_FOR_RATE_S else None,
    )


def _count_syllables(intensity_db: NDArray[np.float64], voiced: NDArray[np.bool_]) -> int:
    """Voiced peaks of intensity with a dip on either side, after de Jong and Wempe (2009)."""
    counts = voiced & (intensity_db > np.quantile(intensity_db, 0.99) - _FAINTEST_DB)
    syllables, rising, extreme, is_syllable = 0, True, -np.inf, False
    for level, may_count in zip(intensity_db.tolist(), counts.tolist(), strict=True):
        if (level > extreme) == rising:
            extreme, is_syllable = level, may_count
        elif abs(level - extreme) >= _DIP_DB:
            syllables += rising and is_syllable
            rising, extreme, is_syllable = not rising, level, may_count
    return syllables + (rising and is_syllable)
