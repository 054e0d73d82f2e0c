"""Whether scores follow the labels once the confounds are known, with speakers as the unit.

This is the generalised covariance measure: take what the confounds explain out of both the score
and the label, and ask whether what is left of them still goes together.
docs/methods/statistics.md gives the reasons for each step and the simulation that checks it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from scipy.special import ndtr

from engine.confounds.adjustment import Adjustment
from engine.confounds.confound import Confound
from engine.confounds.terms import categorical_cells, indicators, smooth_terms
from engine.evaluation.intervals import variance_factor
from engine.evaluation.scored import Refit, ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import (
    Floats,
    Indices,
    Units,
    divide,
    mean_by,
    renumber,
    sum_by,
    varies_within,
)

SIGNIFICANCE = 0.05
FEWEST_SPEAKERS = 12
FEWEST_IN_A_CLASS = 3
FEWEST_FREEDOM = 8
FEWEST_WITH_BOTH_LABELS = 5
LEAST_LEFT = 0.01
"""With a smaller share of its variance left, a score or a label is the confounds over again."""
REFITS = 199
_LABELS_AT_ONCE = 2_000_000
BEYOND_REFITS = 0.001
"""Refits cannot show so small a p-value. Where the cautious reading does, they add nothing."""


class Obstacle(Enum):
    """Why a test could not find anything."""

    TOO_FEW_SPEAKERS = auto()
    TOO_MANY_TERMS = auto()
    LABEL_IS_CONFOUNDS = auto()
    SCORE_IS_CONFOUNDS = auto()


@dataclass(frozen=True)
class Independence:
    p_value: float | None
    """One-sided. None where no test could be run."""
    speakers: int
    """Those who took part."""
    incomplete: int
    """Recordings that took no part because a confound is missing, and so cannot be ruled out."""
    within_speakers: bool = False
    """Each speaker was compared with themselves."""
    refits: int = 0
    obstacle: Obstacle | None = None

    @property
    def dependent(self) -> bool:
        return self.p_value is not None and self.p_value <= SIGNIFICANCE


@dataclass(frozen=True)
class _Comparison:
    """How recordings become the units of the regression, and how those belong to speakers."""

    within: bool
    speakers: Indices
    """Of each recording."""

    def units(self, values: Floats) -> Floats:
        return values if self.within else mean_by(self.speakers, values)

    def contrasts(self, units: Floats) -> Floats:
        """The variation that the comparison draws on."""
        means = mean_by(self.speakers, units)[self.speakers] if self.within else units.mean(axis=0)
        return units - means

    def speaker_sums(self, values: Floats) -> Floats:
        return sum_by(self.speakers, values) if self.within else values


def conditional_independence(
    cohort: ScoredCohort, confounds: Sequence[Confound] = (), *, seed: int = 0
) -> Independence:
    """Tests a cohort that has scores. With no confounds, it asks whether they beat chance.

    Survey weights play no part, beyond leaving out rows that weigh nothing.
    """
    usable = np.logical_and.reduce([cohort.tested(), *(c.known() for c in confounds)])
    incomplete = int(cohort.tested().sum() - usable.sum())
    if not usable.any():
        return Independence(None, 0, incomplete, obstacle=Obstacle.TOO_FEW_SPEAKERS)
    if not usable.all():
        cohort, confounds = cohort.take(usable), [c.take(usable) for c in confounds]
    recordings = Units.of_recordings(cohort)
    count = len(recordings.present)
    mixed = varies_within(recordings.speakers, recordings.labels).sum()
    within = bool(mixed >= max(FEWEST_WITH_BOTH_LABELS, count / 4))
    result = Independence(None, count, incomplete, within)
    if not within and recordings.has_fewer(FEWEST_SPEAKERS, FEWEST_IN_A_CLASS):
        return replace(result, obstacle=Obstacle.TOO_FEW_SPEAKERS)

    refit = None if cohort.held_out or cohort.target.kind is TargetKind.CLASSES else cohort.refit
    comparison = _Comparison(within, recordings.speakers)
    labels = comparison.units(recordings.outcomes() / (np.abs(recordings.labels).max() or 1))
    scores = comparison.units(_ranks(recordings.scores.reshape(len(recordings.labels), -1)))
    adjustment = _adjust(comparison, confounds, scores, None if refit is None else cohort.folds)
    if adjustment.freedom < (FEWEST_WITH_BOTH_LABELS if within else FEWEST_FREEDOM):
        return replace(result, obstacle=Obstacle.TOO_MANY_TERMS)
    label_residuals, score_residuals = adjustment.residuals(labels), adjustment.residuals(scores)
    if _nothing_left(label_residuals, comparison.contrasts(labels)):
        return replace(result, obstacle=Obstacle.LABEL_IS_CONFOUNDS)
    if _nothing_left(score_residuals, comparison.contrasts(scores)):
        return replace(result, p_value=1.0, obstacle=Obstacle.SCORE_IS_CONFOUNDS)

    observed = _statistics(
        comparison, adjustment, score_residuals[:, None], label_residuals[:, None]
    )[0]
    p_value = ndtr(-observed / np.sqrt(variance_factor(cohort.held_out)))
    if refit is None or p_value < BEYOND_REFITS:
        return replace(result, p_value=float(p_value))
    null = _refitted_statistics(comparison, adjustment, recordings.labels, refit, seed)
    # The refits only approximate the head, so they may raise the bar but never lower it.
    p_value = max((1 + (null >= observed).sum()) / (1 + REFITS), ndtr(-observed))
    return replace(result, p_value=float(p_value), refits=REFITS)


def _nothing_left(residuals: Floats, contrasts: Floats) -> bool:
    """Of values about 1 in size, so that anything tiny is rounding."""
    return bool((residuals**2).mean() < max(LEAST_LEFT * (contrasts**2).mean(), 1e-20))


def _ranks(scores: Floats) -> Floats:
    """Mid-ranks in each column, from 0 to 1. Like the AUC, the test then ignores the scale."""
    ranks = np.empty(scores.shape[::-1])
    for at, column in enumerate(scores.T):
        _, level, sizes = np.unique(column, return_inverse=True, return_counts=True)
        ranks[at] = (sizes.cumsum() - sizes / 2)[level]
    return ranks.T / len(scores)


def _adjust(
    comparison: _Comparison, confounds: Sequence[Confound], scores: Floats, folds: Indices | None
) -> Adjustment:
    speakers = comparison.speakers
    first = np.unique(speakers, return_index=True)[1]
    fixed = [
        confound
        for confound in confounds
        if not varies_within(
            speakers, confound.codes if confound.numbers is None else confound.numbers
        ).any()
    ]
    all_fixed = len(fixed) == len(confounds)
    if comparison.within and all_fixed:
        return Adjustment.of(speakers, [])
    rows = first if all_fixed else np.arange(len(speakers))
    cells = categorical_cells(confounds, len(speakers))[rows]
    numbers = [confound.numbers[rows] for confound in confounds if confound.numbers is not None]
    terms = smooth_terms(numbers, cells, speakers[rows])
    strata = categorical_cells(fixed, len(speakers))[first]
    if cells.max() > strata.max():
        terms.append(indicators(cells))
    if comparison.within:
        return Adjustment.of(speakers, terms).with_steps(scores, numbers, cells)
    if not all_fixed:
        # A speaker's mean score is the mean of what each recording's confounds did to it.
        terms = [comparison.units(block) for block in terms]
        numbers = [comparison.units(number) for number in numbers]
    if folds is not None and len(np.unique(folds)) <= len(first) / 4:
        # Stratified folds have equal rates, and the refits' labels do not. An intercept for each
        # fold makes the two alike.
        terms.append(indicators(renumber(folds[first])))
    return Adjustment.of(strata, terms).with_steps(scores, numbers, strata)


def _inflation(comparison: _Comparison, adjustment: Adjustment) -> Floats:
    """What undoes the shrinking of each residual by the fit."""
    room = 1 - adjustment.stratum_leverage() if comparison.within else 1.0
    return np.sqrt(np.nan_to_num(divide(room, (1 - adjustment.leverage()).clip(0))))


def _statistics(
    comparison: _Comparison, adjustment: Adjustment, scores: Floats, labels: Floats
) -> Floats:
    """A z statistic for each set, from residuals shaped (units, sets, columns)."""
    products = np.einsum("usc,usc->us", scores, labels)
    inflated = comparison.speaker_sums(products * _inflation(comparison, adjustment)[:, None])
    variance = (inflated**2).sum(axis=0)
    if not comparison.within:
        # Where the score's residuals are large among people of whom none happens to be a case,
        # the products look steadier than they are. Equal noise for everybody is the floor.
        spreads = [np.einsum("usc,usd->scd", side, side) for side in (scores, labels)]
        even = (spreads[0] * spreads[1]).sum(axis=(1, 2)) / adjustment.freedom
        variance = np.maximum(variance, even)
    return products.sum(axis=0) / np.sqrt(variance.clip(1e-300))


def _refitted_statistics(
    comparison: _Comparison, adjustment: Adjustment, labels: Floats, refit: Refit, seed: int
) -> Floats:
    """The statistic when cross-validation is repeated on labels that only the confounds explain."""
    speakers = comparison.speakers
    residuals = adjustment.residuals(comparison.units(labels[:, None]))
    inflated = residuals * _inflation(comparison, adjustment)[:, None]
    signs = np.random.default_rng(seed).choice(
        np.array([-1, 1], np.int8), (speakers.max() + 1, REFITS)
    )
    found = []
    for some in np.array_split(signs, min(REFITS, 1 + REFITS * len(labels) // _LABELS_AT_ONCE), 1):
        noise = inflated * (some[speakers] if comparison.within else some)
        change = noise - residuals
        invented = labels[:, None] + (change if comparison.within else change[speakers])
        scores = comparison.units(_ranks(refit(invented.T).T))
        sides = (adjustment.residuals(side)[:, :, None] for side in (scores, noise))
        found.append(_statistics(comparison, adjustment, *sides))
    return np.concatenate(found)
