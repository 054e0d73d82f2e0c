"""Faults of a recording."""

import numpy as np

from engine.audio.samples import Samples

_NEAR_CEILING = 0.99
# Codecs and resamplers overshoot full scale a little. Beyond this, the file has another scale.
_OVERSHOOT = 1.5


def clipped_share(samples: Samples) -> float:
    """The share of samples at full scale."""
    if not len(samples):
        return 0.0
    magnitude = np.abs(samples)
    peak = magnitude.max()
    ceiling = peak if peak > _OVERSHOOT else 1.0
    return float(np.mean(magnitude >= _NEAR_CEILING * ceiling))
