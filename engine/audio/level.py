"""Measuring level, and removing it so that gain changes no result."""

import numpy as np
from numpy.typing import NDArray

from engine.audio.ranges import Sliceable
from engine.audio.samples import SPEECH_RATE, Samples

SILENCE_DB = -120.0
_SPEECH_RMS = 0.05
_FRAME = SPEECH_RATE // 50
_FRAMES_AT_ONCE = 4096


def level_db(samples: Samples) -> float:
    """Root-mean-square level in dB below full scale, without any DC offset."""
    rms = float(samples.std()) if len(samples) else 0.0
    return max(SILENCE_DB, 20 * float(np.log10(rms))) if rms else SILENCE_DB


def normalised(samples: Samples, speech: NDArray[np.bool_]) -> Samples:
    """With no offset, and with the samples marked as speech at a standard level."""
    return (samples - samples.mean()) * (_SPEECH_RMS / max(float(samples[speech].std()), 1e-9))


def frame_levels(samples: Sliceable, frame: int = _FRAME) -> NDArray[np.float32]:
    """The root mean square of each whole frame, 20 ms by default, without any DC offset."""
    whole, step = len(samples) // frame * frame, _FRAMES_AT_ONCE * frame
    blocks = (samples[first : min(first + step, whole)] for first in range(0, whole or 1, step))
    return np.concatenate([block.reshape(-1, frame).std(axis=1) for block in blocks])


def gain_for_detection(samples: Sliceable) -> float:
    """The gain that brings the loud stretches to a standard level, before speech is known.

    It is 0 for a recording with no signal at all.
    """
    levels = frame_levels(samples)
    audible = levels[levels > 10 ** (SILENCE_DB / 20)]
    return 2 * _SPEECH_RMS / float(np.quantile(audible, 0.95)) if len(audible) else 0.0
