"""What a head learns from, and the splits within it by which a head makes its choices."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.frames import Frames
from engine.classifiers.layout import Layout
from engine.evaluation.target import Target

Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class Training:
    """Every array has one row a window."""

    features: NDArray[np.float32] | Frames
    labels: NDArray[np.float64]
    weights: NDArray[np.float64]
    target: Target
    layout: Layout
    speakers: NDArray[np.generic]
    seed: int
    development: Rows | None

    @property
    def pooled(self) -> NDArray[np.float32]:
        return self.features.means() if isinstance(self.features, Frames) else self.features

    def within(self, rows: Rows) -> "Training":
        return replace(
            self,
            features=self.features[rows],
            labels=self.labels[rows],
            weights=self.weights[rows],
            speakers=self.speakers[rows],
            development=None,
        )
