"""Chosen layers of a Whisper, wav2vec2, HuBERT or WavLM, run only as deep as they need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import Samples
from engine.encoders.device import take_gpu
from engine.encoders.layer_states import LayerStates
from engine.encoders.layers import Layers, as_ranges
from engine.encoders.networks.onnx_runtime import (
    OnnxRuntime,
    delete_older_graphs,
    export_graph,
    graph_file,
)
from engine.encoders.networks.placement import Placement
from engine.encoders.networks.runtimes import Inputs, Runtime
from engine.encoders.sources.checkpoints import Checkpoint
from engine.errors import MissingWeightsError
from engine.progress import Progress, ignore_progress
from engine.segmentation.windows import Window

if TYPE_CHECKING:
    import torch

Source = TypeVar("Source", bound=Checkpoint, covariant=True)

# An ONNX file holds 2 GB at most. Larger networks run through torch on the CPU too.
_MOST_GRAPH_BYTES = 1.7e9
# Raise it when a change to the networks moves embeddings. A test pins them to this number.
_DEFINITION = 1
# Raise it when the same embeddings are to come from a different graph.
_GRAPH = 2


@dataclass(frozen=True)
class LayeredEncoder(Generic[Source]):
    weights: Source
    layers: Layers = field(default_factory=Layers)
    _loaded: dict[str, Placement] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.layers.among(self.weights.shape.blocks, self.weights.name)

    @property
    def description(self) -> str:
        numbers, blocks = self.numbers, self._leading_blocks
        listed = f"layer{'s' if len(numbers) > 1 else ''} {as_ranges(numbers)}"
        part = f"the first {blocks} encoder blocks" if blocks > 1 else listed
        plain = self.layers.plain_mean
        pooling = "mean over time" if plain else "mean and deviation over speech frames"
        return f"{part} of {self.weights.repository} ({pooling})"

    @property
    def frame_width(self) -> int:
        return len(self.numbers) * self.weights.shape.width

    @property
    def width(self) -> int:
        return self.frame_width * (1 if self.layers.plain_mean else 2)

    @property
    def identity(self) -> str:
        part = f"b{blocks}" if (blocks := self._leading_blocks) else f"l{as_ranges(self.numbers)}"
        pooling = "-mean" if self.layers.plain_mean else ""
        return f"{self.weights.identity}-{part}{pooling}-d{_DEFINITION}"

    def is_prepared(self) -> bool:
        try:
            as_graph = self._fits_a_graph and not take_gpu()
            return self._graph.exists() if as_graph else not self.weights.need()
        except MissingWeightsError:
            return False

    def prepare(self, progress: Progress) -> None:
        if not self.is_prepared():
            self.weights.fetch(progress)
        if not self.is_prepared():
            progress(f"Preparing {self.weights.name} for this machine, once", 0, 0)
            clip = np.zeros(100 * self.weights.shape.hop, dtype=np.float32)
            export_graph(self.network(), self._inputs([clip, clip]), self._graph)
            delete_older_graphs(self.weights.identity, (_DEFINITION, _GRAPH))

    def network(self) -> "torch.nn.Module":
        """It gives (clips, time, layers, width), for every layer up to the deepest chosen."""
        weights = self.weights.fetch(ignore_progress)
        return self.weights.shape.network(weights, self.numbers[-1])

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        return self.embed_on(self._runtime, windows)

    def embed_on(self, runtime: Runtime, windows: Sequence[Window]) -> NDArray[np.float32]:
        return self._states(runtime).pooled(windows)

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        return self._states(self._runtime).frames(windows)

    def _states(self, runtime: Runtime) -> LayerStates:
        return LayerStates(runtime, self.weights.shape, self.numbers, self.layers.plain_mean)

    def _inputs(self, clips: Sequence[Samples]) -> Inputs:
        heard = [self.weights.shape.heard(clip) for clip in clips]
        return self.weights.shape.inputs(heard, len(heard[0]))

    @property
    def _leading_blocks(self) -> int:
        """How many, if the layers are those from 1 on; or else 0."""
        numbers = self.numbers
        return len(numbers) if numbers == tuple(range(1, len(numbers) + 1)) else 0

    @property
    def _fits_a_graph(self) -> bool:
        size = 4 * 12 * self.weights.shape.width**2 * self.numbers[-1]
        return size < _MOST_GRAPH_BYTES

    @property
    def _graph(self) -> Path:
        """Every choice of layers that ends at one depth shares it."""
        return graph_file(self.weights.identity, self.numbers[-1], (_DEFINITION, _GRAPH))

    @property
    def _runtime(self) -> Runtime:
        """Kept under the identity, since the model in a folder may be replaced meanwhile."""
        if (placement := self._loaded.get(identity := self.identity)) is None:
            on_cpu = self._open_graph if self._fits_a_graph else None
            self._loaded.clear()
            placement = self._loaded[identity] = Placement(self.network, self._inputs, on_cpu)
        return placement.runtime()

    def _open_graph(self) -> Runtime:
        self.prepare(ignore_progress)
        return OnnxRuntime(self._graph)
