"""Finding the same audio twice, however it was saved."""

from collections.abc import Sequence
from hashlib import sha256

import numpy as np

from engine.audio.fingerprint import likeness
from engine.audio.traits import Traits
from engine.confounds.controls.neighbours import linked_groups, nearest_pairs
from engine.evaluation.units import Indices
from engine.evaluation.vectors import computed

_NEIGHBOURS = 3
# docs/methods/controls.md says how these were set, and what they miss.
_LEAST_SIGNATURE = 0.75
_LEAST_LIKENESS = 0.6
_LEAST_TOGETHER = 1.55


def find_copies(traits: Sequence[Traits]) -> Indices:
    """For each recording, the first of those that hold the same audio: itself if it has no copy.

    Signatures propose a few candidates for each, and the contours over time decide.
    """
    # Exact copies go first, or many of them would crowd a converted one out of the candidates.
    first_with: dict[bytes, int] = {}
    digests = (sha256(each.signature.tobytes() + each.contour.tobytes()) for each in traits)
    original = np.array([first_with.setdefault(d.digest(), at) for at, d in enumerate(digests)])
    distinct = np.unique(original)
    signatures = computed(
        lambda rows: np.array([traits[each].signature for each in distinct[rows].tolist()]),
        len(distinct),
        len(traits[0].signature),
    )
    candidates = distinct[nearest_pairs(signatures, _NEIGHBOURS)]
    same = (_same_audio(traits[one], traits[other]) for one, other in candidates)
    converted = candidates[np.fromiter(same, bool)]
    exact = np.column_stack([np.arange(len(traits)), original])
    return linked_groups(len(traits), np.vstack([exact, converted]))


def _same_audio(one: Traits, other: Traits) -> bool:
    similarity = float(one.signature @ other.signature)
    if similarity < _LEAST_SIGNATURE:
        return False
    needed = max(_LEAST_LIKENESS, _LEAST_TOGETHER - similarity)
    return likeness(one.contour, other.contour) >= needed
