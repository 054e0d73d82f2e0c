"""Differences between methods that scored the same rows, paired by speaker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import half_width, variance_factor
from engine.evaluation.metrics import Jackknife, measure
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.units import Units

ERRORS = ("rmse", "mae")
"""The metrics of which less is better."""


@dataclass(frozen=True)
class Rivals:
    """Several methods' figures of one metric. A method is known by its place in `figures`."""

    metric: str
    figures: Sequence[Jackknife]
    units: Units
    held_out: bool

    @classmethod
    def of(cls, cohorts: Sequence[ScoredCohort], metric: str) -> "Rivals":
        """The cohorts differ only in their scores."""
        units = [Units.tested_in(each) for each in cohorts]
        figures = [measure(each)[metric] for each in units]
        return cls(metric, figures, units[0], cohorts[0].held_out)

    @cached_property
    def order(self) -> list[int]:
        """The best first. Ties stay as they were given, and an unknown figure comes last."""
        values = np.array([each.value for each in self.figures]).round(12)
        return np.argsort(values if self.metric in ERRORS else -values, kind="stable").tolist()

    def difference(self, one: int, other: int) -> Estimate:
        """The figure of `one` less that of `other`, for a pair that was chosen beforehand."""
        return self._difference(one, other, among=2)

    def from_best(self, one: int) -> Estimate:
        """The best is picked by looking, so this interval holds for every pair at once."""
        return self._difference(one, self.order[0], among=len(self.figures))

    def _difference(self, one: int, other: int, among: int) -> Estimate:
        first, second = self.figures[one], self.figures[other]
        gap = replace(
            first, value=first.value - second.value, left_out=first.left_out - second.left_out
        )
        variance = gap.variance() * variance_factor(self.held_out)
        reach = half_width(self.metric, variance, self.units, among)
        widest = np.inf if self.metric in ERRORS else 2 if self.metric == "ccc" else 1
        low, high = np.clip([gap.value - reach, gap.value + reach], -widest, widest)
        return Estimate(gap.value, float(low), float(high))
