"""Who is speaking, exactly as the Resemblyzer package says it, from the bundled network."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.audio.spectra import power_spectra
from engine.encoders import voice
from engine.encoders.protocol import PooledOnly
from engine.encoders.sources.included import Included
from engine.parallel import map_on_cores
from engine.progress import Progress
from engine.segmentation.windows import Window

_QUIETEST_RMS = 10 ** (-30 / 20)
_DETECTOR_FRAME = 480
_STEP = 77 * voice.HOP
_LEAST_COVERAGE = 0.75
_PARTIALS_AT_ONCE = 64
# Raise it when a change to the code here moves embeddings.
_DEFINITION = 1


class Resemblyzer(PooledOnly):
    weights = Included("resemblyzer", "Apache-2.0")
    description = "the speaker embedding of Resemblyzer 0.1.4"
    width = voice.WIDTH

    @property
    def identity(self) -> str:
        return f"{voice.identity()}-u{_DEFINITION}"

    def is_prepared(self) -> bool:
        return True

    def prepare(self, progress: Progress) -> None:
        """It ships with Voxlens."""

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        rows = map_on_cores(_embed, (window.samples for window in windows))
        return np.array(list(rows), dtype=np.float32).reshape(-1, self.width)


def _embed(samples: Samples) -> NDArray[np.float32]:
    rms = float(np.sqrt(np.mean(np.square(samples))))
    speech = _without_long_silences(samples * max(1, _QUIETEST_RMS / max(rms, 1e-9)))
    last_start = max(0, len(speech) - round(_LEAST_COVERAGE * voice.PARTIAL))
    starts = np.arange(0, last_start + 1, _STEP)
    padded = np.pad(speech, (voice.FFT // 2, voice.PARTIAL + voice.FFT))
    # Each partial's first and last frames hear a little of its neighbours.
    heard = voice.PARTIAL - voice.HOP + voice.FFT
    total = np.zeros(voice.WIDTH, dtype=np.float32)
    for group in np.array_split(starts, len(starts) // _PARTIALS_AT_ONCE + 1):
        spectra = (power_spectra(padded[at : at + heard], voice.FFT, voice.HOP) for at in group)
        total += voice.embed_power([np.concatenate([*each]) for each in spectra]).sum(axis=0)
    return total / max(float(np.linalg.norm(total)), 1e-12)


def _without_long_silences(samples: Samples) -> Samples:
    """By WebRTC's detector and not by ours, since the network's results depend on the cuts."""
    import webrtcvad

    frames = samples[: len(samples) - len(samples) % _DETECTOR_FRAME].reshape(-1, _DETECTOR_FRAME)
    detector = webrtcvad.Vad(mode=3)
    pcm = (frames.clip(-1, 1) * 32767).round().astype(np.int16)
    heard = [detector.is_speech(frame.tobytes(), SPEECH_RATE) for frame in pcm]
    if not any(heard):
        return samples
    # Most of the eight frames around it, and then three frames more on either side.
    mostly = np.convolve(heard, np.ones(8))[4 : 4 + len(heard)] > 4
    kept = np.convolve(mostly, np.ones(7))[3 : 3 + len(heard)] > 0
    # The package would embed nothing at all, which gives every such speaker one vector.
    return frames[kept].ravel() if kept.any() else samples


RESEMBLYZER = Resemblyzer()
