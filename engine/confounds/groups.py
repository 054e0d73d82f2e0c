"""A model's metrics within each group of each confound, and the gaps between groups."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.benchmark import by_fold
from engine.confounds.cells import describe, split_rows
from engine.confounds.confound import Confound
from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import Z_95, estimates, variance_factor
from engine.evaluation.metrics import CHANCE, METRICS, measure, measure_resampled, unitless_metric
from engine.evaluation.units import Floats, Units, divide, mean_of_known

RESAMPLES = 1000
_DRAWN_AT_ONCE = 50
FEWEST_SPEAKERS = 20
FEWEST_IN_A_CLASS = 5
MOST_COMPARED = 50
"""Gaps are between the largest groups, up to this many: every pair of them is resampled."""
NEAR_CHANCE = {"auc": 0.6, "ccc": 0.15}
GROUP_COLUMNS = [
    "confound", "group", "speakers", "units", "rate", "metric", "value", "low", "high",
    "fold_mean", "fold_sd", "at_chance", "small",
]  # fmt: skip
GAP_COLUMNS = ["confound", "metric", "highest", "lowest", "value", "low", "high"]


@dataclass(frozen=True)
class _Group:
    name: str
    units: Units
    figures: dict[str, Estimate]

    @property
    def small(self) -> bool:
        return self.units.has_fewer(FEWEST_SPEAKERS, FEWEST_IN_A_CLASS)

    @property
    def at_chance(self) -> bool:
        """Near chance and not shown to be above it: a wide interval alone is not enough."""
        metric = unitless_metric(self.units.target.kind)
        figure = self.figures[metric]
        near = figure.value < NEAR_CHANCE[metric] and figure.low <= CHANCE[metric]
        return near and not self.small


def group_tables(
    recordings: Units, confounds: Sequence[Confound], *, held_out: bool, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`Assessment.groups` and `Assessment.gaps`, from tested recordings with scores."""
    metrics = list(METRICS[recordings.target.kind])
    if recordings.has_probabilities():
        metrics.append("calibration")
    draws = _draw_speakers(recordings, seed) if confounds else np.zeros(0, np.uint8)
    group_rows, gap_rows = [], []
    for confound in confounds:
        groups = []
        for rows in split_rows(confound.codes):
            units = recordings.take(rows).pooled()
            figures = estimates(measure(units), metrics, units, variance_factor(held_out))
            groups.append(_Group(confound.groups[confound.codes[rows[0]]], units, figures))
        for group in groups:
            shared = {"confound": confound.name, "group": group.name, **describe(group.units)}
            shared |= {"at_chance": group.at_chance, "small": group.small}
            spread = _over_folds(group.units, metrics)
            group_rows += [
                {**shared, "metric": metric, **asdict(figure), **spread[metric]}
                for metric, figure in group.figures.items()
            ]
        gap_rows += [(confound.name, *gap) for gap in _gaps(groups, metrics, draws)]
    return (
        pd.DataFrame(group_rows, columns=GROUP_COLUMNS),
        pd.DataFrame(gap_rows, columns=GAP_COLUMNS),
    )


def _over_folds(units: Units, metrics: list[str]) -> dict[str, dict[str, float]]:
    """Mean and deviation over the folds in which each metric is defined."""
    folds = [measure(fold) for fold in by_fold(units)]
    values = np.array([[fold[metric].value for fold in folds] for metric in metrics])
    means = mean_of_known(values, axis=1)
    squares = np.nansum((values - means[:, None]) ** 2, axis=1)
    deviations = np.sqrt(divide(squares, (np.isfinite(values).sum(axis=1) - 1).clip(0)))
    return {
        metric: {"fold_mean": mean, "fold_sd": deviation}
        for metric, mean, deviation in zip(metrics, means, deviations, strict=True)
    }


def _draw_speakers(units: Units, seed: int) -> NDArray[np.uint8]:
    """How often each bootstrap resample drew each speaker, as (speakers, resamples)."""
    random, count = np.random.default_rng(seed), len(units.present)
    draws = np.zeros((units.present[-1] + 1, RESAMPLES), dtype=np.uint8)
    for some in np.hsplit(draws, RESAMPLES // _DRAWN_AT_ONCE):
        counts = np.empty((_DRAWN_AT_ONCE, count), dtype=np.uint8)
        for resample in counts:
            resample[:] = np.bincount(random.integers(count, size=count), minlength=count)
        some[units.present] = counts.T
    return draws


def _gaps(groups: list[_Group], metrics: list[str], draws: NDArray[np.uint8]) -> list[tuple]:
    # Small groups would nearly always be the extremes, so they count only for want of others.
    sizeable = [group for group in groups if not group.small]
    groups = sizeable if len(sizeable) > 1 else groups
    groups = sorted(groups, key=lambda group: -len(group.units.present))[:MOST_COMPARED]
    if len(groups) < 2:
        return []
    figures = [measure_resampled(group.units, draws) for group in groups]
    gaps = []
    for metric in metrics:
        known = [at for at, group in enumerate(groups) if np.isfinite(group.figures[metric].value)]
        known.sort(key=lambda at: groups[at].figures[metric].value)
        if len(known) > 1:
            lowest, highest = groups[known[0]], groups[known[-1]]
            resampled = [figures[at][metric] for at in known]
            gap = _gap(highest.figures[metric], lowest.figures[metric], np.array(resampled))
            gaps.append((metric, highest.name, lowest.name, gap.value, gap.low, gap.high))
    return gaps


def _gap(highest: Estimate, lowest: Estimate, resampled: Floats) -> Estimate:
    """Combines two groups' intervals. `resampled` has a row a group, from lowest to highest.

    The extremes were picked by looking, so the interval is stretched until it holds for every
    pair of groups at once. Resampling also shows how groups that share speakers move together.
    """
    deviations = np.nan_to_num(resampled - mean_of_known(resampled, axis=1)[:, None])
    first, second = np.triu_indices(len(deviations), 1)
    differences = deviations[first] - deviations[second]
    standardised = np.nan_to_num(divide(differences, differences.std(axis=1, keepdims=True)))
    stretch = max(1.0, np.quantile(np.abs(standardised).max(axis=0), 0.95) / Z_95)
    bottom, top = deviations[0], deviations[-1]
    correlation = np.nan_to_num(divide(top @ bottom, np.sqrt((top @ top) * (bottom @ bottom))))

    def reach(one: float, other: float) -> float:
        return float(stretch * np.sqrt(abs(one**2 + other**2 - 2 * correlation * one * other)))

    value = highest.value - lowest.value
    return Estimate(
        value,
        value - reach(highest.value - highest.low, lowest.high - lowest.value),
        value + reach(highest.high - highest.value, lowest.value - lowest.low),
    )
