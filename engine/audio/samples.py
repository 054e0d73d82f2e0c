"""The form that audio takes inside the engine."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""Mono, with full scale at 1."""

SPEECH_RATE = 16_000
"""The rate of everything that is analysed."""


@dataclass(frozen=True)
class Audio:
    samples: Samples
    rate: int
    recorded_rate: int
    """The file's own rate, before any resampling."""
    notice: str = ""
    """What a user must be told about the file, such as that it is cut off."""
