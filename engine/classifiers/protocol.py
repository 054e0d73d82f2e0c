"""What every head offers."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, Literal, get_origin

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

from engine.classifiers.frames import Frames
from engine.classifiers.layout import Layout
from engine.classifiers.training import Training
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.vectors import Vectors, by_blocks
from engine.text import folded

Features = NDArray[np.float32]
Parameters = dict[str, NDArray[Any]]
"""All that a head learns, as plain arrays, so that a model file holds no code."""


class Settings(BaseModel):
    """A part of a recipe or a model file. A misspelt key is an error, not a default."""

    # A command uses one head of a dozen, so each is built when it is first needed.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _in_any_case(cls, value: Any, info: ValidationInfo) -> Any:
        is_word = get_origin(cls.model_fields[info.field_name or ""].annotation) is Literal
        return folded(value) if is_word and isinstance(value, str) else value


class Head(Settings):
    """Its fields are the recipe's `[head]` table."""

    name: str

    @property
    def framewise(self) -> bool:
        """Whether it takes `Frames` rather than one vector a window."""
        return False

    @property
    def keeps_embeddings(self) -> bool:
        """Whether its parameters hold training windows, in arrays that `traces` must know."""
        return False

    def check_encoders(self, count: int) -> None:
        """Raises ValueError if its settings do not suit a recipe with so many encoders."""

    @abstractmethod
    def describe(self, target: Target) -> str:
        """The subject of a sentence in a paper's methods."""

    def fit(
        self,
        features: Features | Vectors | Frames,
        labels: NDArray[np.float64],
        weights: NDArray[np.float64],
        target: Target,
        layout: Layout,
        speakers: NDArray[Any],
        seed: int,
        development: NDArray[np.bool_] | None = None,
        recordings: NDArray[np.intp] | None = None,
    ) -> Parameters:
        """`development` marks the rows of an official split, which replaces a drawn inner one."""
        training = Training(
            features, labels, weights, target, layout, speakers, seed, development, recordings
        )
        learnt = self.learn(training if weights.all() else training.within(weights > 0))
        # safetensors writes an array's memory as it lies.
        return {name: np.require(array, requirements="C") for name, array in learnt.items()}

    def predict(
        self,
        parameters: Parameters,
        features: Features | Vectors | Frames,
        target: Target,
        layout: Layout,
    ) -> NDArray[np.float64]:
        """The positive class's probability, a column a class beyond two, or the number.

        Parameters that `fit` could not have given raise ValueError or LookupError.
        """
        if isinstance(features, Vectors):
            return by_blocks(lambda some: self.predict(parameters, some, target, layout), features)
        outputs = self.outputs(parameters, features, target, layout)
        if outputs.shape != (len(features), max(1, len(target.classes))):
            raise ValueError("the weights do not suit the target")
        return outputs if target.kind is TargetKind.CLASSES else outputs[:, -1]

    @abstractmethod
    def learn(self, training: Training) -> Parameters:
        """Any scaling is fitted here too, so that it sees the training rows alone."""

    @abstractmethod
    def outputs(
        self, parameters: Parameters, features: Any, target: Target, layout: Layout
    ) -> NDArray[np.float64]:
        """Each class's probability, or one column of amounts. `Frames` come if `framewise`."""


def by_name(*heads: type[Head]) -> dict[str, type[Head]]:
    return {head.model_fields["name"].default: head for head in heads}


def named_head(settings: Any, heads: Mapping[str, type[Head]]) -> Head:
    """The head that a recipe's table names. Raises ValueError, as a validator should."""
    if isinstance(settings, Head):
        return settings
    name = folded(str(settings.get("name", "linear"))) if isinstance(settings, dict) else ""
    if name not in heads:
        raise ValueError(f"give a [head] table whose name is one of {', '.join(heads)}")
    return heads[name].model_validate(settings | {"name": name})


def stored(parameters: Parameters, name: str, *shape: int | None, kind: str = "f") -> NDArray[Any]:
    """An array from anyone's file, if it has this shape (None is any size) and kind of dtype."""
    array = parameters[name]
    sizes = zip(array.shape, shape, strict=True)
    if array.dtype.kind != kind or any(wanted not in (None, found) for found, wanted in sizes):
        raise ValueError(f"the array {name!r} has the wrong shape or type")
    return array
