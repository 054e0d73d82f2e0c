"""What the heads that compare a window with their training windows share."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from engine.classifiers.layout import Layout
from engine.classifiers.probabilities import for_every_class, learnt_classes, softmax
from engine.classifiers.protocol import Features, Head, Parameters, stored
from engine.classifiers.scaling import Scaling, amount_scale, standardised
from engine.classifiers.search import Choices, InnerFolds, Measure, choose
from engine.classifiers.training import Training
from engine.errors import VoxlensError
from engine.evaluation.target import Target
from engine.evaluation.units import Floats
from engine.evaluation.vectors import Matrix

MOST_WINDOWS = 20_000
"""Their kernel takes 3.2 GB."""
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Solution:
    coefficients: Floats
    """A row a training window, and a column an output."""
    intercepts: Floats


class KernelHead(Head):
    kernel: Literal["rbf", "linear"] = "rbf"
    gamma: Annotated[float, Field(gt=0, le=1000)] = 1.0
    """Of the RBF kernel, as a multiple of scikit-learn's "scale"."""
    standardise: bool = True
    """The features, and an amount."""
    inner_folds: InnerFolds = 5
    measure: ClassVar[Measure]

    @property
    def keeps_embeddings(self) -> bool:
        return self.kernel != "linear"

    @property
    @abstractmethod
    def choices(self) -> Choices:
        """The penalty, or the penalties to choose among."""

    @abstractmethod
    def solve(self, kernel: Floats, training: Training, values: list[float]) -> list[Solution]:
        """For each value, from the one kernel."""

    def class_scores(self, outputs: Floats, classes: int) -> Floats:
        return outputs

    def learn(self, training: Training) -> Parameters:
        if len(training.labels) > MOST_WINDOWS:
            raise VoxlensError(
                f"The {self.name} head takes at most {MOST_WINDOWS:,} training windows, and here "
                f"are {len(training.labels):,}. Use longer windows, or the linear or mlp head."
            )
        choice = choose(training, self.choices, self.inner_folds, self._trial, self.measure)
        vectors, scaling, gamma = self._scaled(training.pooled)
        (solution,) = self._solutions(vectors, gamma, training, [choice.value])
        used = solution.coefficients.any(axis=1)
        vectors, coefficients = vectors[used], solution.coefficients[used]
        if self.kernel == "linear":
            # One direction an output does the work of all the windows.
            vectors = (coefficients.T @ vectors).astype(np.float32)
            coefficients = np.eye(len(vectors))
        return scaling.arrays() | {
            "vectors": vectors,
            "coefficients": coefficients,
            "intercepts": solution.intercepts,
            "gamma": np.array([gamma]),
            "sharpness": np.array([choice.sharpness]),
            "classes": training.classes,
            "chosen": np.array([choice.value]),
        }

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> Floats:
        scaling = Scaling.read(parameters, features.shape[1])
        vectors = stored(parameters, "vectors", None, features.shape[1])
        intercepts = stored(parameters, "intercepts", None)
        coefficients = stored(parameters, "coefficients", len(vectors), len(intercepts))
        gamma = float(stored(parameters, "gamma", 1)[0])
        parts = np.split(features, range(_ROWS_AT_ONCE, len(features), _ROWS_AT_ONCE))
        outputs = intercepts + np.concatenate(
            [self._kernel(scaling.apply(part), vectors, gamma) @ coefficients for part in parts]
        )
        if not target.classes:
            return outputs
        classes = learnt_classes(parameters, target)
        scores = self.class_scores(outputs, len(classes)) * stored(parameters, "sharpness", 1)
        return for_every_class(softmax(scores), classes, target)

    def _details(self, penalty: str, target: Target) -> str:
        details = ["RBF kernel" if self.kernel == "rbf" else "linear kernel", penalty]
        details += ["standardised features"] * self.standardise
        return ", ".join(details + ["balanced classes"] * bool(target.classes))

    def _trial(self, training: Training, features: Matrix, values: list[float]) -> list[Floats]:
        vectors, scaling, gamma = self._scaled(training.pooled)
        solutions = self._solutions(vectors, gamma, training, values)
        kernel = self._kernel(scaling.apply(np.asarray(features)), vectors, gamma)
        outputs = [kernel @ solution.coefficients + solution.intercepts for solution in solutions]
        classes = len(training.classes)
        return [self.class_scores(output, classes) for output in outputs] if classes else outputs

    def _solutions(
        self, vectors: Features, gamma: float, training: Training, values: list[float]
    ) -> list[Solution]:
        kernel = self._kernel(vectors, vectors, gamma)
        if training.target.classes or not self.standardise:
            return self.solve(kernel, training, values)
        mean, deviation = amount_scale(training)
        standard = replace(training, labels=(training.labels - mean) / deviation)
        return [
            Solution(solution.coefficients * deviation, solution.intercepts * deviation + mean)
            for solution in self.solve(kernel, standard, values)
        ]

    def _scaled(self, features: Features) -> tuple[Features, Scaling, float]:
        vectors, scaling = standardised(features)
        if not self.standardise:
            # Centring changes neither kernel's answer, and keeps single precision enough.
            scaling = Scaling(scaling.mean, np.ones_like(scaling.scale))
            vectors = scaling.apply(features)
        variance = float((vectors if self.standardise else features).var()) or 1.0
        return vectors, scaling, self.gamma / (features.shape[1] * variance)

    def _kernel(self, rows: Features, vectors: Features, gamma: float) -> Floats:
        kernel = (rows @ vectors.T).astype(np.float64)
        if self.kernel == "linear":
            return kernel
        kernel -= np.einsum("ij,ij->i", rows, rows)[:, np.newaxis] / 2
        kernel -= np.einsum("ij,ij->i", vectors, vectors) / 2
        kernel *= 2 * gamma
        return np.exp(np.minimum(kernel, 0, out=kernel), out=kernel)
