"""A cohort's labels beside a model's scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.evaluation.target import Target

TRAINING_ONLY = -1
"""The fold of rows that only ever train, as under a given train and test split."""

Refit = Callable[[NDArray[np.float64]], NDArray[np.float64]]
"""Repeats the cross-validation on other labels: (sets, rows) labels to (sets, rows) scores.

The labels are any real numbers, even for a binary target."""


@dataclass(frozen=True)
class ScoredCohort:
    """Every array has one row a recording."""

    target: Target
    speakers: NDArray[np.str_]
    labels: NDArray[np.float64]
    """An index into `target.classes`, or the number itself."""
    folds: NDArray[np.int64]
    """The fold that tests each row, from 0, or TRAINING_ONLY. A speaker has one fold."""
    scores: NDArray[np.float64] | None = None
    """(rows,), or (rows, classes) beyond two classes. NaN in TRAINING_ONLY rows; None for an
    audit of demographics alone. Other people's scores need not lie between 0 and 1."""
    threshold: float = 0.5
    """A binary score counts as positive from here up."""
    weights: NDArray[np.float64] | None = None
    """Survey weights: how much each row counts."""
    held_out: bool = False
    """True only when no label of the tested rows helped to make any score."""
    refit: Refit | None = None
    """Present when the scores came from our own cross-validation."""

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "ScoredCohort":
        """These rows alone. In a refit the other rows still train, with their own labels."""
        whole_refit = self.refit

        def refit(label_sets: NDArray[np.float64]) -> NDArray[np.float64]:
            assert whole_refit is not None
            whole = np.tile(self.labels.astype(float), (len(label_sets), 1))
            whole[:, rows] = label_sets
            return whole_refit(whole)[:, rows]

        return replace(
            self,
            speakers=self.speakers[rows],
            labels=self.labels[rows],
            folds=self.folds[rows],
            scores=None if self.scores is None else self.scores[rows],
            weights=None if self.weights is None else self.weights[rows],
            refit=None if whole_refit is None else refit,
        )

    def tested(self) -> NDArray[np.bool_]:
        """The rows that count in the figures."""
        tested = self.folds != TRAINING_ONLY
        return tested if self.weights is None else tested & (self.weights > 0)
