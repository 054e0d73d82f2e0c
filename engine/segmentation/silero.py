"""Silero VAD's network, rearranged for speed. It ships with Voxlens."""

from functools import cache

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from engine.audio.ranges import Sliceable
from engine.audio.samples import Samples
from engine.audio.spectra import scaled_hann
from engine.onnx_sessions import open_session
from resources import RESOURCES

GRAPH = RESOURCES / "speech_detector" / "silero.onnx"
CHUNK = 512
_CONTEXT, _FFT, _HOP = 64, 256, 128
FRAMES, BINS, STATE = 4, _FFT // 2 + 1, 128
# Few enough that they stay in the processor's cache.
_CHUNKS_AT_ONCE = 128

Probabilities = NDArray[np.float32]


class Silero:
    """Hears one stream from its start."""

    def __init__(self) -> None:
        self._hidden = self._cell = np.zeros((1, 1, STATE), dtype=np.float32)
        self._context = np.zeros(_CONTEXT, dtype=np.float32)

    def hear(self, samples: Sliceable, offset: float, gain: float) -> Probabilities:
        """Of speech, for each CHUNK. Only the stream's last samples may end within one."""
        step = CHUNK * _CHUNKS_AT_ONCE
        found = [
            self._hear((samples[start : start + step] - offset) * gain)
            for start in range(0, len(samples), step)
        ]
        return np.concatenate([np.zeros(0, dtype=np.float32), *found])

    def _hear(self, block: Samples) -> Probabilities:
        rest = np.zeros(-len(block) % CHUNK + _CONTEXT, dtype=np.float32)
        padded = np.concatenate([self._context, block, rest], dtype=np.float32)
        self._context = padded[-2 * _CONTEXT : -_CONTEXT]
        inputs = {f"frame{at}": each for at, each in enumerate(_magnitudes(padded))}
        found, self._hidden, self._cell = _session().run(
            None, inputs | {"hidden": self._hidden, "cell": self._cell}
        )
        return found.ravel()


def _magnitudes(padded: Samples) -> NDArray[np.float32]:
    """(FRAMES, chunks, BINS)."""
    strides = np.multiply([_HOP, CHUNK, 1], padded.itemsize)
    frames = as_strided(padded, (FRAMES, len(padded) // CHUNK, _FFT), strides).copy()
    # A chunk's last frame hears its mirror image in place of what follows it.
    frames[-1, :, -_CONTEXT:] = frames[-1, :, -_CONTEXT - 2 : -2 * _CONTEXT - 2 : -1]
    frames *= scaled_hann(_FFT)
    return np.abs(np.fft.rfft(frames, norm="forward"))


@cache
def _session() -> onnxruntime.InferenceSession:
    return open_session(GRAPH)
