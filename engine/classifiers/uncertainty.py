"""How far a model's score wanders while the speaker's state stays the same."""

import numpy as np
from numpy.typing import NDArray

_FOUR_IN_FIVE = 1.2816
"""Standard deviations on either side."""
_SUREST = 1e-4


def score_spread(scores: NDArray[np.float64], speakers: NDArray[np.str_]) -> float | None:
    """The deviation of windows' log odds about their own speaker's mean."""
    logits = _log_odds(scores)
    names, people = np.unique(speakers, return_inverse=True)
    if len(logits) <= len(names):
        return None
    deviations = logits - (np.bincount(people, logits) / np.bincount(people))[people]
    return float(np.sqrt(deviations @ deviations / (len(logits) - len(names))))


def band_around(score: float, spread: float) -> tuple[float, float]:
    edges = _log_odds(np.array([score])) + np.array([-1, 1]) * _FOUR_IN_FIVE * spread
    low, high = 1 / (1 + np.exp(-edges))
    return min(float(low), score), max(float(high), score)


def _log_odds(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    bounded = scores.clip(_SUREST, 1 - _SUREST)
    return np.log(bounded / (1 - bounded))
