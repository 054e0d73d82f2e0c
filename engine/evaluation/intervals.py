"""95% intervals from a jackknife over speakers."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy.special import expit, logit, ndtri, stdtrit

from engine.evaluation.estimate import Estimate
from engine.evaluation.metrics import METRICS, Jackknife, measure
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Units

Z_95 = float(ndtri(0.975))
UNKNOWN = Estimate(np.nan, np.nan, np.nan)
FEWEST_SPEAKERS = 3
"""Leaving one of two out compares nobody with anybody, so it misses most of the variance."""
_ROUNDING = 1e-20
CROSS_VALIDATED_VARIANCE = 2.0
"""Under cross-validation each label also shapes the others' scores, which a jackknife of fixed
scores cannot see. For a linear model of noise that doubles the variance."""


def variance_factor(held_out: bool) -> float:
    return 1.0 if held_out else CROSS_VALIDATED_VARIANCE


def pooled_estimates(cohort: ScoredCohort) -> dict[str, Estimate]:
    """Every metric of the tested rows, the headline first. Empty without scores."""
    if cohort.scores is None or not cohort.tested().any():
        return {}
    units = Units.tested_in(cohort)
    factor = variance_factor(cohort.held_out)
    return estimates(measure(units), METRICS[cohort.target.kind], units, factor)


def estimates(
    figures: dict[str, Jackknife],
    names: Iterable[str],
    units: Units,
    factor: float,
    *,
    may_be_exact: bool = False,
) -> dict[str, Estimate]:
    """Intervals for the named figures of these units, with the variance times `factor`.

    `may_be_exact` is for a score that can be the same for everybody, and so at chance by design.
    """
    return {name: _estimate(name, figures[name], units, factor, may_be_exact) for name in names}


def half_width(metric: str, variance: float, units: Units, among: int = 2) -> float:
    """Student's t, with degrees of freedom from the speakers whom the metric rests on.

    A difference between two `among` more takes the studentised range, to hold for every pair.
    NaN where the speakers are too few or happen to show no spread: that is no proof of precision.
    """
    speakers = _speakers_behind(metric, units)
    if speakers < 2 or len(units.present) < FEWEST_SPEAKERS or not variance > _ROUNDING:
        return np.nan
    return float(_quantile(speakers - 1, among) * np.sqrt(variance))


@cache
def _quantile(freedom: int, among: int) -> float:
    if among <= 2:
        return float(stdtrit(freedom, 0.975))
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(0.95, among, freedom) / np.sqrt(2))


def _estimate(
    metric: str, figure: Jackknife, units: Units, factor: float, may_be_exact: bool
) -> Estimate:
    value = figure.value
    variance = figure.variance() + (_recall_allowance(units) if metric == "uar" else 0)
    reach = half_width(metric, variance * factor, units)
    is_rate = metric not in ("calibration", "rmse", "mae", "ccc")
    if is_rate and min(value, 1 - value) <= 1e-9 and _speakers_behind(metric, units) > 1:
        shortfall = _shortfall_from_perfect(metric, units, factor)
        return Estimate(1.0, 1 - shortfall, 1.0) if value > 0.5 else Estimate(0.0, 0.0, shortfall)
    if may_be_exact and variance <= _ROUNDING and abs(value - _chance(metric, units)) < 1e-9:
        return Estimate(value, value, value)
    if np.isnan(value) or np.isnan(reach):
        return Estimate(value, np.nan, np.nan)
    sides = np.array([-reach, reach])
    # Each interval is symmetric on a scale on which the metric has no bounds.
    if metric == "calibration":
        low, high = np.clip(value + sides, -1, 1)
    elif metric in ("rmse", "mae"):
        low, high = value * np.exp(sides / value) if value > 0 else (0, reach)
    elif metric == "ccc":
        inside = np.clip(value, -1 + 1e-12, 1 - 1e-12)
        low, high = np.tanh(np.arctanh(inside) + sides / (1 - inside**2))
    else:
        low, high = expit(logit(value) + sides / (value * (1 - value)))
    return Estimate(value, float(min(low, value)), float(max(high, value)))


def _chance(metric: str, units: Units) -> float:
    """The figure of a score that is the same for everybody, where the labels do not affect it."""
    return {"auc": 0.5, "uar": 1 / max(1, len(units.target.classes))}.get(metric, np.nan)


def _recall_allowance(units: Units) -> float:
    """A few cases who all happen to be found show no spread. Agresti and Coull's remedy of one
    more hit and one more miss in each class, as variance to add to a binary UAR's.
    """
    if units.target.kind is not TargetKind.BINARY or not units.by_speaker:
        return 0.0
    right = (units.scores >= units.threshold) == units.labels
    hits, people = np.bincount(units.labels.astype(int), right, 2), units.class_speakers.clip(1)
    seen, adjusted = hits / people, (hits + 1) / (people + 2)
    return float(((adjusted * (1 - adjusted) - seen * (1 - seen)) / people).sum() / 4)


def _speakers_behind(metric: str, units: Units) -> int:
    counts = units.class_speakers
    if metric in ("sensitivity", "specificity"):
        return int(counts[int(metric == "sensitivity")])
    if metric in ("auc", "uar", "f1"):
        return int(counts[counts > 0].min())
    return len(units.present)


def _shortfall_from_perfect(metric: str, units: Units, factor: float) -> float:
    """A perfect figure has no spread to resample: Wilson's score interval, or Newcombe's."""
    z_squared = Z_95**2 * factor
    fewer = _speakers_behind(metric, units)
    if metric != "auc":
        return z_squared / (fewer + z_squared)
    more = units.class_speakers.max()
    area = np.linspace(0, 1, 10_001)
    dependence = ((fewer + more) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
    variance = area * (1 - area) * (1 + dependence) / (fewer * more)
    return float(1 - area[np.argmax((1 - area) ** 2 <= z_squared * variance)])
