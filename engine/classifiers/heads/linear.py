"""Logistic regression for classes, and ridge regression for amounts."""

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.heads.logistic import logistic_fits
from engine.classifiers.layout import Layout
from engine.classifiers.probabilities import softmax
from engine.classifiers.protocol import Features, Head, Parameters, stored
from engine.classifiers.scaling import Scaling, standard_rows
from engine.classifiers.search import Choices, choices_in_words, choose, middle
from engine.classifiers.training import Training
from engine.evaluation.ridge import Ridge
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.units import Floats
from engine.evaluation.vectors import Matrix, by_blocks, changed, combinations_of

_NEVER = -50.0
"""The logit of a class that training did not see."""
_INNER_FOLDS = 5


class LinearHead(Head):
    name: str = "linear"
    l2: Choices = 0.03
    """The mean log loss gains this times half the squared norm, on standardised features."""
    ridge: Choices = 1.0
    """The mean squared error gains this times the squared norm."""

    def describe(self, target: Target) -> str:
        if target.kind is TargetKind.NUMBER:
            return (
                f"Ridge regression (penalty {choices_in_words(self.ridge)}, standardised features)"
            )
        return (
            f"Logistic regression (L2 penalty {choices_in_words(self.l2)}, standardised features, "
            "balanced classes)"
        )

    def learn(self, training: Training) -> Parameters:
        penalties = self.l2 if training.target.classes else self.ridge
        choice = choose(training, penalties, _INNER_FOLDS, _trial, "loss")
        return _fits(training, [choice.value])[0]

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> Floats:
        outputs = linear_outputs(parameters, features)
        return softmax(outputs) if target.classes else outputs

    def penalty_as_least_squares(self, target: Target) -> float:
        """With which `LeastSquares` tracks `fit`: log loss curves a quarter as much."""
        return middle(self.ridge) if target.kind is TargetKind.NUMBER else 4 * middle(self.l2)


class LeastSquares:
    """Ridge regression on these rows, where further outputs and penalties cost little."""

    def __init__(self, features: Matrix, weights: Floats) -> None:
        standard, self._scaling = standard_rows(features)
        self._shares = (weights / weights.sum())[:, np.newaxis]
        self._centre = combinations_of(self._shares, standard)
        centre, roots = self._centre.astype(np.float32), np.sqrt(self._shares, dtype=np.float32)
        self._ridge = Ridge(changed(standard, lambda block, rows: (block - centre) * roots[rows]))

    def fits(self, outputs: Floats, penalties: list[float]) -> list[Parameters]:
        """For each penalty, with a row of slopes for each column of `outputs`."""
        mean = self._shares[:, 0] @ outputs
        return [
            _on_raw_features(slopes, mean - slopes @ self._centre[0], self._scaling)
            for slopes in self._ridge.slopes((outputs - mean) * np.sqrt(self._shares), penalties)
        ]


def linear_outputs(parameters: Parameters, features: Matrix) -> Floats:
    width = features.shape[1]
    slopes, mean = stored(parameters, "slopes", None, width), stored(parameters, "mean", width)
    products = by_blocks(lambda block: (block - mean).astype(np.float64) @ slopes.T, features)
    return products + stored(parameters, "intercepts", len(slopes))


def trial_outputs(training: Training, fits: list[Parameters], features: Matrix) -> list[Floats]:
    """Each fit's outputs for the classes that training saw, in one pass over the features."""
    seen = training.classes if training.target.classes else [0]
    joined = {
        name: np.concatenate([fit[name][seen] for fit in fits]) for name in ("slopes", "intercepts")
    }
    return np.hsplit(linear_outputs(fits[0] | joined, features), len(fits))


def class_parameters(
    training: Training, slopes: NDArray[np.floating], intercepts: Floats, scaling: Scaling
) -> Parameters:
    """From a row for each class that training saw."""
    count = len(training.target.classes)
    all_slopes, all_intercepts = np.zeros((count, slopes.shape[1])), np.full(count, _NEVER)
    all_slopes[training.classes], all_intercepts[training.classes] = slopes, intercepts
    return _on_raw_features(all_slopes, all_intercepts, scaling)


def _trial(training: Training, features: Matrix, penalties: list[float]) -> list[Floats]:
    return trial_outputs(training, _fits(training, penalties), features)


def _fits(training: Training, penalties: list[float]) -> list[Parameters]:
    if not training.target.classes:
        regression = LeastSquares(training.vectors, training.weights)
        return regression.fits(training.labels[:, np.newaxis], penalties)
    standard, scaling = standard_rows(training.vectors)
    # The strongest penalty converges soonest, and starts the next one near its answer.
    fits = logistic_fits(standard, training.codes, training.weights, penalties[::-1])
    return [class_parameters(training, *fit, scaling) for fit in fits][::-1]


def _on_raw_features(slopes: Floats, intercepts: Floats, scaling: Scaling) -> Parameters:
    arrays = {"mean": scaling.mean, "slopes": slopes / scaling.scale, "intercepts": intercepts}
    return {name: np.ascontiguousarray(array, dtype=np.float32) for name, array in arrays.items()}
