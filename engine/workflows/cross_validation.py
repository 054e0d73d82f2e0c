"""Scoring every recording with a model that never heard its speaker."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples, training_weights
from engine.classifiers.linear import LinearHead, least_squares, linear_outputs
from engine.classifiers.protocol import Head
from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.evaluation.target import Target, TargetKind
from engine.progress import Progress, ignore_progress


@dataclass(frozen=True)
class CrossValidation:
    """`speakers`, `labels` and `folds` have one entry a recording."""

    head: Head
    target: Target
    speakers: NDArray[np.str_]
    labels: NDArray[np.float64]
    folds: NDArray[np.int64]
    training: Examples
    testing: Examples
    """The same as `training`, unless that holds each recording against several baselines."""

    def run(self, progress: Progress = ignore_progress) -> ScoredCohort:
        many = self.target.kind is TargetKind.CLASSES
        scores = np.full((len(self.labels), *([len(self.target.classes)] if many else [])), np.nan)
        total = self.folds.max() + 1
        for done, (tested, training, testing) in enumerate(self._splits()):
            progress("Training and testing on each fold", done, total)
            labels = self.labels[training.recording]
            if len(np.unique(labels)) < 2:
                raise VoxlensError(
                    f"Without the speakers of fold {done + 1}, only one class of "
                    f"{self.target.name!r} is left to train on. Each class needs speakers in at "
                    "least two folds."
                )
            weights = self._weights(~tested, training, self.target)
            parameters = self.head.fit(training.features, labels, weights, self.target)
            scores[tested] = testing.by_recording(
                self.head.predict(parameters, testing.features, self.target)
            )
        progress("Training and testing on each fold", total, total)
        held_out = bool((self.folds == TRAINING_ONLY).any())
        can_refit = isinstance(self.head, LinearHead) and not many and not held_out
        return ScoredCohort(
            self.target,
            self.speakers,
            self.labels,
            self.folds,
            scores,
            held_out=held_out,
            refit=self._refit if can_refit else None,
        )

    def _refit(self, label_sets: NDArray[np.float64]) -> NDArray[np.float64]:
        """By least squares, where hundreds of label sets cost little more than one."""
        assert isinstance(self.head, LinearHead)
        penalty = self.head.penalty_as_least_squares(self.target)
        scores = np.empty(label_sets.shape)
        amounts = Target(self.target.name, TargetKind.NUMBER)
        for tested, training, testing in self._splits():
            outputs = label_sets.T[training.recording]
            weights = self._weights(~tested, training, amounts)
            parameters = least_squares(training.features, outputs, weights, penalty)
            scores[:, tested] = testing.by_recording(linear_outputs(parameters, testing.features)).T
        return scores

    def _splits(self) -> Iterator[tuple[NDArray[np.bool_], Examples, Examples]]:
        for fold in np.unique(self.folds[self.folds != TRAINING_ONLY]):
            tested = self.folds == fold
            yield tested, self.training.within(~tested), self.testing.within(tested)

    def _weights(
        self, trained: NDArray[np.bool_], examples: Examples, target: Target
    ) -> NDArray[np.float64]:
        weights = np.zeros(len(self.labels))
        weights[trained] = training_weights(self.speakers[trained], self.labels[trained], target)
        return weights[examples.recording] * examples.share
