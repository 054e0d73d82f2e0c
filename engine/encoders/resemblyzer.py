"""Who is speaking, exactly as the Resemblyzer package says it, from the bundled network."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.audio.spectra import power_spectra
from engine.encoders import voice
from engine.encoders.protocol import NothingToPrepare, PooledOnly
from engine.encoders.sources.included import Included
from engine.parallel import bundles, in_batches, map_on_cores
from engine.segmentation.windows import Window

_QUIETEST_RMS = 10 ** (-30 / 20)
_DETECTOR_FRAME = 480
_STEP = 77 * voice.HOP
_LEAST_COVERAGE = 0.75
_PARTIALS_AT_ONCE = 64
_SAMPLES_AT_ONCE = 30 * SPEECH_RATE
# Raise it when a change to the code here moves embeddings.
_DEFINITION = 1


class Resemblyzer(NothingToPrepare, PooledOnly):
    weights = Included("resemblyzer", "Apache-2.0")
    description = "the speaker embedding of Resemblyzer 0.1.4"
    width = voice.WIDTH

    @property
    def identity(self) -> str:
        return f"{voice.identity()}-u{_DEFINITION}"

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        clips = bundles((window.samples for window in windows), len, _SAMPLES_AT_ONCE)
        return np.concatenate([np.empty((0, self.width), np.float32), *map_on_cores(_embed, clips)])


def _embed(clips: Sequence[Samples]) -> NDArray[np.float32]:
    """Several clips' partials go together, since a lone one takes the network twice as long."""
    totals = np.zeros((len(clips), voice.WIDTH), dtype=np.float32)
    partials = ((index, power) for index, clip in enumerate(clips) for power in _partials(clip))
    for group in in_batches(partials, _PARTIALS_AT_ONCE):
        owners, powers = zip(*group, strict=True)
        np.add.at(totals, list(owners), voice.embed_power(powers))
    return totals / np.linalg.norm(totals, axis=1, keepdims=True).clip(1e-12)


def _partials(samples: Samples) -> Iterator[NDArray[np.float32]]:
    """The power spectra of each."""
    rms = float(np.sqrt(np.mean(np.square(samples))))
    speech = _without_long_silences(samples * max(1, _QUIETEST_RMS / max(rms, 1e-9)))
    last_start = max(0, len(speech) - round(_LEAST_COVERAGE * voice.PARTIAL))
    padded = np.pad(speech, (voice.FFT // 2, voice.PARTIAL + voice.FFT))
    # Each partial's first and last frames hear a little of its neighbours.
    heard = voice.PARTIAL - voice.HOP + voice.FFT
    for start in range(0, last_start + 1, _STEP):
        yield np.concatenate([*power_spectra(padded[start : start + heard], voice.FFT, voice.HOP)])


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
