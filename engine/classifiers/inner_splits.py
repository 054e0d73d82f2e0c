"""Splits of the training speakers, by which a head makes its choices."""

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.training import Training
from engine.evaluation.units import Mask


def inner_folds(training: Training, count: int) -> list[Mask]:
    """The rows held out in each split, or no splits where the speakers are too few to judge by.

    Every class stays on the fitted side, so the only speaker of a class is never held out.
    """
    official = _official(training)
    if official is not None:
        return [official]
    folds = [held for held in _dealt(training, count) if _leaves_every_label(training, held)]
    return folds if folds and _varied(training, np.any(folds, axis=0)) else []


def inner_holdout(training: Training, count: int) -> Mask | None:
    """One part in `count`, or a larger one where that is needed to hold two classes."""
    for parts in range(count, 1, -1):
        folds = [held for held in inner_folds(training, parts) if _varied(training, held)]
        if folds:
            return max(folds, key=lambda held: len(training.within(held).classes))
    return None


def _official(training: Training) -> Mask | None:
    if training.development is None:
        return None
    held = np.isin(training.speakers, training.speakers[training.development])
    return held if _varied(training, held) and _leaves_every_label(training, held) else None


def _dealt(training: Training, count: int) -> list[Mask]:
    """Like cards, from a pack in which speakers with like labels lie together."""
    _, people = np.unique(training.speakers, return_inverse=True)
    ranks, movable = _ranks(training, people)
    shuffled = np.random.default_rng(training.seed).permutation(np.flatnonzero(movable))
    folds = np.full(len(ranks), -1)
    folds[shuffled[np.argsort(ranks[shuffled], kind="stable")]] = np.arange(len(shuffled)) % count
    return [folds[people] == fold for fold in range(min(count, len(shuffled)))]


def _ranks(training: Training, people: NDArray[np.intp]) -> tuple[NDArray[np.number], Mask]:
    """Each speaker's mean amount or rarest class, and whether training can do without them."""
    rows = np.bincount(people)
    if not training.target.classes:
        return np.bincount(people, training.labels) / rows, rows > 0
    holds = np.zeros((len(rows), len(training.classes)), dtype=bool)
    holds[people, training.codes] = True
    holders = holds.sum(axis=0)
    rarest_first = np.argsort(holders, kind="stable")
    return holds[:, rarest_first].argmax(axis=1), holds[:, holders == 1].sum(axis=1) == 0


def _varied(training: Training, rows: Mask) -> bool:
    return len(np.unique(training.labels[rows])) > 1


def _leaves_every_label(training: Training, held: Mask) -> bool:
    """Of amounts, two will do."""
    return len(np.unique(training.labels[~held])) >= max(2, len(training.classes))
