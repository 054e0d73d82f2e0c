"""A vector for who is speaking, by one of SpeechBrain's networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.networks import tdnn
from engine.encoders.networks.batching import batches_by_length, even_pieces
from engine.encoders.networks.numpy_runtime import NumpyRuntime
from engine.encoders.networks.placement import Placement
from engine.encoders.protocol import PooledOnly
from engine.encoders.sources.drafts import drafting
from engine.encoders.weights import PublishedWeights
from engine.locations import find_weights
from engine.progress import Progress, ignore_progress
from engine.segmentation.windows import Window

if TYPE_CHECKING:
    import torch

LONGEST = 120 * SPEECH_RATE
"""ECAPA needs about a gigabyte for this. A longer window gets the mean of its pieces."""
_SHORTEST = SPEECH_RATE // 10
# Raise it when a change to the networks moves embeddings.
_DEFINITION = 1


@dataclass(frozen=True)
class SpeakerEncoder(PooledOnly):
    weights: PublishedWeights
    kind: str
    width: int
    convert: Callable[[Path], tdnn.Weights]
    network: tdnn.Tdnn

    @property
    def description(self) -> str:
        return f"the {self.kind} speaker embedding of {self.weights.repository}"

    @property
    def identity(self) -> str:
        return f"{self.weights.name}-{self.weights.sha256[:12]}-d{_DEFINITION}"

    def is_prepared(self) -> bool:
        return self._converted.exists()

    def prepare(self, progress: Progress) -> None:
        """Afterwards the CPU needs neither torch nor SpeechBrain, which take seconds to load."""
        if not self.is_prepared():
            checkpoint = self.weights.fetch(progress)
            progress(f"Preparing {self.weights.name} for this machine, once", 0, 0)
            with drafting(self._converted) as draft:
                draft.write_bytes(save(dict(self.convert(checkpoint))))

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """Of the whole window, pauses too, and not brought to unit length: as SpeechBrain's."""
        owners, clips = [], []
        for index, window in enumerate(windows):
            samples = window.samples
            if (lacking := _SHORTEST - len(samples)) > 0:
                samples = np.pad(samples, (0, lacking))
            for part in even_pieces(len(samples), LONGEST):
                owners.append(index)
                clips.append(samples[part])
        sums = np.zeros((len(windows), self.width), dtype=np.float32)
        np.add.at(sums, owners, self.embed_clips(clips))
        return sums / np.bincount(owners).astype(np.float32)[:, None]

    def embed_clips(self, clips: Sequence[Samples]) -> NDArray[np.float32]:
        """Only clips of as many frames share a batch: padding would shift the vectors."""
        runtime = self._placement.runtime()
        lengths = [tdnn.padded_length(len(clip)) for clip in clips]
        batches = batches_by_length(lengths, step=1, budget=round(runtime.batch_s * SPEECH_RATE))
        inputs = (tdnn.inputs([clips[at] for at in own], runtime.zeros) for own, _ in batches)
        vectors = np.empty((len(clips), self.width), dtype=np.float32)
        for batch, output in zip(batches, runtime.run(inputs), strict=True):
            vectors[batch.members] = output
        return vectors

    @property
    def _converted(self) -> Path:
        return find_weights(f"graphs/{self.identity}.safetensors")

    @cached_property
    def _placement(self) -> Placement:
        return Placement(self._in_torch, tdnn.inputs, self._in_numpy)

    def _in_numpy(self) -> NumpyRuntime:
        weights = tdnn.for_the_cpu(self._load())
        return NumpyRuntime(lambda samples: self.network(weights, tdnn.log_mel(weights, samples)))

    def _in_torch(self) -> "torch.nn.Module":
        from engine.encoders.networks.tdnn_modules import SpeakerNetwork

        return SpeakerNetwork(self.network, self._load())

    def _load(self) -> tdnn.Weights:
        self.prepare(ignore_progress)
        return load_file(self._converted)
