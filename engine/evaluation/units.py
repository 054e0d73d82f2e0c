"""The things that metrics count: people where each has one label, else recordings."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sum_by(index: Indices, values: NDArray, count: int = 0) -> Floats:
    """The sums along the first axis of the rows that share an index."""
    count = max(count, int(index.max(initial=-1)) + 1)
    width = int(np.prod(values.shape[1:]))
    places = (index[:, None] * width + np.arange(width)).ravel()
    sums = np.bincount(places, values.ravel(), minlength=count * width)
    return sums.astype(float, copy=False).reshape(count, *values.shape[1:])


def mean_by(index: Indices, values: NDArray) -> Floats:
    """The means along the first axis. Every index up to the largest must occur."""
    return (sum_by(index, values).T / np.bincount(index)).T


def renumber(keys: NDArray) -> Indices:
    """Indices from 0 with no gaps, in the keys' sorted order."""
    return np.unique(keys, return_inverse=True)[1]


def varies_within(index: Indices, values: NDArray) -> Mask:
    """For each index, whether its rows hold more than one value."""
    any_one = np.empty(index.max(initial=-1) + 1, dtype=values.dtype)
    any_one[index] = values
    return np.bincount(index, values != any_one[index]) > 0


def divide(numerator: NDArray | float, denominator: NDArray | float) -> Floats:
    """NaN where the denominator is nothing, or only what rounding left of a subtraction."""
    return np.asarray(numerator / np.where(np.abs(denominator) > 1e-9, denominator, np.nan))


def mean_of_known(values: Floats, axis: int = 0) -> Floats:
    """The mean of what is not NaN, and quietly NaN where all is."""
    return divide(np.nansum(values, axis), np.isfinite(values).sum(axis))


@dataclass(frozen=True)
class Units:
    """Every array has one row a unit."""

    target: Target
    speakers: Indices
    """Numbered over the whole cohort, so that figures of different subsets can be paired."""
    labels: Floats
    scores: Floats
    weights: Floats
    folds: NDArray[np.int64]
    threshold: float
    by_speaker: bool
    """Each speaker has one label, so `pooled` gives one unit a person."""

    @classmethod
    def of_recordings(cls, cohort: ScoredCohort) -> "Units":
        """One unit a row of the cohort. Scores are NaN where it has none."""
        speakers = renumber(cohort.speakers)
        rows = len(speakers)
        weights = np.ones(rows) if cohort.weights is None else cohort.weights
        return cls(
            target=cohort.target,
            speakers=speakers,
            labels=cohort.labels.astype(float),
            scores=np.full(rows, np.nan) if cohort.scores is None else cohort.scores.astype(float),
            # Scaled, so that what counts as nothing does not depend on the weights' unit.
            weights=weights / (weights.mean() or 1.0),
            folds=cohort.folds,
            threshold=cohort.threshold,
            by_speaker=not varies_within(speakers, cohort.labels).any(),
        )

    @classmethod
    def tested_in(cls, cohort: ScoredCohort) -> "Units":
        """What the cohort's figures count."""
        return cls.of_recordings(cohort).take(cohort.tested()).pooled()

    def take(self, rows: Indices | Mask) -> "Units":
        return replace(
            self,
            speakers=self.speakers[rows],
            labels=self.labels[rows],
            scores=self.scores[rows],
            weights=self.weights[rows],
            folds=self.folds[rows],
        )

    def shared_weights(self) -> Floats:
        """Where people are the unit, their recordings share one person's weight."""
        if not self.by_speaker:
            return self.weights
        return self.weights / np.bincount(self.speakers)[self.speakers]

    def pooled(self) -> "Units":
        """One unit a person, with their mean score and weight, where each has one label."""
        if not self.by_speaker or len(self.present) == len(self.speakers):
            return self
        one_each = self.take(np.unique(self.speakers, return_index=True)[1])
        # Averaging from a person's first score keeps equal scores exactly tied.
        offsets = mean_by(self.position, self.scores - one_each.scores[self.position])
        weights = mean_by(self.position, self.weights)
        return replace(one_each, scores=one_each.scores + offsets, weights=weights)

    @cached_property
    def present(self) -> Indices:
        """The speakers who have a unit here, in order."""
        return np.flatnonzero(np.bincount(self.speakers))

    @cached_property
    def position(self) -> Indices:
        """Each unit's index into `present`."""
        return np.searchsorted(self.present, self.speakers)

    @cached_property
    def class_speakers(self) -> Indices:
        """How many speakers have each class. Empty for a numeric target."""
        if self.target.kind is TargetKind.NUMBER:
            return np.zeros(0, dtype=np.intp)
        return (sum_by(self.position, self.one_hot()) > 0).sum(axis=0)

    def has_fewer(self, speakers: int, in_a_class: int) -> bool:
        """Beyond two classes they need not all have `in_a_class` speakers, but two must."""
        counts = self.class_speakers
        thin = len(counts) > 0 and (counts >= in_a_class).sum() < 2
        return bool(len(self.present) < speakers or thin)

    def one_hot(self) -> Mask:
        return self.labels[:, None] == np.arange(len(self.target.classes))

    def outcomes(self) -> Floats:
        """What the scores estimate, as (units, columns): the label, or a column a class."""
        if self.target.kind is TargetKind.CLASSES:
            return self.one_hot().astype(float)
        return self.labels[:, None]

    def has_probabilities(self) -> bool:
        within = (self.scores >= 0) & (self.scores <= 1)
        return self.target.kind is TargetKind.BINARY and bool(within.all())

    def rate(self) -> float:
        """The share positive or the mean label. NaN beyond two classes."""
        if self.target.kind is TargetKind.CLASSES:
            return np.nan
        return float(divide(self.weights @ self.labels, self.weights.sum()))
