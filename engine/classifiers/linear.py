"""Logistic regression for classes, and ridge regression for amounts."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat
from threadpoolctl import ThreadpoolController

from engine.classifiers.layout import Layout
from engine.classifiers.protocol import Features, Head, Parameters
from engine.classifiers.training import Training
from engine.evaluation.target import Target, TargetKind

_NEVER = -50.0
"""The logit of a class that training did not see."""


class LinearHead(Head):
    name: str = "linear"
    l2: PositiveFloat = 0.03
    """The mean log loss gains this times half the squared norm, on standardised features."""
    ridge: PositiveFloat = 1.0
    """The mean squared error gains this times the squared norm."""

    def describe(self, target: Target) -> str:
        if target.kind is TargetKind.NUMBER:
            return f"Ridge regression (penalty {self.ridge:g}, standardised features)"
        return (
            f"Logistic regression (L2 penalty {self.l2:g}, standardised features, balanced classes)"
        )

    def learn(self, training: Training) -> Parameters:
        features, labels, weights = training.pooled, training.labels, training.weights
        target = training.target
        if target.kind is TargetKind.NUMBER:
            return least_squares(features, labels[:, np.newaxis], weights, self.ridge)
        from sklearn.linear_model import LogisticRegression

        standard, mean, scale = _standardised(features)
        fitted = LogisticRegression(C=1 / (self.l2 * len(labels)), max_iter=1000)
        # Each step alternates between three libraries' thread pools, which spin against each other.
        with _thread_pools().limit(limits=1):
            fitted.fit(standard, labels.astype(int), sample_weight=weights / weights.mean())
        slopes = np.zeros((len(target.classes), features.shape[1]))
        intercepts = np.full(len(target.classes), _NEVER)
        intercepts[fitted.classes_] = 0
        # For two classes scikit-learn gives only the second one's row.
        learnt = fitted.classes_[-len(fitted.coef_) :]
        slopes[learnt], intercepts[learnt] = fitted.coef_, fitted.intercept_
        return _on_raw_features(slopes, intercepts, mean, scale)

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> NDArray[np.float64]:
        outputs = linear_outputs(parameters, features)
        if target.kind is TargetKind.NUMBER:
            return outputs
        odds = np.exp(outputs - outputs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def penalty_as_least_squares(self, target: Target) -> float:
        """With which `least_squares` tracks `fit`: log loss curves a quarter as much."""
        return self.ridge if target.kind is TargetKind.NUMBER else 4 * self.l2


def least_squares(
    features: Features, outputs: NDArray[np.float64], weights: NDArray[np.float64], penalty: float
) -> Parameters:
    """Ridge regression on each column of `outputs`, at about the cost of one."""
    from sklearn.linear_model import Ridge

    standard, mean, scale = _standardised(features)
    fitted = Ridge(alpha=penalty * len(weights), copy_X=False)
    fitted.fit(standard, outputs, sample_weight=weights / weights.mean())
    return _on_raw_features(np.atleast_2d(fitted.coef_), fitted.intercept_, mean, scale)


def linear_outputs(parameters: Parameters, features: Features) -> NDArray[np.float64]:
    centred = (features - parameters["mean"]).astype(np.float64)
    return centred @ parameters["slopes"].T + parameters["intercepts"]


@cache
def _thread_pools() -> ThreadpoolController:
    """Only those loaded so far, so call it after importing scikit-learn."""
    return ThreadpoolController()


def _standardised(features: Features) -> tuple[Features, Features, Features]:
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = features - mean
    scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(features))
    scale[scale < 1e-8] = 1
    centred /= scale
    return centred, mean, scale


def _on_raw_features(
    slopes: NDArray[np.float64], intercepts: NDArray[np.float64], mean: Features, scale: Features
) -> Parameters:
    arrays = {"mean": mean, "slopes": slopes / scale, "intercepts": intercepts}
    return {name: np.ascontiguousarray(array, dtype=np.float32) for name, array in arrays.items()}
