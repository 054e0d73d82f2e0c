"""Metrics of weighted units: as they are, without each speaker, and over resampled speakers.

Every metric but the AUC is a function of sums, so each speaker's share of those sums is found
once, and leaving a speaker out or drawing them twice is a subtraction or a matrix product.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.evaluation.auc import auc_resampled, auc_without_each
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Floats, Mask, Units, divide, mean_of_known, sum_by
from engine.evaluation.vectors import combinations_of

METRICS = {
    TargetKind.BINARY: ("auc", "uar", "accuracy", "f1", "sensitivity", "specificity"),
    TargetKind.CLASSES: ("auc", "uar", "accuracy", "f1"),
    TargetKind.NUMBER: ("rmse", "mae", "ccc"),
}
"""The headline comes first."""
CHANCE = {"auc": 0.5, "ccc": 0.0}


def unitless_metric(kind: TargetKind) -> str:
    """The one whose chance level depends on neither the labels' unit nor their rate."""
    return "ccc" if kind is TargetKind.NUMBER else "auc"


@dataclass(frozen=True)
class Jackknife:
    value: float
    left_out: Floats
    """The metric without each of the units' speakers, in the order of `Units.present`."""
    hidden_variance: float = 0.0
    """What leaving out speakers is known to miss."""

    def variance(self) -> float:
        count = len(self.left_out)
        seen = float((count - 1) * self.left_out.var()) if count > 1 else np.nan
        return seen + self.hidden_variance


def measure(units: Units) -> dict[str, Jackknife]:
    """The target's METRICS, and `calibration` for a binary one. There must be a unit."""
    shares = _speaker_sums(units)
    sums = shares.sum(axis=0) - np.vstack([np.zeros(shares.shape[1]), shares])
    figures = _with_auc(
        units,
        sums,
        lambda positive, scores: auc_without_each(positive, scores, units.weights, units.position),
    )
    return {name: Jackknife(float(row[0]), row[1:]) for name, row in figures.items()}


def measure_resampled(units: Units, draws: NDArray) -> dict[str, Floats]:
    """The same for each column of `draws`: how often each speaker of the cohort was drawn."""
    own = draws[units.present]
    return _with_auc(
        units,
        combinations_of(own, _speaker_sums(units)),
        lambda positive, scores: auc_resampled(
            positive, scores, units.weights, units.position, own
        ),
    )


def binary_metrics(hits: Floats, alarms: Floats, cases: Floats, controls: Floats) -> dict:
    """From the weights of the cases and of the controls called positive, and of all of each."""
    sensitivity, specificity = divide(hits, cases), 1 - divide(alarms, controls)
    return {
        "uar": (sensitivity + specificity) / 2,
        "accuracy": divide(hits + controls - alarms, cases + controls),
        "f1": divide(2 * hits, hits + alarms + cases),
        "sensitivity": sensitivity,
        "specificity": specificity,
    }


def _with_auc(
    units: Units, sums: Floats, auc_of: Callable[[Mask, Floats], Floats]
) -> dict[str, Floats]:
    if units.target.kind is TargetKind.NUMBER:
        return _number_metrics(sums, _label_scale(units))
    if units.target.kind is TargetKind.BINARY:
        hits, alarms, cases, controls, excess = sums.T
        return {
            "auc": auc_of(units.labels == 1, units.scores),
            **binary_metrics(hits, alarms, cases, controls),
            "calibration": divide(excess, cases + controls),
        }
    each_class = [auc_of(*pair) for pair in zip(units.one_hot().T, units.scores.T, strict=True)]
    hits, called, actual = np.split(sums, 3, axis=1)
    return {
        "auc": mean_of_known(np.array(each_class)),
        "uar": mean_of_known(divide(hits, actual), axis=1),
        "accuracy": divide(hits.sum(axis=1), actual.sum(axis=1)),
        "f1": mean_of_known(divide(2 * hits, called + actual), axis=1),
    }


def _speaker_sums(units: Units) -> Floats:
    columns: list[NDArray]
    if units.target.kind is TargetKind.BINARY:
        actual, called = units.labels == 1, units.scores >= units.threshold
        columns = [actual & called, ~actual & called, actual, ~actual, units.scores - units.labels]
    elif units.target.kind is TargetKind.CLASSES:
        actual = units.one_hot()
        called = units.scores.argmax(axis=1)[:, None] == np.arange(actual.shape[1])
        columns = [actual & called, called, actual]
    else:
        # Standardised, so that sums of squares lose no digits to a large mean.
        label, score = (np.array([units.labels, units.scores]) - units.rate()) / _label_scale(units)
        error = score - label
        columns = [np.ones(len(label)), error**2, np.abs(error), label, score, label * score]
    return sum_by(units.position, np.column_stack(columns) * units.weights[:, None])


def _label_scale(units: Units) -> float:
    return float(np.ptp(units.labels)) or 1.0


def _number_metrics(sums: Floats, scale: float) -> dict[str, Floats]:
    squared, absolute, label, score, product = divide(sums[:, 1:], sums[:, :1]).T
    covariance = product - label * score
    return {
        "rmse": np.sqrt(squared.clip(0)) * scale,
        "mae": absolute.clip(0) * scale,
        "ccc": divide(2 * covariance, squared + 2 * covariance),
    }
