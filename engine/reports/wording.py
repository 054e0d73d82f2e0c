"""How the report writes numbers and names."""

import math
from dataclasses import dataclass

import pandas as pd

from engine.confounds.remedies import Remedy
from engine.evaluation.estimate import Estimate
from engine.evaluation.metrics import METRICS
from engine.evaluation.target import Target, TargetKind
from engine.reports.results import NO_REMEDY, Results

UNKNOWN = "–"
REMEDY_NAMES = {
    NO_REMEDY: "None",
    Remedy.REWEIGHT: "Reweighted",
    Remedy.MATCH: "Matched subset",
    Remedy.REMOVE: "Confounds removed",
}


@dataclass(frozen=True)
class Metric:
    name: str
    meaning: str


GLOSSARY = {
    "auc": Metric(
        "AUC",
        "How often a positive scores higher than a negative. Chance is 0.5 and perfect is 1.",
    ),
    "uar": Metric(
        "UAR",
        "Unweighted average recall, or balanced accuracy: the share of each class that is found, "
        "averaged over the classes.",
    ),
    "accuracy": Metric("Accuracy", "The share of predictions that are right."),
    "f1": Metric("F1", "The harmonic mean of precision and recall."),
    "sensitivity": Metric("Sensitivity", "The share of positives that are found."),
    "specificity": Metric("Specificity", "The share of negatives that are cleared."),
    "calibration": Metric(
        "Calibration", "The mean score less the share positive; above 0, scores run too high."
    ),
    "rmse": Metric("RMSE", "Root mean squared error, in the target's units. Lower is better."),
    "mae": Metric("MAE", "Mean absolute error, in the target's units. Lower is better."),
    "ccc": Metric("CCC", "Concordance of predictions with labels. Chance is 0 and perfect is 1."),
}


def headline_metric(target: Target) -> str:
    return METRICS[target.kind][0]


def benchmark_name(results: Results) -> str:
    """With no confounds, all that the benchmark knows is the training folds' mean label."""
    return "Guessing the mean" if results.assessment.cells.empty else "Confounds alone"


def metric_name(key: str) -> str:
    """Of a model's metric, or of a benchmark's such as `c_auc`."""
    if key.startswith("c_"):
        name = metric_name(key.removeprefix("c_"))
        return f"c-{name if name.isupper() else name.lower()}"
    return GLOSSARY[key].name if key in GLOSSARY else key


def rate_name(target: Target) -> str:
    return "Mean label" if target.kind is TargetKind.NUMBER else "Share positive"


def rate(value: float, target: Target) -> str:
    return number(value) if target.kind is TargetKind.NUMBER else f"{value:.1%}"


def number(value: float, *, signed: bool = False) -> str:
    """Three decimals below 10, and fewer above, since a numeric target has any scale."""
    if not math.isfinite(value):
        return UNKNOWN
    decimals = sum(abs(value) < limit for limit in (10, 100, 1000))
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "−")


def interval(estimate: Estimate) -> str:
    if math.isnan(estimate.low) or math.isnan(estimate.high):
        return "no interval"
    return f"{number(estimate.low)} to {number(estimate.high)}"


def inline(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "not estimable"
    return f"{number(estimate.value)} ({interval(estimate)})"


def value_over_interval(estimate: Estimate | None) -> str:
    if estimate is None or math.isnan(estimate.value):
        return UNKNOWN
    return f"{number(estimate.value)}\n{interval(estimate)}"


def mean_and_deviation(mean: float, deviation: float) -> str:
    return number(mean) if pd.isna(deviation) else f"{number(mean)} ± {number(deviation)}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
