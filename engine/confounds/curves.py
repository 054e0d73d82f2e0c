"""ROC and threshold curves of a binary model, its confound benchmark and chance."""

import numpy as np
import pandas as pd

from engine.evaluation.auc import roc_curve
from engine.evaluation.metrics import binary_metrics
from engine.evaluation.units import Floats, Units, mean_of_known

THRESHOLDS = np.arange(101) / 100
THRESHOLD_METRICS = ("accuracy", "uar", "f1")
ROC_COLUMNS = ["curve", "fpr", "tpr"]
THRESHOLD_COLUMNS = ["metric", "curve", "threshold", "value"]


def roc_table(model: Units | None, benchmark_folds: list[Units]) -> pd.DataFrame:
    """The benchmark's curve is the mean of the folds' curves, so its area is the c-AUC."""
    curves = {"model": [model] if model else [], "confounds": benchmark_folds}
    parts = []
    for name, folds in curves.items():
        each = [roc_curve(fold.labels == 1, fold.scores, fold.weights) for fold in folds]
        each = [curve for curve in each if np.isfinite(curve).all()]
        if each:
            fpr, tpr = _mean_curve(each)
            parts.append(pd.DataFrame({"curve": name, "fpr": fpr, "tpr": tpr}))
    if not parts:
        return pd.DataFrame(columns=ROC_COLUMNS)
    return pd.concat(parts).drop_duplicates().reset_index(drop=True)


def threshold_table(model: Units | None, benchmark_folds: list[Units]) -> pd.DataFrame:
    """Chance is a score drawn evenly from 0 to 1. A model needs probabilities to be shown."""
    curves = {}
    if model and model.has_probabilities():
        curves["model"] = [_at_thresholds(model, THRESHOLDS)]
    exceeded = np.nextafter(THRESHOLDS, 2)
    curves["confounds"] = [_at_thresholds(fold, exceeded) for fold in benchmark_folds]
    rates = [np.float64(fold.rate()) for fold in benchmark_folds]
    called = 1 - THRESHOLDS
    curves["chance"] = [
        binary_metrics(rate * called, (1 - rate) * called, np.array(rate), np.array(1 - rate))
        for rate in rates
    ]
    rows = [
        (metric, name, threshold, value)
        for metric in THRESHOLD_METRICS
        for name, folds in curves.items()
        for threshold, value in zip(
            THRESHOLDS, mean_of_known(np.array([fold[metric] for fold in folds])), strict=True
        )
    ]
    return pd.DataFrame(rows, columns=THRESHOLD_COLUMNS)


def _at_thresholds(units: Units, thresholds: Floats) -> dict[str, Floats]:
    # How many thresholds each score reaches. It is called positive at every one of those.
    reached = np.searchsorted(thresholds, units.scores, side="right")
    cases, controls = units.weights * units.labels, units.weights * (1 - units.labels)
    hits, alarms = (
        np.bincount(reached, side, len(thresholds) + 1)[:0:-1].cumsum()[::-1]
        for side in (cases, controls)
    )
    return binary_metrics(hits, alarms, cases.sum(), controls.sum())


def _mean_curve(curves: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """The mean height at every corner, both on arriving and on leaving, as curves may jump."""
    corners = np.unique(np.concatenate([fpr for fpr, _ in curves]))
    heights = [
        [np.interp(-corners, -fpr[::-1], tpr[::-1]), np.interp(corners, fpr, tpr)]
        for fpr, tpr in curves
    ]
    return corners.repeat(2), np.mean(heights, axis=0).T.ravel()
