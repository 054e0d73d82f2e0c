"""The weighted area under the ROC curve, in which a tie counts half.

scikit-learn would sort again for each speaker left out and for each resample. Here one sort serves.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.evaluation.units import Floats, Indices, Mask, divide, renumber, sum_by

_COLUMNS_AT_ONCE = 64


def auc(labels: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The chance that a row labelled 1 outscores one labelled 0. NaN without both."""
    positive = np.asarray(labels) == 1
    weight = np.ones(len(positive)) if weights is None else np.asarray(weights, dtype=float)
    fpr, tpr = roc_curve(positive, np.asarray(scores, dtype=float), weight)
    return float(np.trapezoid(tpr, fpr)) if len(positive) else np.nan


def roc_curve(positive: Mask, scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """False and true positive rates from (0, 0) to (1, 1), a point for each distinct score."""
    level = renumber(-scores) + 1
    false = np.bincount(level, weights * ~positive, minlength=1).cumsum()
    true = np.bincount(level, weights * positive, minlength=1).cumsum()
    return divide(false, false[-1]), divide(true, true[-1])


def auc_without_each(positive: Mask, scores: Floats, weights: Floats, speakers: Indices) -> Floats:
    """The AUC of everybody, then without each speaker in turn, from one sort."""
    cases, controls = weights * positive, weights * ~positive
    level = renumber(scores)
    beaten = _weight_below(level, controls)
    beaten_by = cases.sum() - _weight_below(level, cases)
    own_cases, own_controls = np.bincount(speakers, cases), np.bincount(speakers, controls)
    # A pair within one speaker is among both the wins of their cases and the losses of their
    # controls, but must be taken away once only.
    own_level = renumber(speakers * (level.max() + 1) + level)
    earlier_speakers = own_controls.cumsum() - own_controls
    own_beaten = _weight_below(own_level, controls) - earlier_speakers[speakers]
    lost = np.bincount(speakers, cases * (beaten - own_beaten) + controls * beaten_by)
    wins = cases @ beaten - np.r_[0, lost]
    wins_a_case = divide(wins, cases.sum() - np.r_[0, own_cases])
    return divide(wins_a_case, controls.sum() - np.r_[0, own_controls]).clip(0, 1)


def auc_resampled(
    positive: Mask, scores: Floats, weights: Floats, speakers: Indices, draws: NDArray
) -> Floats:
    """The AUC of each column of `draws`, which says how often each speaker was drawn."""
    order = np.argsort(scores, kind="stable")
    cases, controls = order[positive[order]], order[~positive[order]]
    under = np.searchsorted(scores[controls], scores[cases], side="left")
    up_to = np.searchsorted(scores[controls], scores[cases], side="right")

    def beaten(counts: NDArray) -> Floats:
        """By each case, with the controls' speakers counted as in each column."""
        below = np.zeros((len(controls) + 1, counts.shape[1]))
        np.cumsum(counts[speakers[controls]] * weights[controls, None], axis=0, out=below[1:])
        return (below[under] + below[up_to]) * (weights[cases, None] / 2)

    people = len(draws)
    if people < draws.shape[1] / 2:
        # With few speakers, it is quicker to find once how often each one beats each other.
        parts = [sum_by(speakers[cases], beaten(some), people) for some in _columns(np.eye(people))]
        wins = np.einsum("sr,sr->r", draws, np.hstack(parts) @ draws)
    else:
        each = [np.einsum("ur,ur->r", d[speakers[cases]], beaten(d)) for d in _columns(draws)]
        wins = np.concatenate(each)
    sides = [np.bincount(speakers[rows], weights[rows], people) for rows in (cases, controls)]
    return divide(wins, np.hstack([np.prod(sides @ some, axis=0) for some in _columns(draws)]))


def _columns(counts: NDArray) -> list[NDArray]:
    """A few at a time, since each grows to the length of the cohort."""
    firsts = range(0, counts.shape[1], _COLUMNS_AT_ONCE)
    return [np.ascontiguousarray(counts[:, at : at + _COLUMNS_AT_ONCE]) for at in firsts]


def _weight_below(level: Indices, weights: Floats) -> Floats:
    """For each row, the weight at lower levels and half of that at its own."""
    at_level = np.bincount(level, weights)
    return (at_level.cumsum() - at_level / 2)[level]
