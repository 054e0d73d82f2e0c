"""How well some features predict a label in speakers they have not met, by ridge regression."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import UNKNOWN, pooled_estimates
from engine.evaluation.metrics import unitless_metric
from engine.evaluation.ridge import Ridge
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Floats, Indices, Mask, Units, mean_by
from engine.evaluation.vectors import Matrix, by_blocks, changed, column_scales, weighted_sums


@dataclass(frozen=True)
class Probe:
    """It learns from what the metrics count: people where each has one label, else recordings."""

    cohort: ScoredCohort
    """Its labels and folds. Its scores play no part."""
    features: Matrix
    penalty: float
    """The mean squared error gains this times the squared norm."""
    standardise: bool

    def scored(self, scores: Floats | None = None) -> ScoredCohort:
        """The cohort with out-of-fold predictions as its scores: by default, this probe's."""
        many = self.cohort.target.kind is TargetKind.CLASSES
        scores = self.out_of_fold(self.outcomes) if scores is None else scores
        held_out = bool((self.cohort.folds == TRAINING_ONLY).any())
        return replace(
            self.cohort,
            scores=scores if many else scores[:, 0],
            held_out=held_out,
            refit=None if many or held_out else lambda sets: self.out_of_fold(sets.T).T,
        )

    def fitted(self, outputs: Floats, trained: Mask, predicted: Mask) -> Floats:
        """For the `predicted` rows, what the `trained` rows teach about (rows, columns) outputs."""
        return self._predictions(mean_by(self.units, outputs), trained, predicted)

    @cached_property
    def outcomes(self) -> Floats:
        return self._recordings.outcomes()

    def out_of_fold(self, outputs: Floats) -> Floats:
        folds, of_units = self.cohort.folds, mean_by(self.units, outputs)
        scores = np.full(outputs.shape, np.nan)
        for fold in np.unique(folds[folds != TRAINING_ONLY]):
            scores[folds == fold] = self._predictions(of_units, folds != fold, folds == fold)
        return scores

    @cached_property
    def units(self) -> Indices:
        """Each row's."""
        recordings = self._recordings
        return recordings.speakers if recordings.by_speaker else np.arange(len(recordings.labels))

    def _predictions(self, of_units: Floats, trained: Mask, predicted: Mask) -> Floats:
        units = np.flatnonzero(np.bincount(self.units[trained]))
        if not len(units):
            return np.zeros((predicted.sum(), of_units.shape[1]))
        features, outputs = self._unit_features[units], of_units[units]
        mean, scale = column_scales(features)
        scale = scale.clip(1e-6) if self.standardise else np.ones_like(mean)
        ridge, usual = Ridge(changed(features, lambda x, _: (x - mean) / scale)), outputs.mean(0)
        (slopes,) = ridge.slopes(outputs - usual, [self.penalty * len(units)])
        slopes = (slopes / scale).T.astype(mean.dtype)
        # A class that a fold has more of is rarer in its training folds, so with their rate as the
        # intercept a pooled AUC would fall below chance.
        intercept = 0 if self.cohort.target.classes else usual
        return by_blocks(lambda x: (x - mean) @ slopes, self.features[predicted]) + intercept

    @cached_property
    def _recordings(self) -> Units:
        return Units.of_recordings(self.cohort)

    @cached_property
    def _unit_features(self) -> Matrix:
        return weighted_sums(self.units, 1 / np.bincount(self.units)[self.units], self.features)


def unitless_figure(scored: ScoredCohort) -> tuple[str, Estimate]:
    """With the name of its metric."""
    metric = unitless_metric(scored.target.kind)
    testable = len(np.unique(scored.labels[scored.tested()])) > 1
    return metric, pooled_estimates(scored)[metric] if testable else UNKNOWN
