"""What a head learns from."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.frames import Frames
from engine.classifiers.layout import Layout
from engine.evaluation.target import Target
from engine.evaluation.units import Mask
from engine.evaluation.vectors import Matrix, Vectors


@dataclass(frozen=True)
class Training:
    """Every array has one row a window."""

    features: NDArray[np.float32] | Vectors | Frames
    labels: NDArray[np.float64]
    weights: NDArray[np.float64]
    target: Target
    layout: Layout
    speakers: NDArray[np.generic]
    seed: int
    development: Mask | None
    recordings: NDArray[np.intp] | None = None
    """A recording's rows are side by side. None where each row is one."""

    @property
    def vectors(self) -> Matrix:
        """A vector a window: of frames, their mean."""
        return self.features.means() if isinstance(self.features, Frames) else self.features

    @property
    def pooled(self) -> NDArray[np.float32]:
        """The same in one array, which may be a large copy."""
        return np.asarray(self.vectors)

    @property
    def classes(self) -> NDArray[np.int64]:
        """Those of the target's that occur. An amount has none."""
        return np.unique(self.labels if self.target.classes else []).astype(np.int64)

    @property
    def codes(self) -> NDArray[np.intp]:
        """Each row's place in `classes`."""
        return np.searchsorted(self.classes, self.labels)

    @property
    def unit_weights(self) -> NDArray[np.float64]:
        """With a mean of 1, at which a library's default penalties mean what they usually do."""
        return self.weights / self.weights.mean()

    def about_their_recordings(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each row of `values`, less the weighted mean of its recording's rows."""
        if self.recordings is None:
            return np.zeros_like(values)
        starts = np.flatnonzero(np.diff(self.recordings, prepend=-1))
        weights = self.weights[:, np.newaxis]
        means = np.add.reduceat(values * weights, starts) / np.add.reduceat(weights, starts)
        return values - np.repeat(means, np.diff(starts, append=len(values)), axis=0)

    def within(self, rows: Mask) -> "Training":
        return replace(
            self,
            features=self.features[rows],
            labels=self.labels[rows],
            weights=self.weights[rows],
            speakers=self.speakers[rows],
            development=None if self.development is None else self.development[rows],
            recordings=None if self.recordings is None else self.recordings[rows],
        )
