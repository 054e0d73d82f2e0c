"""Signs that the system altered a microphone's sound, read from what it did to the room's noise.

A room is as loud under speech as in the pauses, and in some band the voice leaves it uncovered. A
gate or a suppressor makes it fainter in the pauses, and automatic gain makes it louder there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.audio import room
from engine.audio.samples import SPEECH_RATE, Samples
from engine.audio.spectra import power_spectra

_LEAST_PAUSE_S, _LEAST_SPEECH_S = 1.0, 3.0
_FRAMES_A_SECOND = SPEECH_RATE / room.HOP
_EDGES_HZ = np.array([30, 110, 300, 600, 1000, 1500, 2200, 3000, 3800, 4800, 6000, 7400])
_UNCOVERED = 0.15
"""The share of a band's times and frequencies that is taken to be free of the voice."""
_EMPTY = 1e-9
"""Of the speech's power. A band with less holds only what a filter or rounding left."""
_GATED_DB, _RAISED_DB = 12.0, -3.0
_MOST_ZEROS = 0.2
_SPECKLED_DB = 6.0


@dataclass(frozen=True)
class ProcessingSigns:
    zeros: float
    """The share of the pauses that is digital silence."""
    under_speech_db: float
    """The noise under speech against that in the pauses, in the band where it is least."""
    speckle_db: float
    """How unevenly the pauses' spectrum flickers. Steady noise gives 5.6 dB or a little less."""

    @property
    def suppression(self) -> bool:
        return (
            self.zeros > _MOST_ZEROS
            or self.under_speech_db > _GATED_DB
            or self.speckle_db > _SPECKLED_DB
        )

    @property
    def automatic_gain(self) -> bool:
        return self.under_speech_db < _RAISED_DB and not self.suppression


def processing_signs(samples: Samples, speech: Sequence[tuple[int, int]]) -> ProcessingSigns | None:
    """Of audio at SPEECH_RATE. None where it has too little speech or too little pause to tell."""
    if sum(end - start for start, end in speech) < _LEAST_SPEECH_S * SPEECH_RATE:
        return None
    spectra = np.concatenate(list(power_spectra(samples, room.FRAME, room.HOP)))
    paused, spoken = room.pause_frames(len(spectra), speech), np.zeros(len(spectra), dtype=bool)
    for start, end in speech:
        spoken[start // room.HOP : max(0, end - room.FRAME) // room.HOP] = True
    if paused.sum() < _LEAST_PAUSE_S * _FRAMES_A_SECOND or not spoken.any():
        return None
    empty = _EMPTY * spectra[spoken].mean() + 1e-30
    silent = spectra[paused].mean(axis=1) < empty
    if silent.all():
        return ProcessingSigns(1.0, 0.0, 0.0)
    levels = 10 * np.log10(spectra + 1e-30)
    quiet = levels[paused][~silent]
    usual = np.median(quiet, axis=0)
    rises, speckles = [], []
    edges = np.round(_EDGES_HZ / room.BIN_HZ).astype(int)
    for band in map(slice, edges[:-1], edges[1:]):
        if spectra[spoken, band].mean() > 1000 * empty:
            under, alone = levels[spoken, band] - usual[band], quiet[:, band] - usual[band]
            rises.append(np.quantile(under, _UNCOVERED) - np.quantile(alone, _UNCOVERED))
            speckles.append(np.median(alone.std(axis=1)))
    return ProcessingSigns(
        float(silent.mean()), float(min(rises, default=0)), float(np.median(speckles or [0]))
    )
