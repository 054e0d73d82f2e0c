"""A decoded recording, ready to be drawn and played."""

from dataclasses import dataclass
from pathlib import Path

from engine.audio.decoding import read_audio
from engine.audio.display import WaveformPyramid
from engine.audio.samples import Samples
from engine.progress import Progress


@dataclass(frozen=True)
class Recording:
    path: Path
    samples: Samples
    rate: int
    pyramid: WaveformPyramid

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


def load_recording(path: Path, progress: Progress) -> Recording:
    audio = read_audio(path)
    return Recording(path, audio.samples, audio.rate, WaveformPyramid(audio.samples, audio.rate))
