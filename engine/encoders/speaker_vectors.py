"""A vector for who is speaking, by one of SpeechBrain's networks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.device import best_device
from engine.encoders.networks.batching import batches_by_length, even_pieces
from engine.encoders.networks.runtimes import TorchRuntime
from engine.encoders.protocol import PooledOnly
from engine.encoders.weights import PublishedWeights
from engine.progress import Progress, ignore_progress
from engine.segmentation.windows import Window

if TYPE_CHECKING:
    import torch

LONGEST = 120 * SPEECH_RATE
"""ECAPA needs about a gigabyte for this. A longer window gets the mean of its pieces."""
_SHORTEST = SPEECH_RATE // 10
_BATCH = 30 * SPEECH_RATE
# Raise it when a change to the networks moves embeddings.
_DEFINITION = 1


@dataclass(frozen=True)
class SpeakerEncoder(PooledOnly):
    weights: PublishedWeights
    kind: str
    width: int
    load: Callable[[Path], "torch.nn.Module"]

    @property
    def description(self) -> str:
        return f"the {self.kind} speaker embedding of {self.weights.repository}"

    @property
    def identity(self) -> str:
        return f"{self.weights.name}-{self.weights.sha256[:12]}-d{_DEFINITION}"

    def is_prepared(self) -> bool:
        return not self.weights.missing()

    def prepare(self, progress: Progress) -> None:
        self.weights.fetch(progress)

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """Of the whole window, pauses too, and not brought to unit length: as SpeechBrain's."""
        owners, clips = [], []
        for index, window in enumerate(windows):
            samples = np.pad(window.samples, (0, max(0, _SHORTEST - len(window.samples))))
            for part in even_pieces(len(samples), LONGEST):
                owners.append(index)
                clips.append(samples[part])
        batches = batches_by_length([len(clip) for clip in clips], step=1, budget=_BATCH)
        outputs = self.embed_batches(np.stack([clips[at] for at in each]) for each, _ in batches)
        sums = np.zeros((len(windows), self.width), dtype=np.float32)
        for batch, output in zip(batches, outputs, strict=True):
            np.add.at(sums, np.take(owners, batch.members), output)
        return sums / np.bincount(owners).astype(np.float32)[:, None]

    def embed_batches(self, batches: Iterable[Samples]) -> Iterator[NDArray[np.float32]]:
        """For each batch of (clips, time) samples. Padding would shift the vectors."""
        return self._runtime.run({"samples": batch} for batch in batches)

    @cached_property
    def _runtime(self) -> TorchRuntime:
        return TorchRuntime(self.load(self.weights.fetch(ignore_progress)), best_device())
