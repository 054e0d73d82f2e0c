"""Linear discriminant analysis with a shrunken covariance, for far more columns than rows."""

import numpy as np

from engine.classifiers.heads.linear import LinearHead, class_parameters, trial_outputs
from engine.classifiers.layout import Layout
from engine.classifiers.protocol import Features, Head, Parameters
from engine.classifiers.scaling import standard_rows
from engine.classifiers.search import Choices, InnerFolds, choices_in_words, choose
from engine.classifiers.training import Training
from engine.evaluation.ridge import Ridge
from engine.evaluation.target import Target
from engine.evaluation.units import Floats, Indices
from engine.evaluation.vectors import Matrix, changed, combinations_of


class LdaHead(Head):
    name: str = "lda"
    shrinkage: Choices = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
    """Added to the diagonal of the covariance within classes, of standardised features."""
    inner_folds: InnerFolds = 3

    def describe(self, target: Target) -> str:
        if not target.classes:
            return self._linear.describe(target)
        return (
            f"Linear discriminant analysis (shrinkage {choices_in_words(self.shrinkage)}, "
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


def _trial(training: Training, features: Matrix, shrinkages: list[float]) -> list[Floats]:
    return trial_outputs(training, _fits(training, shrinkages), features)


def _fits(training: Training, shrinkages: list[float], sharpness: float = 1) -> list[Parameters]:
    standard, scaling = standard_rows(training.vectors)
    shares, codes = (training.weights / training.weights.sum())[:, np.newaxis], training.codes
    members = np.eye(len(training.classes))[codes] * shares
    priors = members.sum(axis=0)
    means = combinations_of(members / priors, standard)
    centres, roots = means.astype(np.float32), np.sqrt(shares, dtype=np.float32)

    def about_its_class(block: Features, rows: Indices) -> Features:
        spread = centres[codes[rows]]
        np.subtract(block, spread, out=spread)
        spread *= roots[rows]
        return spread

    fits = []
    for slopes in Ridge(changed(standard, about_its_class)).divide(means, shrinkages):
        intercepts = np.log(priors) - (slopes * means).sum(axis=1) / 2
        intercepts -= intercepts.min()
        fits.append(class_parameters(training, slopes * sharpness, intercepts * sharpness, scaling))
    return fits
