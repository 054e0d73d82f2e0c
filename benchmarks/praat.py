"""Asking Praat, which must be installed."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from engine.audio.samples import Samples


def praat_table(script: str, sounds: Sequence[Samples], rate: int) -> np.ndarray:
    """The rows of numbers that `script` prints. It finds the sounds as 1.wav, 2.wav and on."""
    with tempfile.TemporaryDirectory() as name:
        for number, sound in enumerate(sounds, 1):
            soundfile.write(Path(name, f"{number}.wav"), sound, rate, "FLOAT")
        (file := Path(name, "measure.praat")).write_text(script)
        command = ["praat", "--run", "--no-pref-files", str(file)]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return np.loadtxt(text.replace("--undefined--", "nan").splitlines(), ndmin=2)
