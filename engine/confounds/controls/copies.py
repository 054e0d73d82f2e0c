"""Finding the same audio twice, however it was saved."""

from collections.abc import Sequence

import numpy as np

from engine.audio.fingerprint import likeness
from engine.audio.traits import Traits
from engine.confounds.controls.neighbours import linked_groups, nearest_pairs
from engine.evaluation.units import Indices

_NEIGHBOURS = 3
# docs/controls.md says how these were set, and what they miss.
_LEAST_SIGNATURE = 0.75
_LEAST_LIKENESS = 0.6
_LEAST_TOGETHER = 1.55


def find_copies(traits: Sequence[Traits]) -> Indices:
    """For each recording, the first of those that hold the same audio: itself if it has no copy.

    Signatures propose a few candidates for each, and the contours over time decide.
    """
    signatures = np.stack([each.signature for each in traits])
    # Exact copies go first, or many of them would crowd a converted one out of the candidates.
    first_with: dict[bytes, int] = {}
    original = [
        first_with.setdefault(each.signature.tobytes() + each.contour.tobytes(), index)
        for index, each in enumerate(traits)
    ]
    distinct = np.unique(original)
    converted = [
        (one, other)
        for one, other in distinct[nearest_pairs(signatures[distinct], _NEIGHBOURS)].tolist()
        if _same_audio(traits[one], traits[other])
    ]
    return linked_groups(len(traits), [*enumerate(original), *converted])


def _same_audio(one: Traits, other: Traits) -> bool:
    similarity = float(one.signature @ other.signature)
    if similarity < _LEAST_SIGNATURE:
        return False
    needed = max(_LEAST_LIKENESS, _LEAST_TOGETHER - similarity)
    return likeness(one.contour, other.contour) >= needed
