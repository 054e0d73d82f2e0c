"""Chosen layers of a Whisper, wav2vec2, HuBERT or WavLM, run only as deep as they need."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.device import best_device
from engine.encoders.layers import Layers, as_ranges
from engine.encoders.networks.architectures import speech_frames
from engine.encoders.networks.batching import batches_by_length, even_pieces
from engine.encoders.networks.onnx_runtime import OnnxRuntime, export_graph, graph_file
from engine.encoders.networks.runtimes import Runtime, TorchRuntime
from engine.encoders.sources.checkpoints import Checkpoint
from engine.errors import MissingWeightsError
from engine.progress import Progress, ignore_progress
from engine.segmentation.windows import Window

if TYPE_CHECKING:
    import torch

Source = TypeVar("Source", bound=Checkpoint, covariant=True)

LONGEST = 30 * SPEECH_RATE
"""All that Whisper can hear at once. The others' memory grows with the square of it."""
# An ONNX file holds 2 GB at most. Larger networks run through torch on the CPU too.
_MOST_GRAPH_BYTES = 1.7e9
# Raise it when a change to the networks moves embeddings. A test pins them to this number.
_DEFINITION = 1


class _Piece(NamedTuple):
    window: int
    start: int
    samples: Samples
    speech: NDArray[np.bool_]
    """Of each frame."""


@dataclass(frozen=True)
class LayeredEncoder(Generic[Source]):
    weights: Source
    layers: Layers = field(default_factory=Layers)
    _loaded: dict[str, Runtime] = field(default_factory=dict, init=False, compare=False, repr=False)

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
            return self._graph.exists() if self._runs_as_graph else not self.weights.need()
        except MissingWeightsError:
            return False

    def prepare(self, progress: Progress) -> None:
        if not self.is_prepared():
            self.weights.fetch(progress)
        if not self.is_prepared():
            progress(f"Preparing {self.weights.name} for this machine, once", 0, 0)
            shape = self.weights.shape
            clip = np.zeros(100 * shape.hop, dtype=np.float32)
            export_graph(self.network(), shape.inputs([clip, clip], len(clip)), self._graph)

    def network(self) -> "torch.nn.Module":
        """It gives (clips, time, layers, width), for every layer up to the deepest chosen."""
        weights = self.weights.fetch(ignore_progress)
        return self.weights.shape.network(weights, self.numbers[-1])

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        return self.embed_on(self._runtime, windows)

    def embed_on(self, runtime: Runtime, windows: Sequence[Window]) -> NDArray[np.float32]:
        embeddings = np.empty((len(windows), self.width), dtype=np.float32)
        for index, states in self._states(runtime, windows):
            pooled = states.mean(axis=0)
            if not self.layers.plain_mean:
                states -= pooled
                variance = np.einsum("tlw,tlw->lw", states, states) / len(states)
                pooled = np.hstack([pooled, np.sqrt(variance)])
            embeddings[index] = pooled.ravel()
        return embeddings

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        states = dict(self._states(self._runtime, windows))
        return [states[index].reshape(-1, self.frame_width) for index in range(len(windows))]

    def _states(
        self, runtime: Runtime, windows: Sequence[Window]
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Each window's index and its (time, chosen layers, width), as soon as it is whole."""
        shape, numbers = self.weights.shape, np.array(self.numbers)
        by_window = [self._pieces(index, window) for index, window in enumerate(windows)]
        pieces = [piece for each in by_window for piece in each]
        batches = batches_by_length(
            [len(piece.samples) for piece in pieces],
            step=max(1, round(runtime.padding_s * SPEECH_RATE * shape.ignores_padding)),
            budget=round(runtime.batch_s * SPEECH_RATE),
        )
        outputs = runtime.run(
            shape.inputs([pieces[at].samples for at in members], length)
            for members, length in batches
        )
        done: dict[int, dict[int, NDArray[np.float32]]] = defaultdict(dict)
        for batch, output in zip(batches, outputs, strict=True):
            for at, states in zip(batch.members, output, strict=True):
                index, start, _, speech = pieces[at]
                done[index][start] = states[np.flatnonzero(speech)[:, None], numbers]
                if len(done[index]) == len(by_window[index]):
                    parts = [part for _, part in sorted(done.pop(index).items())]
                    yield index, np.concatenate(parts) if len(parts) > 1 else parts[0]

    def _pieces(self, index: int, window: Window) -> list[_Piece]:
        shape, samples, speech = self.weights.shape, window.samples, window.speech
        if (lacking := shape.shortest - len(samples)) > 0:
            samples, speech = np.pad(samples, (0, lacking)), np.pad(speech, (0, lacking))
        parts = even_pieces(len(samples), LONGEST)
        # The whole window is heard, but only speech is pooled, or pauses would carry the room.
        marks = [speech_frames(shape, speech[part]) for part in parts]
        if self.layers.plain_mean or not any(each.any() for each in marks):
            marks = [np.ones_like(each) for each in marks]
        return [
            _Piece(index, part.start, shape.heard(samples[part]), each)
            for part, each in zip(parts, marks, strict=True)
        ]

    @property
    def _leading_blocks(self) -> int:
        """How many, if the layers are those from 1 on; or else 0."""
        numbers = self.numbers
        return len(numbers) if numbers == tuple(range(1, len(numbers) + 1)) else 0

    @property
    def _runs_as_graph(self) -> bool:
        size = 4 * 12 * self.weights.shape.width**2 * self.numbers[-1]
        return best_device() == "cpu" and size < _MOST_GRAPH_BYTES

    @property
    def _graph(self) -> Path:
        """Every choice of layers that ends at one depth shares it."""
        return graph_file(f"{self.weights.identity}-to{self.numbers[-1]}-d{_DEFINITION}")

    @property
    def _runtime(self) -> Runtime:
        """Kept under the identity, since the model in a folder may be replaced meanwhile."""
        if (identity := self.identity) not in self._loaded:
            self.prepare(ignore_progress)
            self._loaded.clear()
            self._loaded[identity] = (
                OnnxRuntime(self._graph)
                if self._runs_as_graph
                else TorchRuntime(self.network(), best_device())
            )
        return self._loaded[identity]
