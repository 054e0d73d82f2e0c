"""Linear discriminant analysis with a shrunken covariance, for far more columns than rows."""

import numpy as np

from engine.classifiers.heads.ridge_solution import ridge_solution
from engine.classifiers.layout import Layout
from engine.classifiers.linear import LinearHead, class_parameters, linear_outputs
from engine.classifiers.probabilities import Floats
from engine.classifiers.protocol import Features, Head, Parameters
from engine.classifiers.scaling import standardised
from engine.classifiers.search import Choices, InnerFolds, choose, in_words
from engine.classifiers.training import Training
from engine.evaluation.target import Target


class LdaHead(Head):
    name: str = "lda"
    shrinkage: Choices = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
    """Added to the diagonal of the covariance within classes, of standardised features."""
    inner_folds: InnerFolds = 3

    def describe(self, target: Target) -> str:
        if not target.classes:
            return self._linear.describe(target)
        return (
            f"Linear discriminant analysis (shrinkage {in_words(self.shrinkage)}, "
            "standardised features, balanced classes)"
        )

    def learn(self, training: Training) -> Parameters:
        if not training.target.classes:
            return self._linear.learn(training)
        choice = choose(training, self.shrinkage, self.inner_folds, _trial, "calibrated loss")
        return _fits(training, [choice.value], choice.sharpness)[0]

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> Floats:
        return self._linear.outputs(parameters, features, target, layout)

    @property
    def _linear(self) -> LinearHead:
        """Ridge regression is what shrinkage comes to for an amount."""
        return LinearHead(ridge=self.shrinkage)


def _trial(training: Training, features: Features, shrinkages: list[float]) -> list[Floats]:
    fits = _fits(training, shrinkages)
    return [linear_outputs(fit, features)[:, training.classes] for fit in fits]


def _fits(training: Training, shrinkages: list[float], sharpness: float = 1) -> list[Parameters]:
    spread, scaling = standardised(training.pooled)
    shares = training.weights / training.weights.sum()
    members = np.eye(len(training.classes))[training.codes] * shares[:, np.newaxis]
    priors = members.sum(axis=0)
    means = (members / priors).T.astype(np.float32) @ spread
    spread -= means[training.codes]
    spread *= np.sqrt(shares, dtype=np.float32)[:, np.newaxis]
    wide = spread.shape[1] > len(spread)
    gram = (spread @ spread.T if wide else spread.T @ spread).astype(np.float64)
    right = spread @ means.T if wide else means.T
    fits = []
    for shrinkage in shrinkages:
        solved = ridge_solution(gram, shrinkage, right).T
        # Woodbury's identity: the system to solve has a row a window, not a row a column.
        slopes = (means - solved.astype(np.float32) @ spread) / shrinkage if wide else solved
        intercepts = np.log(priors) - (slopes * means).sum(axis=1) / 2
        intercepts -= intercepts.min()
        fits.append(class_parameters(training, slopes * sharpness, intercepts * sharpness, scaling))
    return fits
