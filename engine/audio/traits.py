"""All that the controls need from a recording, from one pass over its spectrum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.audio import fingerprint, room
from engine.audio.level import SILENCE_DB
from engine.audio.samples import Audio
from engine.audio.spectra import power_spectra

# Raise it when a change here, in the room or in the fingerprint moves a value. A test pins them.
DEFINITION = 1


@dataclass(frozen=True)
class Traits:
    floor_db: NDArray[np.float32]
    """The noise floor in each of the room's bands, below full scale."""
    has_pause: bool
    """Without one, the floor is only an upper bound."""
    bandwidth_hz: float
    recorded_rate: int
    peak_db: float
    level_db: float
    """With `peak_db`, it shows whether a cohort was normalised. Neither ever predicts a label."""
    signature: NDArray[np.float32]
    contour: fingerprint.Contour
    speech: NDArray[np.int64]
    """(stretches, 2): where the speech starts and ends, in samples."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> "Traits":
        values: dict[str, Any] = {
            name: array if array.ndim else array.item() for name, array in arrays.items()
        }
        return cls(**values)


def measure_traits(audio: Audio, speech: Sequence[tuple[int, int]]) -> Traits:
    """Of audio at SPEECH_RATE."""
    samples = audio.samples
    if len(samples) < room.FRAME:
        samples = np.pad(samples, (0, room.FRAME))
    spectrum, blocks = np.zeros(room.FRAME // 2 + 1), []
    for spectra in power_spectra(samples, room.FRAME, room.HOP):
        spectrum += spectra.sum(axis=0)
        blocks.append(room.band_powers(spectra))
    powers = np.concatenate(blocks)
    levels = _decibels(powers)
    paused = room.pause_frames(len(levels), speech)
    floor = room.noise_floor(levels, paused)
    return Traits(
        floor_db=floor,
        has_pause=bool(paused.any()),
        bandwidth_hz=room.bandwidth_hz(spectrum),
        recorded_rate=audio.recorded_rate,
        peak_db=float(_decibels(max(samples.max(), -samples.min()) ** 2)),
        level_db=float(_decibels(powers.mean(axis=0).sum())),
        signature=fingerprint.signature(spectrum),
        contour=fingerprint.contour(levels, floor),
        speech=np.array(speech, dtype=np.int64).reshape(-1, 2),
    )


def _decibels(power: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.maximum(10 * np.log10(power + 1e-30), SILENCE_DB)
