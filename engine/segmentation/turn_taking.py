"""Giving each cell of speech a speaker, given that speakers seldom change without a pause."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax

from engine.segmentation.voice_cues import VoiceCues
from engine.segmentation.voice_groups import Rows, Shares, centres_of

_VOICE_EVIDENCE, _TIMBRE_EVIDENCE, _SPECTRUM_EVIDENCE = 2.0, 1.4, 14.0
_CHANGE_AT_PAUSE, _CHANGE_IN_SPEECH = 0.5, 0.01
_ROUNDS = 3


@dataclass(frozen=True)
class Attribution:
    chances: NDArray[np.float64]
    """(cells, speakers), in view of the cells before and after."""
    evidence: NDArray[np.float64]
    """(cells, speakers): log likelihoods, from the sound alone."""
    shares: Shares
    """Of the clips, as `chances` implies."""


def attribute(cues: VoiceCues, shares: Shares) -> Attribution:
    """From a rough grouping of the clips, learn each voice and reassign the cells, in turn."""
    grid = cues.grid
    after_pause = np.array([True, *(a.end < b.start for a, b in pairwise(grid.cells))])
    changes = np.where(after_pause, _CHANGE_AT_PAUSE, _CHANGE_IN_SPEECH).tolist()
    seconds = shares.sum(axis=1, keepdims=True)
    chances = grid.cover @ (shares > 0)
    for _ in range(_ROUNDS):
        distances = _squared_distances(cues.embeddings, shares)
        # In units of one speaker's own spread, so that any encoder's scale will do.
        spread = max(distances.min(axis=1).mean(), 1e-6)
        evidence = -0.5 * (
            _VOICE_EVIDENCE * (grid.cover @ distances) / spread
            + _TIMBRE_EVIDENCE * _squared_distances(cues.sounds.timbre, chances)
            + _SPECTRUM_EVIDENCE * _squared_distances(cues.spectra, chances)
        )
        chances = _in_context(evidence, changes)
        # Squared, so that a clip with two voices in it counts little for either.
        shares = seconds * (grid.cover.T @ chances / grid.cover.sum(axis=0)[:, None]) ** 2
    return Attribution(chances, evidence, shares)


def _squared_distances(rows: Rows, shares: Shares) -> NDArray[np.float64]:
    return cdist(rows, centres_of(rows, shares), "sqeuclidean")


def _in_context(evidence: NDArray[np.float64], changes: list[float]) -> NDArray[np.float64]:
    """The forward-backward algorithm, where a cell draws a new speaker with chance `changes`."""
    likelihoods = softmax(evidence, axis=1).clip(1e-12)
    speakers = evidence.shape[1]
    chances = np.empty(evidence.shape)
    belief = np.full(speakers, 1 / speakers)
    for cell, change in enumerate(changes):
        belief = ((1 - change) * belief + change / speakers) * likelihoods[cell]
        chances[cell] = belief = belief / belief.sum()
    future = np.ones(speakers)
    for cell, change in reversed(list(enumerate(changes))):
        chances[cell] *= future
        future = future * likelihoods[cell]
        future = (1 - change) * future / future.sum() + change / speakers
    return chances / chances.sum(axis=1, keepdims=True)
