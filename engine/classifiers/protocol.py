"""What every head offers."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from engine.evaluation.target import Target

Features = NDArray[np.float32]
Parameters = dict[str, NDArray[np.float32]]
"""All that a head learns, as plain arrays, so that a model file holds no code."""


class Settings(BaseModel):
    """A part of a recipe or a model file. A misspelt key is an error, not a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Head(Settings):
    """Its fields are the recipe's `[head]` table."""

    name: str

    @abstractmethod
    def describe(self, target: Target) -> str:
        """The subject of a sentence in a paper's methods."""

    @abstractmethod
    def fit(
        self,
        features: Features,
        labels: NDArray[np.float64],
        weights: NDArray[np.float64],
        target: Target,
    ) -> Parameters:
        """Any scaling is fitted here too, so that it sees the training rows alone."""

    @abstractmethod
    def predict(
        self, parameters: Parameters, features: Features, target: Target
    ) -> NDArray[np.float64]:
        """The positive class's probability, a column a class beyond two, or the number."""
