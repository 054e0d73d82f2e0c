"""The encoders by which speaker turns are found, and the choice between them."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import Samples
from engine.encoders import voice
from engine.encoders.device import device_for, run_on
from engine.encoders.ecapa import ECAPA
from engine.parallel import in_batches, map_on_cores
from engine.segmentation.turns import VoiceModel

_CLIPS_AT_ONCE = 32

BUNDLED_VOICES = VoiceModel(
    lambda clips: chain.from_iterable(map_on_cores(voice.embed_partials, _batches(clips))),
    apart=0.14,
)
ECAPA_VOICES = VoiceModel(
    lambda clips: chain.from_iterable(map(_by_ecapa, _batches(clips))),
    # An estimate from its wider spread, not a measurement: benchmarks/turns.py can settle it.
    apart=0.25,
)


def best_voice_model() -> VoiceModel:
    """ECAPA if its weights are on this machine. They are never fetched unasked."""
    return BUNDLED_VOICES if ECAPA.weights.missing() else ECAPA_VOICES


def _by_ecapa(partials: Samples) -> NDArray[np.float32]:
    vectors, _ = run_on(device_for(inf), lambda: ECAPA.embed_clips(list(partials)))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _batches(clips: Iterable[Samples]) -> Iterator[Samples]:
    return map(np.stack, in_batches(map(voice.as_partial, clips), _CLIPS_AT_ONCE))
