"""A finished model's score for some speech, or the reason that there is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.model import Model
from engine.encoders.embedded import EmbeddedSpeech
from engine.live.baseline import Baseline

ROOM_CHANGED = "The room or the microphone has changed since the baseline. Record a new baseline."
OTHER_VOICE = "This does not sound like the person who spoke the baseline."


@dataclass(frozen=True)
class Score:
    value: float | NDArray[np.float64] | None
    reason: str = ""
    warning: str = ""


def score_speech(model: Model, speech: EmbeddedSpeech, baseline: Baseline) -> Score:
    """The mean over windows, weighted by their speech."""
    relative = model.card.needs_baseline
    if reason := speech.obstacle or (baseline.obstacle if relative else ""):
        return Score(None, reason)
    features = baseline.subtracted_from(speech) if relative else speech.embeddings
    return Score(speech.weights @ model.score(features), warning=speech.warning)
