"""Putting columns on one scale."""

from dataclasses import dataclass

import numpy as np

from engine.classifiers.protocol import Features, Parameters, stored
from engine.classifiers.training import Training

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


def standardised(features: Features) -> tuple[Features, Scaling]:
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = features - mean
    scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(features))
    scale[scale < _CONSTANT] = 1
    centred /= scale
    return centred, Scaling(mean, scale)


def amount_scale(training: Training) -> tuple[float, float]:
    """The labels' weighted mean and deviation."""
    mean = np.average(training.labels, weights=training.weights)
    deviation = np.sqrt(np.average((training.labels - mean) ** 2, weights=training.weights))
    return float(mean), float(deviation) if deviation > _CONSTANT else 1.0
