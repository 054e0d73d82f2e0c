"""Whisper's encoder, cut short: its early blocks carry the voice, its late ones the words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE
from engine.encoders.batching import batches_by_length
from engine.encoders.device import best_device
from engine.encoders.runtimes import Inputs, OnnxRuntime, Runtime, TorchRuntime, export_graph
from engine.encoders.weights import PublishedWeights
from engine.progress import Progress, ignore_progress
from engine.segmentation.windows import Window

if TYPE_CHECKING:
    import torch

FRAME = 320
_FRAMES_A_SECOND = SPEECH_RATE // FRAME
# Raise it when a change to the network moves embeddings. A test pins them to this number.
_DEFINITION = 1


@dataclass(frozen=True)
class WhisperEncoder:
    weights: PublishedWeights
    state_width: int
    blocks: int

    @property
    def description(self) -> str:
        return (
            f"the first {self.blocks} encoder blocks of {self.weights.repository} "
            "(mean and deviation over speech frames)"
        )

    @property
    def width(self) -> int:
        return 2 * self.blocks * self.state_width

    @property
    def identity(self) -> str:
        return f"{self.weights.name}-{self.weights.sha256[:12]}-b{self.blocks}-d{_DEFINITION}"

    def is_prepared(self) -> bool:
        return (self.weights.path if best_device() == "cuda" else self._graph).exists()

    def prepare(self, progress: Progress) -> None:
        if not self.is_prepared():
            self.weights.fetch(progress)
        if not self.is_prepared():
            progress(f"Preparing {self.weights.name} for this machine, once", 0, 0)
            example = _inputs([], frames=100, clips=2)
            export_graph(self.network(), example, self._graph)

    def network(self) -> "torch.nn.Module":
        from engine.encoders.whisper_network import load_network

        return load_network(self.weights.fetch(ignore_progress), self.state_width, self.blocks)

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        return self.embed_on(self._runtime, windows)

    def embed_on(self, runtime: Runtime, windows: Sequence[Window]) -> NDArray[np.float32]:
        batches = batches_by_length(
            [len(window.samples) // FRAME for window in windows],
            step=max(1, round(runtime.padding_s * _FRAMES_A_SECOND)),
            budget=round(runtime.batch_s * _FRAMES_A_SECOND),
        )
        outputs = runtime.run(
            _inputs([windows[index] for index in members], length, len(members))
            for members, length in batches
        )
        embeddings = np.empty((len(windows), self.width), dtype=np.float32)
        for batch, output in zip(batches, outputs, strict=True):
            embeddings[batch.members] = output
        return embeddings

    @property
    def _graph(self) -> Path:
        return self.weights.path.with_name(f"{self.identity}.onnx")

    @cached_property
    def _runtime(self) -> Runtime:
        self.prepare(ignore_progress)
        if best_device() == "cuda":
            return TorchRuntime(self.network(), "cuda")
        return OnnxRuntime(self._graph)


def _inputs(windows: Sequence[Window], frames: int, clips: int) -> Inputs:
    samples = np.zeros((clips, frames * FRAME), dtype=np.float32)
    present, pooling = np.zeros((2, clips, frames), dtype=np.float32)
    for row, window in enumerate(windows):
        whole = len(window.samples) // FRAME
        samples[row, : whole * FRAME] = window.samples[: whole * FRAME]
        present[row, :whole] = 1
        # The whole window is heard, but only speech is pooled, or pauses would carry the room.
        speech = window.speech[FRAME // 2 : whole * FRAME : FRAME]
        pooling[row, :whole] = speech / speech.sum()
    return {"samples": samples, "present": present, "pooling": pooling}


TINY = WhisperEncoder(
    PublishedWeights(
        name="whisper-tiny",
        repository="openai/whisper-tiny",
        revision="169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        sha256="7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        size=151_061_672,
        licence="MIT",
    ),
    state_width=384,
    blocks=2,
)
BASE = WhisperEncoder(
    PublishedWeights(
        name="whisper-base",
        repository="openai/whisper-base",
        revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
        sha256="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        size=290_403_936,
        licence="MIT",
    ),
    state_width=512,
    blocks=3,
)
