"""From a score for each class to probabilities."""

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.protocol import Parameters, stored
from engine.evaluation.target import Target

Floats = NDArray[np.float64]
_SHARPNESS_RANGE = (1e-2, 1e3)


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def learnt_classes(parameters: Parameters, target: Target) -> NDArray[np.int64]:
    """Those that training saw, in order."""
    classes = stored(parameters, "classes", None, kind="i")
    known = np.intersect1d(classes, np.arange(len(target.classes)))
    if not np.array_equal(classes, known) or (target.classes and not len(classes)):
        raise ValueError("the classes are not the target's")
    return classes


def for_every_class(probabilities: Floats, classes: NDArray[np.int64], target: Target) -> Floats:
    """A class that training did not see keeps its column, at zero."""
    every = np.zeros((len(probabilities), len(target.classes)))
    every[:, classes] = probabilities
    return every


def sharpness(scores: Floats, codes: NDArray[np.intp], weights: Floats) -> float:
    """The factor that makes held-out scores the best logits. It never changes a decision."""
    rows, classes = scores.shape
    # As in Platt's method, a few rows that are all right do not earn certainty.
    wanted = (np.eye(classes)[codes] * rows + 1) / (rows + classes) * weights[:, np.newaxis]
    aim, totals = (wanted * scores).sum(), wanted.sum(axis=1)
    low, high = _SHARPNESS_RANGE
    factor = 1.0
    # The loss is convex in the factor: Newton's steps, or halving where they leave the bracket.
    for _ in range(100):
        chances = softmax(scores * factor)
        means = (chances * scores).sum(axis=1, keepdims=True)
        slope, bend = totals @ means[:, 0] - aim, totals @ (chances * (scores - means) ** 2).sum(1)
        low, high = (low, factor) if slope > 0 else (factor, high)
        onward = factor - slope / max(bend, 1e-100)
        factor, last = onward if low <= onward <= high else np.sqrt(low * high), factor
        if abs(factor - last) < 1e-7 * last:
            break
    return float(factor)
