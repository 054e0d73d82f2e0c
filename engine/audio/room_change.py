"""Whether speech was recorded in another room, or over another line, than some earlier speech.

All levels are relative to the speech's own, so gain plays no part. Quiet speech then lifts the
floor as noise does, so only changes larger than a voice can make are counted.
"""

import numpy as np
from numpy.typing import NDArray

from engine.audio import room
from engine.audio.samples import Samples
from engine.audio.spectra import power_spectra

_FIRST_BAND = 3
"""Below 250 Hz lie the voice's pitch and a hand on the table."""
WIDTH = len(room.BAND_EDGES_HZ) - _FIRST_BAND
_QUIETEST_DB = -56.0
"""A floor below this masks nothing, whether it is a booth's or digital silence."""
# docs/methods/scoring.md says how these were set.
_TREBLE_DB = 32.0
_RISE_DB, _AUDIBLE_DB = 15.0, -22.0
_LESSER_RISE_DB, _OTHER_COLOUR_DB, _FAINT_DB = 5.0, 6.0, -27.0

Profiles = NDArray[np.float32]


def room_profile(samples: Samples) -> Profiles:
    """In dB below the whole: the floor in each band, and last the level above 5.5 kHz."""
    padded = np.pad(samples, (0, max(0, room.FRAME - len(samples))))
    blocks = power_spectra(padded, room.FRAME, room.HOP)
    powers = np.concatenate([room.band_powers(spectra) for spectra in blocks])
    levels = 10 * np.log10(powers / max(powers.sum(axis=1).mean(), 1e-30) + 1e-12)
    floor = np.quantile(levels[:, _FIRST_BAND:], 0.1, axis=0).clip(_QUIETEST_DB)
    treble = 10 * np.log10((10 ** (levels[:, -2:] / 10)).mean(axis=0))
    return np.append(floor, treble.mean()).astype(np.float32)


def room_changed(profiles: Profiles, usual: Profiles) -> NDArray[np.bool_]:
    """For each row of `profiles`."""
    rises = profiles[:, :-1] - usual[:-1]
    rise, colour = rises.mean(axis=1), rises.std(axis=1)
    noise = 10 * np.log10((10 ** (profiles[:, :-1] / 10)).sum(axis=1))
    return (
        (np.abs(profiles[:, -1] - usual[-1]) > _TREBLE_DB)
        | ((rise > _RISE_DB) & (noise > _AUDIBLE_DB))
        | ((rise > _LESSER_RISE_DB) & (colour > _OTHER_COLOUR_DB) & (noise > _FAINT_DB))
    )
