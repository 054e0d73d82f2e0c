"""A cohort's rooms as numbers that the voice cannot move.

They are on fixed scales and never standardised. A fraction of a decibel then stays as small as it
is, and a real change of room stands far above the scatter within one.
"""

from collections.abc import Sequence

import numpy as np

from engine.audio.room import BAND_EDGES_HZ
from engine.audio.traits import Traits
from engine.evaluation.units import Floats

DECIBELS_A_UNIT = 10.0
"""Across all bands, this counts as much as an octave of bandwidth or another sample rate."""
_LOUD_FLOOR_DB = np.where(BAND_EDGES_HZ[1:] <= 160, -52.0, -60.0)
"""Higher in the lowest bands, where a voice hums on between its sounds."""
_NORMALISED_SPREAD_DB = 1.0


def room_features(traits: Sequence[Traits]) -> dict[str, Floats]:
    """Blocks of columns with a row a recording, by the names that findings give them."""
    floors = np.array([each.floor_db for each in traits], dtype=float)
    if is_tightly_cut(traits):
        # The quietest moments of speech follow the voice, unless loud noise fills them.
        floors = floors.clip(_LOUD_FLOOR_DB)
    if is_normalised(traits):
        # Loud speech was turned down, and its floor with it. Only the floor's shape is the room's.
        floors -= floors.mean(axis=1, keepdims=True)
    rates = np.array([each.recorded_rate for each in traits])
    return {
        "noise floor": floors / (DECIBELS_A_UNIT * np.sqrt(floors.shape[1])),
        "bandwidth": np.log2([[max(each.bandwidth_hz, 1.0)] for each in traits]),
        "sample rate": (rates[:, None] == np.unique(rates)) / np.sqrt(2),
    }


def is_tightly_cut(traits: Sequence[Traits]) -> bool:
    return bool(np.mean([each.has_pause for each in traits]) < 1 / 4)


def is_normalised(traits: Sequence[Traits]) -> bool:
    """Whether the recordings were brought to one peak or one level. Untouched ones vary more."""
    low, high = np.quantile([(each.peak_db, each.level_db) for each in traits], [0.25, 0.75], 0)
    return bool((high - low).min() < _NORMALISED_SPREAD_DB)
