"""Results by recording or by window, with the columns that say which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from engine.audio.samples import SPEECH_RATE
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import Analysis


@dataclass(frozen=True)
class Stretch:
    """A recording or one of its windows, with times counted from the start of the file."""

    recording: Recording
    analysis: Analysis


def by_window(stretches: Sequence[Stretch]) -> list[Stretch]:
    """A recording with no window stays as it is, so that it keeps a row and a reason."""
    windows = []
    for stretch in stretches:
        speech = stretch.analysis.speech
        times = (stretch.recording.start or 0) + speech.spans / SPEECH_RATE
        windows += [
            Stretch(
                replace(stretch.recording, start=start, end=end),
                replace(stretch.analysis, speech=speech[index : index + 1]),
            )
            for index, (start, end) in enumerate(times.round(4).tolist())
        ] or [stretch]
    return windows


def identity_columns(recordings: Sequence[Recording], *, timed: bool = False) -> pd.DataFrame:
    """file and speaker, then channel, start and end where any has them. `timed` asks for times."""
    frame = pd.DataFrame(
        {
            "file": [recording.name for recording in recordings],
            "speaker": [recording.speaker for recording in recordings],
        }
    )
    if any(channels := [recording.channel for recording in recordings]):
        frame["channel"] = pd.array(channels, dtype="Int64")
    times = pd.DataFrame(
        [(r.start, r.end) for r in recordings], columns=["start", "end"], dtype=float
    )
    return frame.join(times) if timed or times.notna().any(axis=None) else frame
