"""Kernel ridge regression, on an amount or on a column for each class."""

from typing import ClassVar

import numpy as np

from engine.classifiers.heads.kernel import KernelHead, Solution
from engine.classifiers.search import Choices, InnerFolds, Measure, choices_in_words
from engine.classifiers.training import Training
from engine.evaluation.ridge import ridge_solution
from engine.evaluation.target import Target
from engine.evaluation.units import Floats


class KernelRidgeHead(KernelHead):
    name: str = "kernel-ridge"
    penalty: Choices = (0.03, 0.3, 3.0)
    """scikit-learn's alpha."""
    inner_folds: InnerFolds = 3
    measure: ClassVar[Measure] = "calibrated loss"

    @property
    def choices(self) -> Choices:
        return self.penalty

    def describe(self, target: Target) -> str:
        details = self._details(f"penalty {choices_in_words(self.penalty)}", target)
        return f"Kernel ridge regression ({details})"

    def solve(self, kernel: Floats, training: Training, values: list[float]) -> list[Solution]:
        if training.target.classes:
            wanted = np.eye(len(training.classes))[training.codes]
        else:
            wanted = training.labels[:, np.newaxis]
        mean = np.average(wanted, axis=0, weights=training.weights)
        return [
            Solution(ridge_solution(kernel, penalty / training.unit_weights, wanted - mean), mean)
            for penalty in values
        ]
