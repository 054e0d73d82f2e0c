"""A cohort's labels beside a model's scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.evaluation.target import Target

TRAINING_ONLY = -1
"""The fold of rows that only ever train, as under a given train and test split."""

Refit = Callable[[NDArray[np.float64]], NDArray[np.float64]]
"""Repeats the cross-validation on other labels: (sets, rows) labels to (sets, rows) scores."""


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
