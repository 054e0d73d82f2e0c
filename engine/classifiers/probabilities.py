"""From a score for each class to probabilities. Scoring loads no SciPy, hence our own softmax."""

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.protocol import Parameters, stored
from engine.evaluation.target import Target
from engine.evaluation.units import Floats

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
    from scipy.optimize import minimize_scalar

    rows, classes = scores.shape
    # As in Platt's method, a few rows that are all right do not earn certainty.
    wanted = (np.eye(classes)[codes] * rows + 1) / (rows + classes) * weights[:, np.newaxis]
    best = minimize_scalar(
        lambda power: -(wanted * log_softmax(scores * np.exp(power))).sum() / weights.sum(),
        bounds=np.log(_SHARPNESS_RANGE),
        method="bounded",
    )
    return float(np.exp(best.x))
