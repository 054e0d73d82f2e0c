"""Who is speaking, by SpeechBrain's ECAPA-TDNN."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import Samples
from engine.encoders.device import best_device
from engine.encoders.runtimes import TorchRuntime
from engine.encoders.weights import PublishedWeights
from engine.progress import Progress, ignore_progress


@dataclass(frozen=True)
class Ecapa:
    weights: PublishedWeights

    def is_prepared(self) -> bool:
        return not self.weights.missing()

    def prepare(self, progress: Progress) -> None:
        self.weights.fetch(progress)

    def embed(self, batches: Iterable[Samples]) -> Iterator[NDArray[np.float32]]:
        """Unit vectors for each batch of (clips, time) samples. Padding would shift them."""
        return self._runtime.run({"samples": batch} for batch in batches)

    @cached_property
    def _runtime(self) -> TorchRuntime:
        from engine.encoders.ecapa_network import EcapaNetwork

        return TorchRuntime(EcapaNetwork(self.weights.fetch(ignore_progress)), best_device())


ECAPA = Ecapa(
    PublishedWeights(
        name="ecapa",
        repository="speechbrain/spkrec-ecapa-voxceleb",
        revision="0f99f2d0ebe89ac095bcc5903c4dd8f72b367286",
        sha256="0575cb64845e6b9a10db9bcb74d5ac32b326b8dc90352671d345e2ee3d0126a2",
        size=83_316_686,
        licence="Apache-2.0",
        filename="embedding_model.ckpt",
    )
)
