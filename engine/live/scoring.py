"""A finished model's score for some speech, or the reason that there is none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.model import Model
from engine.encoders.embedded import EmbeddedSpeech
from engine.live.baseline import Baseline
from engine.live.circumstances import in_another_room, is_another_voice, is_doubtful_speech

ROOM_CHANGED = "The room changed since the baseline, or the microphone did. Record a new baseline."
OTHER_VOICE = "This sounds like a different voice from the baseline's. Check who is speaking."
NOT_SPEECH = "This sounds like music or noise, not like the person who spoke the baseline."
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
    warning = speech.warning
    if relative:
        speech, verdict = comparable_part(speech, baseline)
        if not len(speech):
            return Score(None, verdict)
        warning = f"{warning} {verdict}".strip()
    return Score(speech.weights @ model.score(model.features(speech, baseline.mean)), "", warning)


def comparable_part(speech: EmbeddedSpeech, baseline: Baseline) -> tuple[EmbeddedSpeech, str]:
    """The windows that can be scored against the baseline and a warning, or none and the reason."""
    assert speech.circumstances is not None
    assert baseline.circumstances is not None
    same = ~in_another_room(speech.circumstances, baseline.circumstances)
    if speech.weights @ same <= 0.5:
        return EmbeddedSpeech(), ROOM_CHANGED
    kept = speech[same]
    heard = (kept.weights @ speech.circumstances[same]).astype(np.float32)
    other = is_another_voice(heard, kept.speech_s.sum(), baseline.circumstances, baseline.speech_s)
    if other and is_doubtful_speech(heard):
        return EmbeddedSpeech(), NOT_SPEECH
    return kept, " ".join([PARTLY_SCORED] * (not same.all()) + [OTHER_VOICE] * other)
