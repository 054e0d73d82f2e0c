"""A finished model's score for some speech, or the reason that there is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.model import Model
from engine.encoders.embedded import EmbeddedSpeech
from engine.live.baseline import Baseline
from engine.live.circumstances import in_another_room, is_another_voice

ROOM_CHANGED = "The room changed since the baseline, or the microphone did. Record a new baseline."
OTHER_VOICE = "This sounds like a different voice from the baseline's. Check who is speaking."
PARTLY_SCORED = "The room changed for part of it, and that part is not in the score."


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
    warnings = [speech.warning]
    if relative:
        comparable = in_the_same_room(speech, baseline)
        if not len(comparable):
            return Score(None, ROOM_CHANGED)
        warnings.append(PARTLY_SCORED if len(comparable) < len(speech) else "")
        warnings.append(OTHER_VOICE if _is_someone_else(comparable, baseline) else "")
        speech = comparable
    value = speech.weights @ model.score(model.features(speech, baseline.mean))
    return Score(value, warning=" ".join(filter(None, warnings)))


def in_the_same_room(speech: EmbeddedSpeech, baseline: Baseline) -> EmbeddedSpeech:
    """The windows that can be compared with the baseline; none, unless they are most of it."""
    assert speech.circumstances is not None
    assert baseline.circumstances is not None
    same = ~in_another_room(speech.circumstances, baseline.circumstances)
    return speech[same & (speech.weights @ same > 0.5)]


def _is_someone_else(speech: EmbeddedSpeech, baseline: Baseline) -> bool:
    assert speech.circumstances is not None
    assert baseline.circumstances is not None
    heard = (speech.weights @ speech.circumstances).astype(np.float32)
    return is_another_voice(heard, speech.speech_s.sum(), baseline.circumstances, baseline.speech_s)
