"""How closely `voice-measures` follows Praat, which must be installed.

python -m benchmarks.voice_measures RECORDING...
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.praat import praat_table
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.encoders.voice_measures import VOICE_MEASURES
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window

COMPARED = ["pitch_hz", "pitch_range_semitones", "jitter_percent", "shimmer_percent", "hnr_db"]
SCRIPT = """
for clip to {clips}
    sound = Read from file: string$ (clip) + ".wav"
    pitch = To Pitch: 0.01, 75, 600
    median = Get quantile: 0, 0, 0.5, "Hertz"
    low = Get quantile: 0, 0, 0.1, "semitones re 100 Hz"
    high = Get quantile: 0, 0, 0.9, "semitones re 100 Hz"
    plusObject: sound
    pulses = To PointProcess (cc)
    jitter = Get jitter (local): 0, 0, 0.0001, 0.02, 1.3
    plusObject: sound
    shimmer = Get shimmer (local): 0, 0, 0.0001, 0.02, 1.3, 1.6
    selectObject: sound
    To Pitch (cc): 0.01, 75, 15, "no", 0.03, 0.45, 0.01, 0.35, 0.14, 600
    plusObject: sound, pulses
    report$ = Voice report: 0, 0, 75, 600, 1.3, 1.6, 0.03, 0.45
    hnr = extractNumber (report$, "Mean harmonics-to-noise ratio: ")
    appendInfoLine: median, " ", high - low, " ", 100 * jitter, " ", 100 * shimmer, " ", hnr
endfor
"""


def compare(paths: Sequence[Path]) -> pd.DataFrame:
    """For each measure, over whole recordings."""
    clips = [read_audio(path, None, None, SPEECH_RATE).samples for path in paths]
    rows = praat_table(SCRIPT.format(clips=len(clips)), clips, SPEECH_RATE)
    theirs = pd.DataFrame(rows, columns=COMPARED)
    windows = [Window(Span(0, len(clip)), clip, np.ones(len(clip), bool), 0) for clip in clips]
    measures = VOICE_MEASURES.measured(VOICE_MEASURES.embed(windows))
    ours = pd.DataFrame(measures, columns=VOICE_MEASURES.columns())[COMPARED]
    return pd.DataFrame(
        {
            "Praat's median": theirs.median(),
            "our median": ours.median(),
            "median difference": (ours - theirs).abs().median(),
            "correlation": ours.corrwith(theirs),
        }
    )


def main(recordings: list[Path]) -> None:
    print(compare(recordings).round(3).to_string())


if __name__ == "__main__":
    typer.run(main)
