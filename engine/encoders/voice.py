"""Who is speaking, by Resemblyzer's network. It ships with Voxlens and needs no torch."""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from engine.audio.samples import Samples
from engine.audio.spectra import power_spectra
from engine.onnx_sessions import open_session
from resources import RESOURCES

GRAPH = RESOURCES / "speaker_encoder" / "resemblyzer.onnx"
FFT, WIDTH = 400, 256
HOP, _PARTIAL_FRAMES = 160, 160
PARTIAL = HOP * _PARTIAL_FRAMES
"""The samples that the network was trained to hear at a time: 1.6 s."""
_RMS = 0.1
"""The network hears power and not its logarithm, and tells voices apart best at this level."""
# Raise it when a change to the code here moves embeddings. A test pins them to this number.
_DEFINITION = 1


@cache
def identity() -> str:
    return f"resemblyzer-{hashlib.sha256(GRAPH.read_bytes()).hexdigest()[:12]}-d{_DEFINITION}"


def as_partial(speech: Samples) -> Samples:
    """At the standard level, and repeated if it is too short: silence would dilute the voice."""
    partial = np.resize(speech, PARTIAL)
    return (partial - partial.mean()) * (_RMS / max(float(partial.std()), 1e-9))


def embed_partials(partials: Samples) -> NDArray[np.float32]:
    """A unit vector for each row of (partials, PARTIAL) samples."""
    power = [
        np.concatenate([*power_spectra(np.pad(partial, FFT // 2), FFT, HOP)])[:_PARTIAL_FRAMES]
        for partial in partials
    ]
    return embed_power(power)


def embed_power(power: Sequence[NDArray[np.float32]]) -> NDArray[np.float32]:
    """A unit vector for each partial's (frames, bins) power spectra."""
    embeddings = _session().run(None, {"power": np.stack(power, axis=1)})[0]
    return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True).clip(1e-12)


@cache
def _session() -> onnxruntime.InferenceSession:
    return open_session(GRAPH)
