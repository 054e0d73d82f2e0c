"""The form that audio takes inside the engine."""

from dataclasses import dataclass
from typing import Any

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


def as_float(samples: NDArray[Any]) -> NDArray[np.float32]:
    """Whole numbers are taken to span their type, as in an audio file."""
    if samples.dtype.kind == "f":
        return samples.astype(np.float32, copy=False)
    full_scale = np.float32(2 ** (8 * samples.dtype.itemsize - 1))
    scaled = samples.astype(np.float32) / full_scale
    return scaled - 1 if samples.dtype.kind == "u" else scaled
