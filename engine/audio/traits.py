"""All that the controls need from a recording, from one pass over its spectrum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.audio import fingerprint, room
from engine.audio.level import SILENCE_DB
from engine.audio.samples import SPEECH_RATE, Audio
from engine.audio.spectra import power_spectra

# Raise it when a change here, in the room or in the fingerprint moves a value. A test pins them.
DEFINITION = 1
_LONGEST_CONTOUR = 20 * 60 * SPEECH_RATE // room.HOP
"""Twenty minutes are enough to know a copy by."""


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


def joined_traits(chapters: Sequence[Traits], edges: Sequence[int]) -> Traits:
    """Of one recording, whose chapters lie between `edges`, in samples."""
    lengths = np.diff(edges)
    energy = lengths * 10 ** (np.array([each.level_db for each in chapters]) / 10)
    live = [each for each in chapters if each.floor_db.max() > SILENCE_DB] or chapters
    paused = [each for each in live if each.has_pause] or live
    spoken = [each for each in chapters if len(each.speech)] or chapters
    signature = energy @ np.stack([each.signature for each in chapters])
    # A chapter lacks the few frames that would reach into the next one.
    contours = [
        np.pad(each.contour, [(0, length // room.HOP - len(each.contour)), (0, 0)], mode="edge")
        for each, length in zip(chapters, lengths.tolist(), strict=True)
    ]
    return Traits(
        floor_db=np.median([each.floor_db for each in paused], axis=0),
        has_pause=paused[0].has_pause,
        bandwidth_hz=float(np.median([each.bandwidth_hz for each in spoken])),
        recorded_rate=chapters[0].recorded_rate,
        peak_db=max(each.peak_db for each in chapters),
        level_db=float(_decibels(energy.sum() / lengths.sum())),
        signature=(signature / max(np.linalg.norm(signature), 1e-30)).astype(np.float32),
        contour=np.concatenate(contours)[:_LONGEST_CONTOUR].copy(),
        speech=np.vstack([each.speech + at for each, at in zip(chapters, edges[:-1], strict=True)]),
    )


def _decibels(power: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.maximum(10 * np.log10(power + 1e-30), SILENCE_DB)
