"""Choosing among a setting's values, on speakers that each trial fit did not hear."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, ValidationError, WrapValidator

from engine.classifiers.inner_splits import inner_folds
from engine.classifiers.probabilities import log_softmax, sharpness
from engine.classifiers.training import Training
from engine.evaluation.units import Floats
from engine.evaluation.vectors import Matrix

_MOST_CHOICES = 32


def _one_message(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError as error:
        raise ValueError(
            f"give a number greater than 0, or a list of up to {_MOST_CHOICES} to choose among"
        ) from error


Choices = Annotated[
    PositiveFloat
    | Annotated[tuple[PositiveFloat, ...], Field(min_length=1, max_length=_MOST_CHOICES)],
    WrapValidator(_one_message),
]
InnerFolds = Annotated[int, Field(ge=2, le=20)]
Measure = Literal["recall", "loss", "calibrated loss"]
TrialFit = Callable[[Training, Matrix, list[float]], Sequence[Floats]]
"""Fits on the rows given, and scores the features with each value: a column a class, or one."""


@dataclass(frozen=True)
class Choice:
    value: float
    sharpness: float = 1.0


def values_of(choices: Choices) -> list[float]:
    """From least to greatest."""
    return sorted(set(choices)) if isinstance(choices, tuple) else [choices]


def middle(choices: Choices) -> float:
    """What stands in where there is nothing to choose by."""
    values = values_of(choices)
    return values[len(values) // 2]


def choices_in_words(choices: Choices) -> str:
    values = values_of(choices)
    if len(values) == 1:
        return f"{values[0]:g}"
    return f"chosen from {values[0]:g} to {values[-1]:g} on inner speaker-disjoint splits"


def choose(
    training: Training, choices: Choices, count: int, trial: TrialFit, measure: Measure
) -> Choice:
    """The best value, and unless scores are logits already ("loss"), their calibration."""
    values = values_of(choices)
    calibrates = bool(training.target.classes) and measure != "loss"
    folds = inner_folds(training, count) if calibrates or len(values) > 1 else []
    if not folds:
        return Choice(middle(choices))
    tried = [trial(training.within(~held), training.vectors[held], values) for held in folds]
    rows = np.concatenate([np.flatnonzero(held) for held in folds])
    truth = (training.codes if training.target.classes else training.labels)[rows]
    weights = training.weights[rows]
    ranked = []
    for value, parts in zip(values, zip(*tried, strict=True), strict=True):
        scores = np.concatenate(parts)
        factor = sharpness(scores, truth.astype(np.intp), weights) if calibrates else 1.0
        ranked.append((fault(scores * factor, truth, weights, measure), Choice(value, factor)))
    return min(ranked, key=lambda entry: entry[0])[1]


def fault(
    scores: Floats, truth: NDArray[Any], weights: Floats, measure: Measure
) -> tuple[float, float]:
    """Less is better. `truth` holds amounts, or classes as columns of `scores`."""
    if truth.dtype.kind == "f":
        return 0.0, float(np.average((scores[:, 0] - truth) ** 2, weights=weights))
    loss = np.average(-log_softmax(scores)[np.arange(len(truth)), truth], weights=weights)
    if measure != "recall":
        return 0.0, float(loss)
    missed = weights * (scores.argmax(axis=1) != truth) / np.bincount(truth, weights)[truth]
    # Rounded, so that equal recalls tie and the loss decides.
    return round(float(missed.sum()), 9), float(loss)
