"""Folds that never put one speaker on both sides."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import VoxlensError

_MOST_STRATA = 20
"""Labels with more distinct values than this are a quantity, and are stratified by quartile."""


def speaker_folds(
    speakers: NDArray[np.str_], count: int, seed: int = 0, labels: ArrayLike | None = None
) -> NDArray[np.int64]:
    """The fold of each row, from 0. The order of the rows makes no difference.

    With labels the folds are stratified, so every training set has both classes of a binary
    target as long as two speakers have each.
    """
    names, speaker = np.unique(speakers, return_inverse=True)
    if count < 2:
        raise VoxlensError(f"Cross-validation needs at least 2 folds, not {count}. Ask for more.")
    if len(names) < count:
        remedy = f"Use {len(names)} folds or fewer, or add" if len(names) > 1 else "Add"
        raise VoxlensError(
            f"There are fewer speakers ({len(names)}) than folds ({count}), and a speaker is "
            f"never split between folds. {remedy} more speakers."
        )
    folds = np.empty(len(names), dtype=np.int64)
    folds[_dealing_order(speaker, seed, labels)] = np.arange(len(names)) % count
    return folds[speaker]


def speaker_parts(
    speakers: NDArray[np.str_],
    shares: Sequence[float],
    seed: int = 0,
    labels: ArrayLike | None = None,
) -> NDArray[np.int64]:
    """The part of each row, with speakers dealt in these shares, and at least one to each."""
    names, speaker = np.unique(speakers, return_inverse=True)
    if len(names) < len(shares):
        raise VoxlensError(
            f"There are fewer speakers ({len(names)}) than parts of the split ({len(shares)}), "
            "and a speaker is never in two. Add more speakers, or use folds."
        )
    due = np.array(shares) / sum(shares) * len(names)
    sizes = np.ones(len(shares), dtype=np.int64)
    for _ in range(len(names) - len(shares)):
        sizes[np.argmax(due - sizes)] += 1
    # Each part is spread evenly along the order, and so over the classes.
    places = np.concatenate([(np.arange(size) + 0.5) / size for size in sizes])
    dealt = np.repeat(np.arange(len(shares)), sizes)[np.argsort(places, kind="stable")]
    parts = np.empty(len(names), dtype=np.int64)
    parts[_dealing_order(speaker, seed, labels)] = dealt
    return parts[speaker]


def leave_one_speaker_out(speakers: NDArray[np.str_]) -> NDArray[np.int64]:
    """One fold a speaker, in the order of their names."""
    names, speaker = np.unique(speakers, return_inverse=True)
    if len(names) < 2:
        raise VoxlensError("Leaving one speaker out needs at least 2 speakers. Add more speakers.")
    return speaker.astype(np.int64)


def _dealing_order(
    speaker: NDArray[np.intp], seed: int, labels: ArrayLike | None
) -> NDArray[np.intp]:
    order = np.random.default_rng(seed).permutation(int(speaker.max()) + 1)
    if labels is None:
        return order
    return order[np.argsort(_strata(speaker, np.asarray(labels))[order], kind="stable")]


def _strata(speaker: NDArray[np.intp], labels: NDArray) -> NDArray:
    """A key for each speaker. Neighbours in its order are dealt to different folds."""
    values, label, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    mean = np.bincount(speaker, label) / np.bincount(speaker)
    if len(values) <= 2:
        return mean
    if len(values) > _MOST_STRATA:
        return np.searchsorted(np.quantile(mean, [0.25, 0.5, 0.75]), mean)
    commonness = np.argsort(np.argsort(sizes, kind="stable"))
    rarest = np.full(len(mean), len(values))
    np.minimum.at(rarest, speaker, commonness[label])
    return rarest
