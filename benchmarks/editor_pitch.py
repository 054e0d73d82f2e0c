"""How closely the editor's pitch and intensity follow Praat's, which must be installed.

python -m benchmarks.editor_pitch RECORDING...
"""

from pathlib import Path

import numpy as np
import typer

from benchmarks.praat import praat_table
from engine.audio.decoding import read_audio
from engine.audio.prosody import STEP_S, measure_prosody

SCRIPT = f"""
sound = Read from file: "1.wav"
pitch = To Pitch: {STEP_S}, 75, 600
frames = Get number of frames
selectObject: sound
intensity = To Intensity: 100, {STEP_S}, "yes"
for frame to frames
    selectObject: pitch
    time = Get time from frame number: frame
    hertz = Get value in frame: frame, "Hertz"
    selectObject: intensity
    level = Get value at time: time, "cubic"
    appendInfoLine: time, " ", hertz, " ", level
endfor
"""
PRAAT_FULL_SCALE_DB = -20 * np.log10(2e-5)


def compare(path: Path) -> np.ndarray:
    """A row a frame: Praat's pitch and ours, then Praat's intensity and ours."""
    audio = read_audio(path)
    times, hertz, level = praat_table(SCRIPT, [audio.samples], audio.rate).T
    # Praat centres its frames in the sound, so ours start where its first one does.
    skipped = round(times[0] % STEP_S * audio.rate)
    ours = measure_prosody(audio.samples[skipped:], audio.rate, skipped / audio.rate)
    frames = np.round((times - ours.times[0]) / STEP_S).astype(int)
    level -= PRAAT_FULL_SCALE_DB
    return np.column_stack([hertz, ours.pitch_hz[frames], level, ours.intensity_db[frames]])


def summarise(rows: np.ndarray) -> dict[str, float]:
    theirs, ours, their_level, our_level = rows.T
    both = np.isfinite(theirs) & np.isfinite(ours)
    cents = 1200 * np.abs(np.log2(ours[both] / theirs[both]))
    return {
        "frames": len(rows),
        "same voicing, %": 100 * np.mean(np.isfinite(theirs) == np.isfinite(ours)),
        "pitch within 50 cents, %": 100 * np.mean(cents < 50),
        "median pitch difference, cents": np.median(cents),
        "median intensity difference, dB": np.nanmedian(np.abs(our_level - their_level)),
    }


def main(recordings: list[Path]) -> None:
    figures = summarise(np.concatenate([compare(each) for each in recordings]))
    print(*(f"{name}: {value:.5g}" for name, value in figures.items()), sep="\n")


if __name__ == "__main__":
    typer.run(main)
