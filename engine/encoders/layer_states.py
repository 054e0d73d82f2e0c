"""A layered network's states over windows of any length: frame by frame, or pooled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.networks.architectures import Shape, speech_frames
from engine.encoders.networks.batching import Batch, batches_by_length, even_pieces
from engine.encoders.networks.either_array import Array, library_of, moments
from engine.encoders.networks.runtimes import Inputs, Runtime, Step
from engine.segmentation.windows import Window

LONGEST = 30 * SPEECH_RATE
"""All that Whisper can hear at once. The others' memory grows with the square of it."""


class _Piece(NamedTuple):
    window: int
    samples: Samples
    speech: NDArray[np.bool_]
    """Of each frame."""


@dataclass(frozen=True)
class LayerStates:
    runtime: Runtime
    shape: Shape
    numbers: tuple[int, ...]
    plain_mean: bool

    def pooled(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """A row a window: each layer's mean, and then its deviation unless the mean is plain."""
        pieces = self._pieces(windows)
        found = np.empty((len(pieces), len(self.numbers), 2, self.shape.width), dtype=np.float32)
        for batch, output in self._run(pieces, self._pool):
            found[batch.members] = output
        if len(pieces) > len(windows):
            found = _joined(found, pieces)
        kept = found[:, :, : 1 if self.plain_mean else 2]
        return kept.reshape(len(windows), kept.shape[1] * kept.shape[2] * self.shape.width)

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        """For each window, (time, chosen layers side by side)."""
        pieces = self._pieces(windows)
        found = {}
        for batch, output in self._run(pieces, self._choose):
            for at, states in zip(batch.members, output, strict=True):
                found[at] = states[np.flatnonzero(pieces[at].speech)]
        parts: list[list[NDArray[np.float32]]] = [[] for _ in windows]
        for at, piece in enumerate(pieces):
            parts[piece.window].append(found.pop(at))
        return [np.concatenate(own) if own[1:] else own[0] for own in parts]

    def _pool(self, network: Callable[..., Array], speech: Array, **heard: Array) -> Array:
        """Beside the network, so that a GPU sends back a vector a clip and not every frame."""
        states = network(**heard)
        stack, shares = library_of(states).stack, speech / speech.sum(1)[:, None].clip(1)
        layers = (moments(states[:, :, number], shares) for number in self.numbers)
        return stack([stack([mean, variance**0.5], 1) for mean, variance in layers], 1)

    def _choose(self, network: Callable[..., Array], speech: Array, **heard: Array) -> Array:
        states = network(**heard)
        return library_of(states).concatenate([states[:, :, at] for at in self.numbers], 2)

    def _run(self, pieces: list[_Piece], step: Step) -> Iterator[tuple[Batch, NDArray[np.float32]]]:
        batches = batches_by_length(
            [len(piece.samples) for piece in pieces],
            step=max(1, round(self.runtime.padding_s * SPEECH_RATE * self.shape.ignores_padding)),
            budget=round(self.runtime.batch_s * SPEECH_RATE),
        )
        inputs = (self._inputs([pieces[at] for at in own], length) for own, length in batches)
        return zip(batches, self.runtime.run(inputs, step), strict=True)

    def _inputs(self, pieces: list[_Piece], length: int) -> Inputs:
        speech = self.runtime.zeros((len(pieces), self.shape.frames_in(length)))
        for row, piece in zip(speech, pieces, strict=True):
            row[: len(piece.speech)] = piece.speech
        clips = [piece.samples for piece in pieces]
        return self.shape.inputs(clips, length, self.runtime.zeros, speech) | {"speech": speech}

    def _pieces(self, windows: Sequence[Window]) -> list[_Piece]:
        return [piece for at, window in enumerate(windows) for piece in self._cut(at, window)]

    def _cut(self, index: int, window: Window) -> list[_Piece]:
        shape, samples, speech = self.shape, window.samples, window.speech
        if (lacking := shape.shortest - len(samples)) > 0:
            samples, speech = np.pad(samples, (0, lacking)), np.pad(speech, (0, lacking))
        parts = even_pieces(len(samples), LONGEST)
        # The whole window is heard, but only speech is pooled, or pauses would carry the room.
        marks = [speech_frames(shape, speech[part]).copy() for part in parts]
        if self.plain_mean or not any(map(np.count_nonzero, marks)):
            marks = [np.ones_like(each) for each in marks]
        return [
            _Piece(index, shape.heard(samples[part]), each)
            for part, each in zip(parts, marks, strict=True)
        ]


def _joined(found: NDArray[np.float32], pieces: list[_Piece]) -> NDArray[np.float32]:
    """Each window's means and deviations, from those of its pieces."""
    owners = np.array([piece.window for piece in pieces])
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    counts = np.array([np.count_nonzero(piece.speech) for piece in pieces])
    shares = (counts / np.bincount(owners, counts)[owners]).astype(np.float32)[:, None, None]
    means, deviations = found[:, :, 0], found[:, :, 1]
    mean = np.add.reduceat(shares * means, firsts)
    variance = np.add.reduceat(shares * (deviations**2 + (means - mean[owners]) ** 2), firsts)
    return np.stack([mean, np.sqrt(variance)], axis=2)
