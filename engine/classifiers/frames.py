"""Windows that keep their frames, for the heads that read a sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Frames:
    """A row is one window's frames, at least one. Choosing rows copies no frames."""

    values: NDArray[np.float32]
    """One row a frame. It may hold frames of windows that are no longer chosen."""
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]

    @classmethod
    def of(cls, windows: Sequence[NDArray[np.float32]]) -> "Frames":
        """From each window's (time, width) array."""
        lengths = np.array([len(window) for window in windows], dtype=np.intp)
        return cls._packed(np.concatenate(windows, dtype=np.float32), lengths)

    @classmethod
    def single(cls, features: NDArray[np.float32]) -> "Frames":
        """Each pooled vector as a window of one frame."""
        return cls._packed(features, np.ones(len(features), dtype=np.intp))

    @classmethod
    def joined(cls, parts: Sequence["Frames"]) -> "Frames":
        values = np.concatenate([part.values[part.places()] for part in parts])
        return cls._packed(values, np.concatenate([part.lengths for part in parts]))

    @classmethod
    def _packed(cls, values: NDArray[np.float32], lengths: NDArray[np.intp]) -> "Frames":
        return cls(values, np.cumsum(lengths) - lengths, lengths)

    @property
    def shape(self) -> tuple[int, int]:
        """Windows, and the width of a frame."""
        return len(self), self.values.shape[1]

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Frames":
        return Frames(self.values, self.starts[rows], self.lengths[rows])

    def __sub__(self, vectors: NDArray[np.floating]) -> "Frames":
        """One vector taken from every frame, or one for each window."""
        if vectors.ndim == 2:
            vectors = np.repeat(np.broadcast_to(vectors, self.shape), self.lengths, axis=0)
        values = self.values[self.places()]
        values -= vectors
        return self._packed(values, self.lengths)

    def columns(self, chosen: slice) -> "Frames":
        return Frames(self.values[:, chosen], self.starts, self.lengths)

    def places(self) -> NDArray[np.intp]:
        """Where each frame of each window lies in `values`, in order."""
        shifts = self.starts - (np.cumsum(self.lengths) - self.lengths)
        return np.repeat(shifts, self.lengths) + np.arange(self.lengths.sum())

    def means(self) -> NDArray[np.float32]:
        """Each window's mean frame."""
        starts = np.cumsum(self.lengths) - self.lengths
        totals = np.add.reduceat(self.values[self.places()], starts)
        return (totals / self.lengths[:, np.newaxis]).astype(np.float32)
