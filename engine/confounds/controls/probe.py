"""How well some features predict a label in speakers they have not met, by ridge regression."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import UNKNOWN, pooled_estimates
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Floats, Indices, Mask, Units, mean_by


@dataclass(frozen=True)
class Probe:
    """It learns from what the metrics count: people where each has one label, else recordings."""

    cohort: ScoredCohort
    """Its labels and folds. Its scores play no part."""
    features: NDArray[np.floating]
    penalty: float
    """The mean squared error gains this times the squared norm."""
    standardise: bool

    def scored(self) -> ScoredCohort:
        """The cohort with the probe's out-of-fold predictions as its scores."""
        many = self.cohort.target.kind is TargetKind.CLASSES
        scores = self._out_of_fold(self.outcomes)
        held_out = bool((self.cohort.folds == TRAINING_ONLY).any())
        return replace(
            self.cohort,
            scores=scores if many else scores[:, 0],
            held_out=held_out,
            refit=None if many or held_out else lambda sets: self._out_of_fold(sets.T).T,
        )

    def fitted(self, outputs: Floats, trained: Mask, predicted: Mask) -> Floats:
        """For the `predicted` rows, what the `trained` rows teach about (rows, columns) outputs."""
        from sklearn.linear_model import Ridge

        units = np.unique(self._units[trained])
        if not len(units):
            return np.zeros((predicted.sum(), outputs.shape[1]))
        features, outputs = self._unit_features[units], mean_by(self._units, outputs)[units]
        mean = features.mean(axis=0)
        scale = features.std(axis=0).clip(1e-6) if self.standardise else np.ones_like(mean)
        ridge = Ridge(self.penalty * len(units)).fit((features - mean) / scale, outputs)
        slopes = (np.atleast_2d(ridge.coef_) / scale).T
        # A class that a fold has more of is rarer in its training folds, so with their rate as the
        # intercept a pooled AUC would fall below chance.
        intercept = 0 if self.cohort.target.classes else ridge.intercept_
        return (self.features[predicted] - mean) @ slopes.astype(self.features.dtype) + intercept

    @cached_property
    def outcomes(self) -> Floats:
        return self._recordings.outcomes()

    def _out_of_fold(self, outputs: Floats) -> Floats:
        folds = self.cohort.folds
        scores = np.full(outputs.shape, np.nan)
        for fold in np.unique(folds[folds != TRAINING_ONLY]):
            scores[folds == fold] = self.fitted(outputs, folds != fold, folds == fold)
        return scores

    @cached_property
    def _recordings(self) -> Units:
        return Units.of_recordings(self.cohort)

    @cached_property
    def _units(self) -> Indices:
        recordings = self._recordings
        return recordings.speakers if recordings.by_speaker else np.arange(len(recordings.labels))

    @cached_property
    def _unit_features(self) -> NDArray[np.floating]:
        return weighted_sums(self._units, 1 / np.bincount(self._units)[self._units], self.features)


def weighted_sums(
    index: Indices, weights: Floats, features: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Of the rows that share an index, without a copy of the features, which can be large."""
    return csr_array((weights.astype(features.dtype), (index, np.arange(len(index))))) @ features


def agreement(scored: ScoredCohort) -> tuple[str, Estimate]:
    """A metric that needs no unit to be read, and its figure."""
    metric = "ccc" if scored.target.kind is TargetKind.NUMBER else "auc"
    testable = len(np.unique(scored.labels[scored.tested()])) > 1
    return metric, pooled_estimates(scored)[metric] if testable else UNKNOWN
