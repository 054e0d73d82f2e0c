"""A person's calm voice, which their scores are relative to.

A threshold on raw embeddings does not survive a change of microphone. One on the difference
from the same person, at the same microphone, does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.audio.delivery import Delivery
from engine.encoders.embedded import EmbeddedSpeech

WANTED_SPEECH_S = 10.0
LEAST_SPEECH_S = 3.0
NO_BASELINE = (
    "There is no baseline. This model compares speech with the same person's calm voice: "
    f"give it about {WANTED_SPEECH_S:g} s of that."
)


@dataclass(frozen=True)
class Baseline:
    mean: NDArray[np.float32] | None = None
    obstacle: str = NO_BASELINE
    """Why there is no mean, or nothing."""
    speech_s: float = 0
    delivery: Delivery = field(default_factory=Delivery)
    circumstances: NDArray[np.float32] | None = None
    """Their mean, where they were measured."""


def baseline_of(calm: Sequence[EmbeddedSpeech]) -> Baseline:
    if not calm:
        return Baseline()
    usable = [clean for speech in calm if len(clean := speech.unclipped())]
    seconds = sum(speech.speech_s.sum() for speech in usable)
    if seconds >= LEAST_SPEECH_S:
        shares = np.concatenate([speech.speech_s for speech in usable]) / seconds
        measured = [each.circumstances for each in usable if each.circumstances is not None]
        return Baseline(
            _mean(shares, [speech.embeddings for speech in usable]),
            "",
            float(seconds),
            circumstances=_mean(shares, measured) if measured else None,
        )
    if sum(speech.speech_s.sum() for speech in calm) >= LEAST_SPEECH_S:
        return Baseline(
            None, "The baseline is heavily clipped. Lower the gain and record it again."
        )
    return Baseline(
        None,
        f"The baseline has only {np.floor(seconds * 10) / 10:.1f} s of speech. It needs "
        f"{LEAST_SPEECH_S:g} s, and {WANTED_SPEECH_S:g} s is better.",
        float(seconds),
    )


def _mean(shares: NDArray[np.float64], parts: Sequence[NDArray[np.float32]]) -> NDArray[np.float32]:
    return (shares @ np.concatenate(parts)).astype(np.float32)
