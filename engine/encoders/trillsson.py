"""Google's TRILLsson, run by the TensorFlow that the user has installed."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.networks.batching import even_pieces
from engine.encoders.protocol import NothingToPrepare, PooledOnly
from engine.encoders.sources.included import require
from engine.encoders.sources.saved_models import SavedModel
from engine.errors import VoxlensError
from engine.segmentation.windows import Window

WIDTH = 1024
LONGEST = 60 * SPEECH_RATE
_PATCH = 2 * SPEECH_RATE
# Raise it when a change to the code here moves embeddings.
_DEFINITION = 1

Network = Callable[[Samples], NDArray[np.float32]]


def _load(folder: Path) -> Network:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    # Or it would take the whole GPU from the encoders that torch runs.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    import tensorflow as tf

    try:
        model = tf.saved_model.load(str(folder))
        (argument,) = model.signatures["serving_default"].structured_input_signature[1]

        def network(samples: Samples) -> NDArray[np.float32]:
            inputs = {argument: tf.constant(samples[None], tf.float32)}
            return model.signatures["serving_default"](**inputs)["embedding"].numpy()[0]

        fits = network(np.zeros(_PATCH, dtype=np.float32)).shape == (WIDTH,)
    # TensorFlow's and protobuf's errors share no base class.
    except Exception as error:
        raise VoxlensError("TensorFlow cannot run this as a TRILLsson model.") from error
    if not fits:
        raise VoxlensError(f"This is no TRILLsson model, which would give {WIDTH:,} values.")
    return network


@lru_cache(maxsize=1)
def _loaded(folder: Path, checksum: str) -> Network:
    return _load(folder)


class Trillsson(NothingToPrepare, PooledOnly):
    weights: SavedModel = SavedModel(
        name="trillsson4",
        page="https://www.kaggle.com/models/google/trillsson/tensorFlow2/4",
        size=224_000_000,
        licence="Apache-2.0",
        check=_load,
    )
    description = "the time-averaged embedding of Google's TRILLsson 4"
    width = WIDTH

    @property
    def identity(self) -> str:
        require(self.weights)
        return f"{self.weights.name}-{self.weights.checksum[:12]}-d{_DEFINITION}"

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        require(self.weights)
        network = _loaded(self.weights.path, self.weights.checksum)
        embeddings = np.empty((len(windows), WIDTH), dtype=np.float32)
        for row, window in enumerate(windows):
            # As the model itself pads, so that no clip is too short for it.
            samples = np.pad(window.samples, (0, max(0, _PATCH - len(window.samples))), "symmetric")
            parts = even_pieces(len(samples), LONGEST)
            embeddings[row] = np.mean([network(samples[part]) for part in parts], axis=0)
        return embeddings


TRILLSSON4 = Trillsson()
