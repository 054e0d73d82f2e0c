"""Logistic regression that also counts a departure from the negative class in either direction.

Anger and fear leave a calm voice by different ways, which one direction cannot both follow.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from engine.classifiers.heads.linear import LinearHead
from engine.classifiers.layout import Layout
from engine.classifiers.probabilities import softmax
from engine.classifiers.protocol import Features, Head, Parameters, stored
from engine.classifiers.scaling import standardised
from engine.classifiers.training import Training
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.units import Floats

_ROUNDING = 0.01
"""Rounds the corner of an absolute value, for the optimiser's sake."""
_STEPS = 60
_FIRST_SPREAD = 0.003

Penalty = Annotated[float, Field(ge=0, le=1000)]


class DepartureHead(Head):
    name: str = "departure"
    directions: Annotated[int, Field(ge=0, le=64)] = 8
    """Along which distance counts, whatever its sign."""
    l2: Annotated[Penalty, Field(gt=0)] = 0.03
    directions_l2: Penalty = 0.03
    steadiness: Penalty = 0.03
    """The loss gains this times the variance of the projections within a recording."""
    lean: Annotated[float, Field(ge=-10, le=10)] = 0.0
    """Added to the log odds after the fit."""

    def describe(self, target: Target) -> str:
        if target.kind is not TargetKind.BINARY:
            return self._linear.describe(target)
        return (
            f"Logistic regression on the features and the absolute values of {self.directions} "
            f"learnt projections (L2 penalties {self.l2:g} and {self.directions_l2:g}, penalty "
            f"{self.steadiness:g} on variance within a recording, standardised features, "
            f"balanced classes, {self.lean:g} added to the log odds)"
        )

    def learn(self, training: Training) -> Parameters:
        if training.target.kind is not TargetKind.BINARY:
            return self._linear.learn(training)
        from scipy.optimize import minimize

        standard, scaling = standardised(training.vectors)
        negative = (training.weights * (training.labels == 0)).astype(np.float32)
        centre = negative @ standard / negative.sum()
        standard -= centre
        shape = (1 + self.directions, standard.shape[1])
        first = np.random.default_rng(training.seed).normal(0, _FIRST_SPREAD, shape)
        first[0] = 0
        found = minimize(
            self._loss,
            np.append(first, -1),
            (standard, training),
            "L-BFGS-B",
            jac=True,
            options={"maxiter": _STEPS},
        ).x
        return {
            "centre": scaling.mean + centre * scaling.scale,
            "projections": (found[:-1].reshape(shape) / scaling.scale).astype(np.float32),
            "intercept": (found[-1:] + self.lean).astype(np.float32),
        }

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> Floats:
        if target.kind is not TargetKind.BINARY:
            return self._linear.outputs(parameters, features, target, layout)
        width = features.shape[1]
        centred = features - stored(parameters, "centre", width)
        projected = centred @ stored(parameters, "projections", 1 + self.directions, width).T
        logits = self._logits(projected.astype(np.float64))[0] + stored(parameters, "intercept", 1)
        return softmax(np.column_stack([np.zeros(len(logits)), logits]))

    @property
    def _linear(self) -> LinearHead:
        """Other targets have no negative class to depart from."""
        return LinearHead(l2=self.l2)

    def _logits(self, projected: Floats) -> tuple[Floats, Floats]:
        """Without the intercept; and their slopes along each projection."""
        distances = np.sqrt(projected[:, 1:] ** 2 + _ROUNDING)
        part = max(1, self.directions) ** -0.5
        slopes = np.column_stack([np.ones(len(projected)), part * projected[:, 1:] / distances])
        return projected[:, 0] + part * distances.sum(axis=1), slopes

    def _loss(self, values: Floats, standard: Features, training: Training) -> tuple[float, Floats]:
        projections = values[:-1].reshape(1 + self.directions, -1)
        projected = (standard @ projections.T.astype(np.float32)).astype(np.float64)
        logits, slopes = self._logits(projected)
        logits += values[-1]
        shares = training.weights / training.weights.sum()
        softened = np.logaddexp(0, logits)
        errors = shares * (np.exp(logits - softened) - training.labels)
        wobble = training.about_their_recordings(projected)
        penalties = np.array([self.l2, *[self.directions_l2] * self.directions])[:, np.newaxis]
        loss = (
            shares @ (softened - training.labels * logits)
            + self.steadiness * shares @ (wobble**2).sum(axis=1)
            + (penalties * projections**2).sum() / 2
        )
        pull = errors[:, np.newaxis] * slopes + 2 * self.steadiness * shares[:, np.newaxis] * wobble
        gradient = pull.T.astype(np.float32) @ standard + penalties * projections
        return float(loss), np.append(gradient, errors.sum())
