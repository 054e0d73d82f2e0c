"""Putting columns on one scale."""

from dataclasses import dataclass

import numpy as np

from engine.classifiers.protocol import Features, Parameters, stored
from engine.classifiers.training import Training
from engine.evaluation.vectors import Matrix, changed, column_scales

_CONSTANT = 1e-8


@dataclass(frozen=True)
class Scaling:
    mean: Features
    scale: Features

    @classmethod
    def read(cls, parameters: Parameters, width: int) -> "Scaling":
        return cls(stored(parameters, "mean", width), stored(parameters, "scale", width))

    def apply(self, features: Features) -> Features:
        centred = features - self.mean
        centred /= self.scale
        return centred

    def arrays(self) -> Parameters:
        return {"mean": self.mean, "scale": self.scale}


def standard_rows(features: Matrix) -> tuple[Matrix, Scaling]:
    """Without a copy of a large matrix."""
    mean, scale = column_scales(features)
    scaling = Scaling(mean, np.where(scale < _CONSTANT, 1, scale))
    return changed(features, lambda block, _: scaling.apply(block)), scaling


def standardised(features: Matrix) -> tuple[Features, Scaling]:
    standard, scaling = standard_rows(features)
    return np.asarray(standard), scaling


def amount_scale(training: Training) -> tuple[float, float]:
    """The labels' weighted mean and deviation."""
    mean = np.average(training.labels, weights=training.weights)
    deviation = np.sqrt(np.average((training.labels - mean) ** 2, weights=training.weights))
    return float(mean), float(deviation) if deviation > _CONSTANT else 1.0
