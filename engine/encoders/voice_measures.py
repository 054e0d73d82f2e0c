"""A few measures of the voice that a phonetician can name. None depends on the gain."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from engine.audio.delivery import measure_delivery
from engine.audio.prosody import STEP_S, Prosody, measure_prosody
from engine.audio.samples import SPEECH_RATE, Samples
from engine.audio.spectra import power_spectra
from engine.audio.voice_quality import harmonicity_db, jitter_and_shimmer
from engine.encoders.protocol import NothingToPrepare, PooledOnly
from engine.encoders.sources.included import Included
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window

_FEWEST_VOICED_FRAMES = 10
_RANGE_DB = 40.0
"""What is fainter than this below the loudest frame is the room, not the voice."""
_FFT, _HOP = 512, round(STEP_S * SPEECH_RATE)
# Thirds of an octave from 250 Hz to 4 kHz: above most voices' pitch, and nearly all on a telephone.
_BAND_EDGES = np.round(250 * 2 ** (np.arange(13) / 3) * _FFT / SPEECH_RATE).astype(int)
# Raise it when a change here or in what it calls moves the measures. A test pins them to it.
_DEFINITION = 1


@dataclass(frozen=True)
class Measures:
    """A head needs numbers, so one that cannot be measured is 0."""

    pitch_hz: float = 0
    pitch_range_semitones: float = 0
    pitch_speed_semitones_per_s: float = 0
    loudness_variation_db: float = 0
    jitter_percent: float = 0
    shimmer_percent: float = 0
    hnr_db: float = 0
    spectral_tilt_db_per_octave: float = 0
    syllables_per_s: float = 0
    voiced_share: float = 0
    pause_share: float = 0


class VoiceMeasures(NothingToPrepare, PooledOnly):
    weights = Included("voice-measures", "Part of Voxlens")
    description = "eleven measures of pitch, loudness, voice quality and timing"
    width = len(fields(Measures))
    identity = f"voice-measures-d{_DEFINITION}"

    def columns(self) -> list[str]:
        return [each.name for each in fields(Measures)]

    def measured(self, embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
        may_be_zero = np.array([name.endswith("share") for name in self.columns()])
        return np.where((embeddings != 0) | may_be_zero, embeddings, np.nan)

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        rows = np.array([astuple(_measure(window)) for window in windows], dtype=np.float32)
        return np.nan_to_num(rows.reshape(-1, self.width))


def _measure(window: Window) -> Measures:
    samples = window.samples
    in_speech = window.speech[::_HOP]
    if not in_speech.any():
        return Measures()
    prosody = measure_prosody(samples, SPEECH_RATE)
    in_speech = np.pad(in_speech, (0, len(prosody.times) - len(in_speech)))
    prosody = replace(prosody, pitch_hz=np.where(in_speech, prosody.pitch_hz, np.nan))
    voiced = np.isfinite(prosody.pitch_hz)
    spans = np.flatnonzero(np.diff(np.r_[False, window.speech, False])).reshape(-1, 2)
    levels = prosody.intensity_db[in_speech]
    timing = Measures(
        loudness_variation_db=levels.clip(levels.max() - _RANGE_DB).std(),
        syllables_per_s=measure_delivery(samples, [Span(*each) for each in spans]).rate or 0,
        voiced_share=voiced.sum() / in_speech.sum(),
        pause_share=1 - window.speech[spans[0, 0] : spans[-1, 1]].mean(),
    )
    return (
        _with_voice(timing, samples, prosody) if voiced.sum() >= _FEWEST_VOICED_FRAMES else timing
    )


def _with_voice(timing: Measures, samples: Samples, prosody: Prosody) -> Measures:
    semitones = 12 * np.log2(prosody.pitch_hz)
    low, high = np.nanquantile(semitones, [0.1, 0.9])
    steps = np.abs(np.diff(semitones))
    jitter, shimmer = jitter_and_shimmer(samples, prosody)
    return replace(
        timing,
        pitch_hz=float(np.nanmedian(prosody.pitch_hz)),
        pitch_range_semitones=high - low,
        # The median, since one slip of an octave would outweigh the rest.
        pitch_speed_semitones_per_s=float(np.nanmedian(steps)) / STEP_S,
        jitter_percent=100 * jitter,
        shimmer_percent=100 * shimmer,
        hnr_db=harmonicity_db(samples, prosody),
        spectral_tilt_db_per_octave=_tilt(samples, np.isfinite(semitones)),
    )


def _tilt(samples: Samples, voiced: NDArray[np.bool_]) -> float:
    """The slope of the voiced frames' mean spectrum."""
    spectra = np.concatenate([*power_spectra(np.pad(samples, _FFT // 2), _FFT, _HOP)])
    bands = np.split(spectra[voiced].mean(axis=0), _BAND_EDGES)[1:-1]
    levels = [10 * np.log10(band.mean() + 1e-20) for band in bands]
    return float(np.polyfit(np.arange(len(levels)) / 3, levels, 1)[0])


VOICE_MEASURES = VoiceMeasures()
