"""Finding one voice under two ids."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.controls.neighbours import nearest_pairs
from engine.confounds.controls.voice_space import VoiceSpace
from engine.evaluation.units import Floats, Indices
from engine.evaluation.vectors import by_blocks

Voiceprints = Mapping[str, NDArray[np.float32]]
"""For each id, a unit vector for each piece of its speech that was heard."""
Listen = Callable[[Sequence[str], int], Voiceprints]
"""Hears up to this many pieces of each id."""

FIRST_PIECES, MOST_PIECES = 10, 32
_MOST_IDS_A_VOICE = 5
# docs/methods/controls.md says how these were set, and what they miss.
_LIMIT, _LIMIT_IDS, _LIMIT_RISE = 0.49, 40, 0.03
_ALONE_RISE = 0.3
_SUSPECT_MARGIN = 0.22
_COMMON_DISTANCE, _FEWEST_PIECES, _MOST_SAMPLED = 0.06, 6, 200


def find_same_voices(ids: Sequence[str], listen: Listen) -> pd.DataFrame:
    """The pairs that sound like one person, closest first: speaker, other, similarity.

    Everybody is heard briefly, and then the ids of close pairs at length.
    """
    prints = listen(ids, FIRST_PIECES)
    suspects = {name for pair in _alike_pairs(prints, _SUSPECT_MARGIN) for name in pair}
    prints = {name: own for name, own in prints.items() if name not in suspects}
    prints = {**prints, **listen(sorted(suspects), MOST_PIECES)}
    same = [
        (one, other, _cosine(prints[one].mean(axis=0), prints[other].mean(axis=0)))
        for one, other in sorted(_alike_pairs(prints, 0) if suspects else ())
        if {one, other} <= suspects
    ]
    same.sort(key=lambda pair: -pair[2])
    return pd.DataFrame(same, columns=["speaker", "other", "similarity"])


def has_common_voice(ids: Sequence[str], listen: Listen) -> bool:
    """Whether about half of the ids or more are one person, as when the interviewer was kept.

    No pair of them stands out, since such a voice passes for what the cohort has in common.
    """
    heard = listen(ids[:: len(ids) // _MOST_SAMPLED + 1], FIRST_PIECES)
    prints = [own for own in heard.values() if len(own) >= _FEWEST_PIECES]
    if len(prints) <= _MOST_IDS_A_VOICE:
        return False
    distance, by_chance = VoiceSpace(prints).distances(np.arange(len(prints))[None])
    return bool(np.quantile(distance - by_chance, 0.25) < _COMMON_DISTANCE)


def _alike_pairs(prints: Voiceprints, margin: float) -> set[tuple[str, str]]:
    """The pairs whose likeness is above the limit, or within `margin` of it."""
    names = sorted(prints)
    if len(names) < 2:
        return set()
    space = VoiceSpace([prints[name] for name in names])
    nearest = _nearest_first(space.distinctive, min(_MOST_IDS_A_VOICE, len(names)))
    pairs: set[tuple[str, str]] = set()
    # A third id of the voice would make it seem common, so larger groups are tried as a whole.
    for size in range(2, nearest.shape[1] + 1):
        groups = np.unique(np.sort(nearest[:, :size]), axis=0)
        for group in groups[by_blocks(space.likeness, groups) >= _limit(len(names), size) - margin]:
            pairs.update(combinations([names[each] for each in group], 2))
    return pairs


def _limit(ids: int, group_size: int) -> float:
    """Among many ids the closest strangers are closer; among few, little shows what all share."""
    crowd = _LIMIT_RISE * np.log(max(1, ids / _LIMIT_IDS))
    return float(_LIMIT + crowd + _ALONE_RISE / (1 + ids - group_size))


def _nearest_first(vectors: Floats, count: int) -> Indices:
    """(vectors, count): each vector itself, then its nearest others in order."""
    units = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    pairs = nearest_pairs(units, count - 1)
    cosines = np.array([units[one] @ units[other] for one, other in pairs])
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    order = np.lexsort([-np.tile(cosines, 2), own])
    everyone = np.arange(len(units))
    firsts = np.searchsorted(own[order], everyone)
    return np.column_stack([everyone, other[order][firsts[:, None] + np.arange(count - 1)]])


def _cosine(one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other)))
