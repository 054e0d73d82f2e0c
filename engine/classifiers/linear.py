"""Logistic regression for classes, and ridge regression for amounts."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from engine.classifiers.layout import Layout
from engine.classifiers.probabilities import Floats, softmax
from engine.classifiers.protocol import Features, Head, Parameters, stored
from engine.classifiers.scaling import Scaling, standardised
from engine.classifiers.search import Choices, choose, in_words, middle
from engine.classifiers.training import Training
from engine.evaluation.target import Target, TargetKind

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
            return f"Ridge regression (penalty {in_words(self.ridge)}, standardised features)"
        return (
            f"Logistic regression (L2 penalty {in_words(self.l2)}, standardised features, "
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
        """With which `least_squares` tracks `fit`: log loss curves a quarter as much."""
        return middle(self.ridge) if target.kind is TargetKind.NUMBER else 4 * middle(self.l2)


def least_squares(
    features: Features, outputs: Floats, weights: Floats, penalty: float
) -> Parameters:
    """Ridge regression on each column of `outputs`, at about the cost of one."""
    from sklearn.linear_model import Ridge

    standard, scaling = standardised(features)
    fitted = Ridge(alpha=penalty * len(weights), copy_X=False)
    fitted.fit(standard, outputs, sample_weight=weights / weights.mean())
    return _on_raw_features(np.atleast_2d(fitted.coef_), fitted.intercept_, scaling)


def linear_outputs(parameters: Parameters, features: Features) -> Floats:
    width = features.shape[1]
    slopes = stored(parameters, "slopes", None, width)
    centred = (features - stored(parameters, "mean", width)).astype(np.float64)
    return centred @ slopes.T + stored(parameters, "intercepts", len(slopes))


def class_parameters(
    training: Training, slopes: NDArray[np.floating], intercepts: Floats, scaling: Scaling
) -> Parameters:
    """From a row for each class that training saw."""
    count = len(training.target.classes)
    all_slopes, all_intercepts = np.zeros((count, slopes.shape[1])), np.full(count, _NEVER)
    all_slopes[training.classes], all_intercepts[training.classes] = slopes, intercepts
    return _on_raw_features(all_slopes, all_intercepts, scaling)


def _trial(training: Training, features: Features, penalties: list[float]) -> list[Floats]:
    columns = training.classes if training.target.classes else [0]
    return [linear_outputs(fit, features)[:, columns] for fit in _fits(training, penalties)]


def _fits(training: Training, penalties: list[float]) -> list[Parameters]:
    if not training.target.classes:
        amounts = training.labels[:, np.newaxis]
        return [least_squares(training.pooled, amounts, training.weights, p) for p in penalties]
    from sklearn.linear_model import LogisticRegression

    standard, scaling = standardised(training.pooled)
    fitted = LogisticRegression(max_iter=1000, warm_start=True)
    fits = []
    # The strongest penalty converges soonest, and starts the next one near its answer.
    for penalty in reversed(penalties):
        fitted.set_params(C=1 / (penalty * len(standard)))
        # Each step alternates between three libraries' thread pools, which spin against each other.
        with _thread_pools().limit(limits=1):
            fitted.fit(standard, training.codes, sample_weight=training.unit_weights)
        # For two classes scikit-learn gives only the second one's row.
        missing = (len(fitted.classes_) - len(fitted.coef_), 0)
        slopes = np.pad(fitted.coef_, (missing, (0, 0)))
        fits.append(class_parameters(training, slopes, np.pad(fitted.intercept_, missing), scaling))
    return fits[::-1]


@cache
def _thread_pools() -> ThreadpoolController:
    """Only those loaded so far, so call it after importing scikit-learn."""
    return ThreadpoolController()


def _on_raw_features(slopes: Floats, intercepts: Floats, scaling: Scaling) -> Parameters:
    arrays = {"mean": scaling.mean, "slopes": slopes / scaling.scale, "intercepts": intercepts}
    return {name: np.ascontiguousarray(array, dtype=np.float32) for name, array in arrays.items()}
