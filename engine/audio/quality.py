"""Faults of a recording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.audio.level import frame_levels
from engine.audio.samples import SPEECH_RATE, Samples

MILD_CLIPPING = 0.001
# Speech alone is counted, so this is about 1% of an ordinary recording's samples.
HEAVY_CLIPPING = 0.015
_NOISY_DB, _CLEANEST_DB = 10.0, 90.0
_NEAR_CEILING = 0.99
# Codecs and resamplers overshoot full scale a little. Beyond this, the file has another scale.
_OVERSHOOT = 1.5
_OFFSET = 0.05


def clipped_share(samples: Samples) -> float:
    """The share of samples at full scale. A DC offset neither hides clipping nor feigns it."""
    low, high = (float(samples.min()), float(samples.max())) if len(samples) else (0, 0)
    if max(high, -low) < _NEAR_CEILING:
        return 0.0
    shifted = max(high, -low) > 1 and abs(samples.mean()) > _OFFSET
    spans_the_scale = high - low >= 2 * _NEAR_CEILING
    magnitude = np.abs(samples - (high + low) / 2 if shifted and spans_the_scale else samples)
    peak = magnitude.max()
    ceiling = peak if peak > _OVERSHOOT else 1.0
    if shifted and not spans_the_scale:
        # Floats can pass through full scale unharmed. Clipped ones pile up there.
        below, at = np.histogram(magnitude, [0.94, 0.98, 1.02])[0]
        if at < 2 * below:
            return 0.0
    return float(np.mean(magnitude >= _NEAR_CEILING * ceiling))


@dataclass(frozen=True, slots=True)
class Quality:
    clipped: float
    """The share of its speech that is at full scale."""
    snr_db: float
    """How far the speech stands above the recording's quietest moments."""
    speech_s: float

    def faults(self) -> dict[str, float]:
        """What is wrong, in words, each with its severity: 1 is the least that counts."""
        too_little = "too little speech" if self.speech_s else "no speech"
        severities = {
            "clipping": self.clipped / MILD_CLIPPING,
            "noise": 10 ** ((_NOISY_DB - self.snr_db) / 10) if self.speech_s else 0,
            too_little: (1 / max(self.speech_s, 0.1)) ** 2,
        }
        return {fault: severity for fault, severity in severities.items() if severity > 1}

    @property
    def severity(self) -> float:
        """For finding the worst recordings. 0 where nothing is wrong."""
        return max(self.faults().values(), default=0.0)


def quality_of(samples: Samples, speech: Sequence[tuple[int, int]]) -> Quality:
    """`samples` are at SPEECH_RATE, and `speech` gives the stretches of them that are speech."""
    lengths = [end - start for start, end in speech]
    if not speech:
        return Quality(0.0, 0.0, 0.0)
    clipped = np.average(
        [clipped_share(samples[start:end]) for start, end in speech], weights=lengths
    )
    power = np.average([samples[start:end].var() for start, end in speech], weights=lengths)
    floor = float(np.quantile(frame_levels(samples), 0.05)) ** 2
    snr_db = min(_CLEANEST_DB, 10 * np.log10(max(float(power) - floor, 1e-20) / max(floor, 1e-20)))
    return Quality(float(clipped), max(0.0, float(snr_db)), sum(lengths) / SPEECH_RATE)


def joined_quality(parts: Sequence[Quality]) -> Quality:
    """Of a recording from those of its parts, each counting for as much speech as it holds."""
    if not (speech_s := sum(each.speech_s for each in parts)):
        return parts[0]
    clipped = sum(each.clipped * (each.speech_s / speech_s) for each in parts)
    snr_db = sum(each.snr_db * (each.speech_s / speech_s) for each in parts)
    return Quality(clipped, snr_db, speech_s)
