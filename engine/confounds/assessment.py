"""What the statistics found: the one object that the report and the window draw."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import pandas as pd

from engine.evaluation.estimate import Estimate
from engine.findings import Finding


class Outcome(StrEnum):
    BEYOND_CONFOUNDS = "beyond_confounds"
    NOT_SHOWN = "not_shown"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    p_value: float | None
    """None where no test could be run: no scores, no confounds or too few speakers."""
    margin: Estimate | None
    """How much better the model's headline metric is than the benchmark's, paired by speaker."""
    sentence: str
    method: str
    """The test that was run, worded for a paper's methods section."""


@dataclass(frozen=True)
class Assessment:
    """Rates run from 0 to 1. A table with nothing to say has its columns and no rows.

    Metrics by target kind, the headline first:
    binary and classes: auc, uar, accuracy, f1 (binary adds sensitivity and specificity);
    number: rmse, mae, ccc. The benchmark's carry the prefix `c_`, and omit ccc, sensitivity and
    specificity.
    """

    unit: Literal["speaker", "recording"]
    """What the metrics count: speakers where each has one label, else recordings."""
    metrics: dict[str, Estimate]
    """Of the pooled predictions. Empty without scores."""
    benchmark: dict[str, Estimate]
    """Of a model that knows only the crossed confounds: means over folds."""
    verdict: Verdict
    folds: pd.DataFrame
    """A row a fold: fold, speakers, then a column for each metric and benchmark metric."""
    combinations: pd.DataFrame
    """The benchmark for each confound, each pair and all crossed: confounds, cells, unseen (units
    whose cell no training fold had), then each benchmark metric's mean and its `_sd` over folds."""
    cells: pd.DataFrame
    """The crossed cells: cell, speakers, units, rate (the share positive, or the mean label; NaN
    beyond two classes)."""
    census: pd.DataFrame
    """Where each person is a case or a control: cases and controls, indexed by the confounds."""
    roc: pd.DataFrame
    """Binary only: curve (model or confounds), fpr, tpr."""
    thresholds: pd.DataFrame
    """Binary only: metric (accuracy, uar or f1), curve (model, confounds or chance), threshold,
    value."""
    groups: pd.DataFrame
    """confound, group, speakers, units, rate, metric, value, low, high, fold_mean,
    fold_sd, at_chance, small.
    Binary targets add the metric `calibration`, the mean score less the share positive, where
    scores are probabilities."""
    gaps: pd.DataFrame
    """Highest less lowest group: confound, metric, highest, lowest, value, low, high."""
    findings: tuple[Finding, ...]
