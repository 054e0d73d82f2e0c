"""What a recording says of the room and the equipment, without the voice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.audio.level import SILENCE_DB
from engine.audio.samples import SPEECH_RATE

FRAME, HOP = 1024, 256
BIN_HZ = SPEECH_RATE / FRAME
BAND_EDGES_HZ = np.array(
    [30, 90, 160, 250, 400, 600, 900, 1300, 1800, 2400, 3100, 3800, 4600, 5500, 6500, 7400]
)
# Breaths come before speech and reverberation after it, and both grow with its loudness.
_BEFORE_SPEECH, _AFTER_SPEECH = SPEECH_RATE // 10, SPEECH_RATE // 5
_FEWEST_FRAMES = 4
_BANDWIDTH_RANGE = 1e-6
"""Of power: 60 dB. No voice falls this far across the spectrum, so only a filter does."""


def band_powers(spectra: NDArray[np.float32]) -> NDArray[np.float32]:
    """From (frames, bins) to (frames, bands), as mean squares of full scale."""
    edges = np.round(BAND_EDGES_HZ / BIN_HZ).astype(int)
    hann_gain = 3 / 16 * FRAME**2
    return (np.add.reduceat(spectra, edges, axis=1)[:, :-1] / hann_gain).astype(np.float32)


def pause_frames(frames: int, speech: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
    """The frames well clear of speech, or none where they are too few to measure."""
    paused = np.ones(frames, dtype=np.bool_)
    for start, end in speech:
        first = max(0, (start - _BEFORE_SPEECH - FRAME) // HOP)
        paused[first : (end + _AFTER_SPEECH) // HOP + 1] = False
    return paused & (paused.sum() >= _FEWEST_FRAMES)


def noise_floor(levels: NDArray[np.float32], paused: NDArray[np.bool_]) -> NDArray[np.float32]:
    """In each band, the quietest third of the pauses; with no pause, the quietest few frames.

    Digital silence is padding and not the room, unless the pauses hold nothing else.
    """
    live = levels.max(axis=1) > SILENCE_DB
    choices = (paused & live, paused, live, np.ones_like(live))
    chosen = next((each for each in choices if each.sum() >= _FEWEST_FRAMES), choices[-1])
    count = max(_FEWEST_FRAMES, (chosen & paused).sum() // 3)
    return np.sort(levels[chosen], axis=0)[:count].mean(axis=0)


def bandwidth_hz(spectrum: NDArray[np.floating]) -> float:
    """The highest frequency that the long-term spectrum reaches."""
    lowest = round(BAND_EDGES_HZ[1] / BIN_HZ)
    reached = np.flatnonzero(spectrum >= _BANDWIDTH_RANGE * spectrum[lowest:].max())
    # Above the last band, resamplers differ more than recordings do.
    return float(min(reached[-1] * BIN_HZ, BAND_EDGES_HZ[-1]))
