"""Finding one voice under two ids."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.controls.neighbours import nearest_pairs
from engine.evaluation.units import Floats, Indices

Voiceprints = Mapping[str, NDArray[np.float32]]
"""For each id, a unit vector for each piece of its speech that was heard."""
Listen = Callable[[Sequence[str], int], Voiceprints]
"""Hears up to this many pieces of each id."""

FIRST_PIECES, MOST_PIECES = 10, 32
_RIVALS = 3
# docs/controls.md says how these were set, and what they miss.
_FARTHEST_RIVAL = 0.12
_LIMIT, _LIMIT_IDS, _LIMIT_FALL = 0.014, 40, 0.2
_SUSPECT_LIMITS = 3
_BREVITY_ALLOWANCE = 0.35


def find_same_voices(ids: Sequence[str], listen: Listen) -> pd.DataFrame:
    """The pairs that sound like one person: speaker, other, similarity.

    Everybody is heard briefly, and then the ids of close pairs at length.
    """
    # In a larger cohort the closest strangers are closer.
    limit = _LIMIT * (_LIMIT_IDS / max(len(ids), _LIMIT_IDS)) ** _LIMIT_FALL
    prints = listen(ids, FIRST_PIECES)
    pairs = _close_pairs(prints)
    suspects = pairs[pairs["apartness"] <= _SUSPECT_LIMITS * limit]
    at_length = listen(sorted({*suspects["speaker"], *suspects["other"]}), MOST_PIECES)
    pairs = _close_pairs({**prints, **at_length})
    heard = pairs["speaker"].isin(at_length) & pairs["other"].isin(at_length)
    same = pairs[heard & (pairs["apartness"] <= limit)]
    return same.drop(columns="apartness").reset_index(drop=True)


def _close_pairs(prints: Voiceprints) -> pd.DataFrame:
    """Each id with its nearest, closest first: speaker, other, similarity, apartness.

    Apartness is the cosine distance, times its ratio to the pair's distance from their rivals. In
    a large cohort, or through one poor microphone, many voices are close, and the ratio says so.
    """
    names = np.array(sorted(prints), dtype=np.str_)
    if len(names) < 2:
        return pd.DataFrame(columns=["speaker", "other", "similarity", "apartness"])
    voices, blur = _mean_voices([prints[name] for name in names])
    pairs = nearest_pairs(voices, 2 * _RIVALS)
    distance = np.array([1 - voices[one] @ voices[other] for one, other in pairs]).clip(0)
    rivals = _rival_distances(pairs, distance, blur)
    # Little speech puts everybody further apart, one person's two ids included.
    counts = np.array([len(prints[name]) for name in names])
    allowance = (MOST_PIECES / counts[pairs]).mean(axis=1) ** _BREVITY_ALLOWANCE
    table = pd.DataFrame(
        {
            "speaker": names[pairs[:, 0]],
            "other": names[pairs[:, 1]],
            "similarity": 1 - distance.astype(float),
            "apartness": distance**2 / rivals / allowance,
        }
    )
    return table.sort_values("apartness", kind="stable")


def _mean_voices(prints: Sequence[NDArray[np.float32]]) -> tuple[NDArray[np.float32], Floats]:
    """Each id's unit mean, and the distance that hearing so little of it adds to any comparison."""
    means = np.stack([pieces.mean(axis=0) for pieces in prints])
    counts = np.array([len(pieces) for pieces in prints])
    lengths = np.linalg.norm(means, axis=1).clip(1e-6)
    spread = counts @ (1 - lengths**2) / max(1, (counts - 1).sum())
    return means / lengths[:, None], spread / (2 * counts * lengths**2)


def _rival_distances(pairs: Indices, distance: Floats, blur: Floats) -> Floats:
    """For each pair, how far its ids are from their next nearest, had those been heard as long."""
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    unblurred = np.tile(distance, 2) - blur[other]
    order = np.lexsort([unblurred, own])
    rank = np.empty(len(own), dtype=np.intp)
    rank[order] = np.arange(len(own)) - np.searchsorted(own[order], own[order])
    nearest = np.full((len(blur), _RIVALS), _FARTHEST_RIVAL)
    nearest[own[rank < _RIVALS], rank[rank < _RIVALS]] = unblurred[rank < _RIVALS]
    # The second nearest apart from the partner, since the nearest may be a third id of the voice.
    rival = np.where(rank < _RIVALS - 1, nearest[own, -1], nearest[own, -2]) + blur[other]
    return np.sqrt(rival.clip(1e-3, _FARTHEST_RIVAL).reshape(2, -1).prod(axis=0))
