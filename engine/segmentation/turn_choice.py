"""Trying several ways to share the speech out, and keeping the one with the clearest voices."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from engine.segmentation.turn_taking import Attribution, attribute
from engine.segmentation.voice_cues import VoiceCues
from engine.segmentation.voice_groups import (
    Rows,
    Shares,
    centres_of,
    even_grouping,
    groupings,
    squared_gaps,
    trust_in_pairs,
)

_MOST_ESTIMATED = 6
_TIMBRE_BESIDE_EMBEDDINGS, _TIMBRE_BESIDE_VOICES, _TIMBRE_IN_SEPARATION = 0.25, 0.55, 0.04
_DOUBT, _TRUST_POWER = 0.15, 1.5
_MARGIN_OVER_MERGED = 1.3
_CLEAR_SECOND_VOICE, _CLEAR_FURTHER_VOICE = 1.8, 2.4


def clearest_attribution(cues: VoiceCues, speakers: int | None, apart: float) -> Attribution:
    """To `speakers`, or as many as can be formed. None takes the most that are all clear."""
    seconds, timbre = cues.grid.clip_seconds(), cues.grid.clip_means(cues.sounds.timbre)
    raw = np.hstack([cues.embeddings, _TIMBRE_BESIDE_EMBEDDINGS * timbre])
    projected = np.hstack([cues.voices, _TIMBRE_BESIDE_VOICES * timbre])
    merged = groupings(raw, seconds, speakers or _MOST_ESTIMATED)
    for count in range(min(speakers or _MOST_ESTIMATED, max(merged)), 1, -1):
        best = attribute(cues, merged[count])
        even = attribute(cues, even_grouping(projected, seconds, count))
        # An even split is less misled by a few shouts, but would halve an interview's participant.
        if _clarity(cues, even) > _MARGIN_OVER_MERGED * _clarity(cues, best):
            best = even
        enough = _CLEAR_SECOND_VOICE if count == 2 else _CLEAR_FURTHER_VOICE
        if speakers or (_clarity(cues, best) >= enough and _separation(cues, best) >= apart):
            return best
    return attribute(cues, merged[1])


def _clarity(cues: VoiceCues, found: Attribution) -> float:
    """Of the two speakers who are hardest to tell apart."""
    views = (
        _contrasts(cues.voices, found.shares)
        * _contrasts(cues.spectra, found.chances)
        * squared_gaps(cues.sounds.timbre, found.chances)
    )
    return float(np.min(np.cbrt(views) * trust_in_pairs(found.shares, _DOUBT) ** _TRUST_POWER))


def _separation(cues: VoiceCues, found: Attribution) -> float:
    """Of the closest two, on the encoder's own scale."""
    of_timbre = _TIMBRE_IN_SEPARATION * squared_gaps(cues.sounds.timbre, found.chances)
    return float(np.min(squared_gaps(cues.embeddings, found.shares) + of_timbre))


def _contrasts(rows: Rows, shares: Shares) -> NDArray[np.float64]:
    """For each pair of groups, their squared gap over their variance along that same line.

    One voice that is cut in two has rows all along the line. Two voices leave its middle empty.
    """
    centres = centres_of(rows, shares)
    products, contrasts = rows @ centres.T, []
    for one, other in combinations(range(len(centres)), 2):
        along, weights = products[:, [one]] - products[:, [other]], shares[:, [one, other]]
        ends = centres[[one, other]] @ (centres[one] - centres[other])
        variance = (weights * (along - ends) ** 2).sum() / max(weights.sum(), 1e-9)
        contrasts.append((ends[0] - ends[1]) ** 2 / max(variance, 1e-9))
    return np.array(contrasts)
