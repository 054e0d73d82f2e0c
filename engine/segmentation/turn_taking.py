"""Giving each cell of speech a speaker, given that speakers seldom change without a pause."""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax

from engine.segmentation.voice_cues import VoiceCues
from engine.segmentation.voice_groups import Rows, Shares, centres_of

_VOICE_EVIDENCE, _TIMBRE_EVIDENCE, _SPECTRUM_EVIDENCE = 2.0, 1.4, 14.0
_CHANGE_AT_PAUSE, _CHANGE_IN_SPEECH = 0.5, 0.01
_ROUNDS = 3

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Attribution:
    chances: Values
    """(cells, speakers), in view of the cells before and after."""
    evidence: Values
    """(cells, speakers): log likelihoods, from the sound alone."""
    shares: Shares
    """Of the clips, as `chances` implies."""


def attribute(cues: VoiceCues, shares: Shares) -> Attribution:
    """From a rough grouping of the clips, learn each voice and reassign the cells, in turn."""
    grid = cues.grid
    after_pause = np.array([True, *(a.end < b.start for a, b in pairwise(grid.cells))])
    changes = np.where(after_pause, _CHANGE_AT_PAUSE, _CHANGE_IN_SPEECH)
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


def _squared_distances(rows: Rows, shares: Shares) -> Values:
    return cdist(rows, centres_of(rows, shares), "sqeuclidean")


def _in_context(evidence: Values, changes: Values) -> Values:
    """The forward-backward algorithm, where a cell draws a new speaker with chance `changes`."""
    likelihoods = softmax(evidence, axis=1).clip(1e-12)
    chances = likelihoods * _foreseen(likelihoods, np.roll(changes, -1))
    chances *= _foreseen(likelihoods[::-1], changes[::-1])[::-1]
    return chances / chances.sum(axis=1, keepdims=True)


def _foreseen(likelihoods: Values, changes_after: Values) -> Values:
    """Each cell's chances from the cells before it alone.

    A loop over single cells is slow. So runs of cells step side by side: first to learn what each
    run makes of any belief, and then from the belief that it really starts with.
    """
    cells, speakers = likelihoods.shape
    length = isqrt(cells)
    runs = -(-cells // length)
    by_step = np.resize(likelihoods, (runs, length, speakers)).transpose(1, 2, 0).copy()
    steps = list(zip(by_step, np.resize(changes_after, (runs, length)).T.copy(), strict=True))

    def advance(beliefs: Values, likely: Values, change: Values) -> Values:
        """Of (any, speakers, runs), scaled so that each run's sum to 1."""
        beliefs = beliefs * likely
        totals = beliefs.sum(axis=1, keepdims=True)
        scale = totals.sum(axis=0)
        return beliefs * ((1 - change) / scale) + totals * (change / speakers / scale)

    effects = np.eye(speakers)[:, :, None]
    for step in steps:
        effects = advance(effects, *step)
    beliefs = np.full((length, speakers, runs), 1 / speakers)
    for run in range(1, runs):
        start = beliefs[0, :, run - 1] @ effects[:, :, run - 1]
        beliefs[0, :, run] = start / start.sum()
    for at, step in enumerate(steps[:-1]):
        beliefs[at + 1] = advance(beliefs[at : at + 1], *step)[0]
    return beliefs.transpose(2, 0, 1).reshape(-1, speakers)[:cells]
