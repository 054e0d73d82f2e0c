"""Whether someone other than the participant speaks in a take, such as the assistant."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.live.circumstances import circumstances_of, in_another_room, is_another_voice
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window, cut_windows

WINDOW_S = 3.0
# One window alone is too often a cough or an exclamation.
_FEWEST_WINDOWS = 2


def other_voice(windows: Sequence[Window], baseline: Path) -> str:
    """A caution, or nothing. It needs no model, so it does not depend on the live score."""
    if len(windows) < _FEWEST_WINDOWS:
        return ""
    samples = read_audio(baseline, rate=SPEECH_RATE).samples
    calm = cut_windows(samples, find_speech(samples), WINDOW_S)
    calm_s = [_speech_s(each) for each in calm]
    usual = np.average(circumstances_of(calm), axis=0, weights=calm_s).astype(np.float32)
    heard = circumstances_of(windows)
    # In another room, anyone sounds like someone else.
    times = [
        window.span.start / SPEECH_RATE
        for window, own, moved in zip(windows, heard, in_another_room(heard, usual), strict=True)
        if not moved and is_another_voice(own, _speech_s(window), usual, sum(calm_s))
    ]
    if len(times) < _FEWEST_WINDOWS:
        return ""
    return (
        f"{len(times)} of its {len(windows)} stretches of speech, the first at {times[0]:.0f} s, "
        "sound like another voice than the baseline's. If someone else spoke, retake it."
    )


def _speech_s(window: Window) -> float:
    return float(window.speech.sum()) / SPEECH_RATE
