"""A cohort's voices, measured against how one person's speech varies and how the others differ."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.evaluation.units import Floats, Indices
from resources import RESOURCES

PRIOR = RESOURCES / "speaker_encoder" / "voice_prior.npz"
_IDS_AT_ONCE = 256
# docs/methods/controls.md says how these were set.
_PRIOR_PIECES = 200
_SHRINKAGE = 0.3
_RIDGE, _RIDGE_IDS = 10, 40
_EXCESS_WEIGHT, _BREVITY_WEIGHT, _ODDNESS_WEIGHT = 0.5, 0.05, 0.3
_USUAL_RARITY, _USUAL_REMOTENESS = 0.2, 0.3
_LEAST_BY_CHANCE, _FULL_DOUBT = 0.6, 0.12


class VoiceSpace:
    """Built from each id's pieces. Ids are then known by their place in that sequence."""

    def __init__(self, prints: Sequence[NDArray[np.float32]]) -> None:
        centre, usual_within = voice_prior()
        self._counts = np.array([len(pieces) for pieces in prints])
        means = np.array([pieces.mean(axis=0) for pieces in prints], dtype=float)
        scatter, freedom = scatter_within(prints)
        within = (scatter + _PRIOR_PIECES * usual_within) / (freedom + _PRIOR_PIECES)
        identity = np.eye(len(within))
        shrunk = within + _SHRINKAGE * within.diagonal().mean() * identity
        self._piece_noise = np.linalg.solve(shrunk, within).trace()
        self._voices = _whitened(means - centre, shrunk)
        # What many ids share, such as a sex, a language or a room, then counts for little.
        ridge = _RIDGE * max(1, len(prints) / _RIDGE_IDS)
        self.distinctive = _whitened(self._voices, self._voices.T @ self._voices + ridge * identity)

    def likeness(self, groups: Indices) -> Floats:
        """For each row of ids, how much the least alike two of them sound like one person."""
        one, other = np.triu_indices(groups.shape[1], 1)
        # By Woodbury's identity, the products as if the group had been left out of the whitening.
        # Left in, a voice under two ids would be discounted as something that ids share.
        inside = _products(self.distinctive, groups)
        products = np.linalg.solve(np.eye(groups.shape[1]) - inside, inside)
        sizes = np.sqrt(products[:, one, one] * products[:, other, other])
        distance, brevity = self.distances(groups)
        # The distance beyond what hearing so few pieces of one person would give.
        excess = np.log((distance / brevity).clip(1))
        # A shared channel cannot explain ids that were heard at length and differ in nothing.
        doubt = ((distance - _LEAST_BY_CHANCE * brevity) / _FULL_DOUBT).clip(0, 1)
        likeness = (
            products[:, one, other] / sizes
            - _EXCESS_WEIGHT * excess**2
            - _BREVITY_WEIGHT * brevity
            - _ODDNESS_WEIGHT * doubt * (self._rarity(groups, sizes) + self._remoteness(groups))
        )
        return likeness.min(axis=1)

    def distances(self, groups: Indices) -> tuple[Floats, Floats]:
        """Of each pair in each row of ids: the squared distance, and that of one person's."""
        one, other = np.triu_indices(groups.shape[1], 1)
        plain = _products(self._voices, groups)
        distance = plain[:, one, one] + plain[:, other, other] - 2 * plain[:, one, other]
        brevity = 1 / self._counts[groups[:, one]] + 1 / self._counts[groups[:, other]]
        return distance / self._piece_noise, brevity

    def _rarity(self, groups: Indices, sizes: Floats) -> Floats:
        """Two people on a microphone that nobody else used are both unlike all the others."""
        leverage = (self.distinctive**2).sum(axis=1)
        left_out = np.log(leverage / (1 - leverage))
        others = len(left_out) - groups.shape[1]
        of_others = left_out.sum() - left_out[groups].sum(axis=1, keepdims=True)
        return ((others * np.log(sizes) - of_others) / (others + 1) - _USUAL_RARITY).clip(0)

    def _remoteness(self, groups: Indices) -> Floats:
        """A site's poor line moves its voices far from ordinary ones, and closer together."""
        far = np.log((self._voices**2).sum(axis=1))
        beyond = far[groups].mean(axis=1, keepdims=True) - np.quantile(far, 0.25)
        return (beyond - _USUAL_REMOTENESS).clip(0)


def scatter_within(prints: Sequence[NDArray[np.float32]]) -> tuple[Floats, int]:
    """The scatter of pieces around their own id's mean, and its degrees of freedom."""
    scatter = np.zeros((prints[0].shape[1],) * 2)
    for first in range(0, len(prints), _IDS_AT_ONCE):
        some = prints[first : first + _IDS_AT_ONCE]
        deviations = np.concatenate([pieces - pieces.mean(axis=0) for pieces in some])
        scatter += deviations.T @ deviations
    return scatter, sum(map(len, prints)) - len(prints)


@cache
def voice_prior() -> tuple[Floats, Floats]:
    """Where voices lie, and how one voice varies."""
    with np.load(PRIOR) as prior:
        return prior["centre"], prior["within"]


def _whitened(vectors: Floats, covariance: Floats) -> Floats:
    return np.linalg.solve(np.linalg.cholesky(covariance), vectors.T).T


def _products(vectors: Floats, groups: Indices) -> Floats:
    members = vectors[groups]
    return members @ members.swapaxes(1, 2)
