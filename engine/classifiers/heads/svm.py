"""Support vector classification and regression."""

import warnings
from typing import Any, ClassVar

import numpy as np
from pydantic import NonNegativeFloat

from engine.classifiers.heads.kernel import KernelHead, Solution
from engine.classifiers.search import Choices, Measure, choices_in_words
from engine.classifiers.training import Training
from engine.evaluation.target import Target
from engine.evaluation.units import Floats

_MOST_STEPS = 100_000
"""With a large C and classes that overlap, the solver would otherwise run for hours."""


class SvmHead(KernelHead):
    name: str = "svm"
    c: Choices = 1.0
    epsilon: NonNegativeFloat = 0.1
    """The error in an amount that costs nothing."""
    measure: ClassVar[Measure] = "recall"

    @property
    def choices(self) -> Choices:
        return self.c

    def describe(self, target: Target) -> str:
        subject = "A support vector machine" if target.classes else "Support vector regression"
        return f"{subject} ({self._details(f'C {choices_in_words(self.c)}', target)})"

    def solve(self, kernel: Floats, training: Training, values: list[float]) -> list[Solution]:
        solutions = []
        for c in values:
            fitted = self._fitted(kernel, training, c)
            solutions.append(_solution(fitted, training))
            bounds = c * training.unit_weights[fitted.support_]
            # Once C restrains no window, a larger one gives the same answer. Once the solver
            # runs out of steps, a larger one gives no answer worth having.
            if fitted.fit_status_ or (np.abs(fitted.dual_coef_) < bounds * (1 - 1e-9)).all():
                break
        return solutions + solutions[-1:] * (len(values) - len(solutions))

    def class_scores(self, outputs: Floats, classes: int) -> Floats:
        """From each pair's margin: the pairs that a class wins, with margins to break ties."""
        if classes == 2:
            return outputs * np.array([0.5, -0.5])
        first, second = (np.eye(classes)[side] for side in np.triu_indices(classes, 1))
        margins = outputs @ (first - second)
        wins = (outputs >= 0) @ first + (outputs < 0) @ second
        return wins + margins / (3 * (np.abs(margins) + 1))

    def _fitted(self, kernel: Floats, training: Training, c: float) -> Any:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import SVC, SVR

        machine = SVC() if training.target.classes else SVR(epsilon=self.epsilon)
        machine.set_params(kernel="precomputed", C=c, max_iter=_MOST_STEPS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return machine.fit(kernel, training.labels, sample_weight=training.unit_weights)


def _solution(fitted: Any, training: Training) -> Solution:
    """A column for each pair of classes, positive for the first, or one for the amount."""
    coefficients = np.zeros((len(training.labels), len(fitted.intercept_)))
    classes = len(training.classes)
    if classes <= 2:
        # scikit-learn turns the sign round for two classes alone.
        sign = -1 if classes else 1
        coefficients[fitted.support_] = sign * fitted.dual_coef_.T
        return Solution(coefficients, sign * fitted.intercept_)
    codes = training.codes[fitted.support_]
    for pair, (first, second) in enumerate(zip(*np.triu_indices(classes, 1), strict=True)):
        for own, row in ((first, second - 1), (second, first)):
            coefficients[fitted.support_[codes == own], pair] = fitted.dual_coef_[row, codes == own]
    return Solution(coefficients, fitted.intercept_)
