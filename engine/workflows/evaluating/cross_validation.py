"""Scoring every recording with a model that never heard its speaker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples, as_votes, training_weights, with_equal_classes
from engine.classifiers.heads.linear import LeastSquares, LinearHead, linear_outputs
from engine.classifiers.layout import Layout
from engine.classifiers.protocol import Head
from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.units import Floats, Mask
from engine.evaluation.vectors import Vectors
from engine.progress import Progress, ignore_progress

_MOST_FOLDS_KEPT = 10


class OneClassFoldError(VoxlensError):
    """A training fold has nothing to tell apart."""


@dataclass(frozen=True)
class CrossValidation:
    """The arrays have one entry a recording."""

    head: Head
    target: Target
    speakers: NDArray[np.str_]
    labels: Floats
    folds: NDArray[np.int64]
    training: Examples
    testing: Examples
    """The same as `training`, unless that holds each recording against several baselines."""
    balance: Callable[[Mask, Floats], Floats] | None = None
    """Given a fold's training recordings and their weights, a factor for each weight."""
    adjust: Callable[[Examples, Examples, Floats], tuple[Examples, Examples]] | None = None
    """Changes a fold's training and testing examples, given the training ones' weights."""
    layout: Layout | None = None
    """None for the vectors of one encoder."""
    people: NDArray[np.str_] | None = None
    """Who must stay together in a head's inner splits, where that is not just `speakers`."""
    development: Mask | None = None
    """The training recordings by which a head makes its choices, where the split names any."""
    seed: int = 0
    vote: bool = False

    def run(self, progress: Progress = ignore_progress) -> ScoredCohort:
        return self.with_scores(self.scores(progress))

    def scores(self, progress: Progress) -> Floats:
        many = self.target.kind is TargetKind.CLASSES
        scores = np.full((len(self.labels), *([len(self.target.classes)] if many else [])), np.nan)
        total = self.folds.max() + 1
        layout = self.layout or Layout((self.training.features.shape[1],))
        for done, (tested, training, testing) in enumerate(self._splits()):
            progress("Training and testing on each fold", done, total)
            labels = self.labels[training.recording]
            weights = self._weights(~tested, training, self.target)
            if len(np.unique(labels[weights > 0])) < 2:
                raise OneClassFoldError(
                    f"Without the speakers of fold {done + 1}, only one class of "
                    f"{self.target.name!r} is left to train on. Each class needs speakers in at "
                    "least two folds."
                )
            if self.adjust:
                training, testing = self.adjust(training, testing, weights)
            owners = training.recording
            parameters = self.head.fit(
                training.features,
                labels,
                weights,
                self.target,
                layout,
                (self.speakers if self.people is None else self.people)[owners],
                self.seed,
                None if self.development is None else self.development[owners],
                owners,
            )
            found = self.head.predict(parameters, testing.features, self.target, layout)
            scores[tested] = testing.by_recording(
                as_votes(found, self.target) if self.vote else found
            )
        progress("Training and testing on each fold", total, total)
        return scores

    def with_scores(self, scores: Floats) -> ScoredCohort:
        many = self.target.kind is TargetKind.CLASSES
        held_out = bool((self.folds == TRAINING_ONLY).any())
        can_refit = isinstance(self.head, LinearHead) and not (many or held_out or self.vote)
        return ScoredCohort(
            self.target,
            self.speakers,
            self.labels,
            self.folds,
            scores,
            held_out=held_out,
            refit=self._refit if can_refit else None,
        )

    def _refit(self, label_sets: Floats) -> Floats:
        """By least squares, where hundreds of label sets cost little more than one."""
        assert isinstance(self.head, LinearHead)
        penalty = self.head.penalty_as_least_squares(self.target)
        scores = np.empty(label_sets.shape)
        for fold, (tested, training, testing) in enumerate(self._splits()):
            regression = self._regressions.get(fold)
            if regression is None:
                amounts = Target(self.target.name, TargetKind.NUMBER)
                weights = self._weights(~tested, training, amounts)
                regression = LeastSquares(training.pooled, weights)
                if isinstance(training.features, Vectors) and fold < _MOST_FOLDS_KEPT:
                    self._regressions[fold] = regression
            (fit,) = regression.fits(label_sets.T[training.recording], [penalty])
            scores[:, tested] = testing.by_recording(linear_outputs(fit, testing.pooled)).T
        return scores

    @cached_property
    def _regressions(self) -> dict[int, LeastSquares]:
        """A large cohort's label sets come a few at a time, and share each fold's Gram matrix."""
        return {}

    def _splits(self) -> Iterator[tuple[Mask, Examples, Examples]]:
        for fold in np.unique(self.folds[self.folds != TRAINING_ONLY]):
            tested = self.folds == fold
            yield tested, self.training.within(~tested), self.testing.within(tested)

    def _weights(self, trained: Mask, examples: Examples, target: Target) -> Floats:
        labels, weights = self.labels[trained], np.zeros(len(self.labels))
        own = training_weights(self.speakers[trained], labels, target)
        if self.balance:
            own = with_equal_classes(own * self.balance(trained, own), labels, target)
        weights[trained] = own
        return weights[examples.recording] * examples.share
