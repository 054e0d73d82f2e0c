"""The confound-only benchmark of Polle et al.: a model that knows each cell's rate and no more.

Rates come from the training folds and counts from the test fold. Figures are means over folds,
because pooling would compare rates from different training sets and bias the c-AUC downward.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.confounds.cells import confound_sets, cross, crossed_name, split_rows
from engine.confounds.confound import Confound
from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import estimates, variance_factor
from engine.evaluation.metrics import METRICS, Jackknife, measure
from engine.evaluation.scored import TRAINING_ONLY
from engine.evaluation.splits import speaker_folds
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Floats, Indices, Units, divide, mean_of_known, renumber, sum_by

GROUPED_FOLDS = 5
FEW_IN_A_FOLD = 4


@dataclass(frozen=True)
class Benchmark:
    units: Units
    """The tested units, scored with their cell's rate in the training folds."""
    cells: int
    unseen: int
    """Units whose cell their training folds lacked, and which got the overall rate."""

    @cached_property
    def folds(self) -> list[Units]:
        return by_fold(self.units)

    @cached_property
    def fold_figures(self) -> list[dict[str, Jackknife]]:
        return [measure(fold) for fold in self.folds]

    @property
    def metrics(self) -> list[str]:
        omitted = ("ccc", "sensitivity", "specificity")
        return [name for name in METRICS[self.units.target.kind] if name not in omitted]

    @property
    def held_out(self) -> bool:
        """With one test set, no tested label shaped any rate."""
        return len(self.folds) == 1

    def over_folds(self, metric: str) -> Floats:
        return np.array([figures[metric].value for figures in self.fold_figures])

    def mean(self, metric: str) -> Jackknife:
        """The mean over the folds in which the metric is defined."""
        values = self.over_folds(metric)
        left_out = np.empty(len(self.units.present))
        for at, (fold, figures) in enumerate(zip(self.folds, self.fold_figures, strict=True)):
            changed = np.tile(values, (len(fold.present), 1))
            changed[:, at] = figures[metric].left_out
            left_out[np.searchsorted(self.units.present, fold.present)] = mean_of_known(changed, 1)
        known, hidden = values[np.isfinite(values)], 0.0
        if len(known) > 1 and len(left_out) < FEW_IN_A_FOLD * len(values):
            # Leaving one of two or three speakers out says little about their fold.
            hidden = float(known.var(ddof=1) / len(known))
        return Jackknife(float(mean_of_known(values)), left_out, hidden)

    def estimate(self, metric: str) -> Estimate:
        factor = variance_factor(self.held_out)
        figures = {metric: self.mean(metric)}
        return estimates(figures, [metric], self.units, factor, may_be_exact=True)[metric]


def by_fold(units: Units) -> list[Units]:
    return [units.take(rows) for rows in split_rows(units.folds)]


def with_benchmark_folds(recordings: Units, seed: int) -> Units:
    """Five grouped folds where the cohort's own cannot give a rate or an AUC.

    That is so when a speaker is left out at a time, and when a finished model was tested on
    everybody and nothing is left to train on.
    """
    tested = recordings.folds != TRAINING_ONLY
    units = recordings.take(tested)
    fold_count, speaker_count = len(np.unique(units.folds)), len(units.present)
    if fold_count == 1 and tested.all():
        together = units.speakers
    elif fold_count > max(GROUPED_FOLDS, speaker_count / 2):
        together = units.folds
    else:
        return recordings
    count = min(GROUPED_FOLDS, len(np.unique(together)))
    if count < 2:
        return recordings
    folds = recordings.folds.copy()
    folds[tested] = speaker_folds(together.astype(np.str_), count, seed, units.labels)
    return replace(recordings, folds=folds)


def fit_benchmark(recordings: Units, cells: Indices) -> Benchmark:
    """A person who counts once, but was recorded in several cells, is shared among them."""
    weights = recordings.shared_weights()
    count = int(cells.max()) + 1
    fold = renumber(recordings.folds)
    columns = np.column_stack([np.ones(len(cells)), recordings.outcomes()]) * weights[:, None]
    sums = sum_by(fold * count + cells, columns, (fold.max() + 1) * count)
    sums = sums.reshape(-1, count, columns.shape[1])
    training = sums.sum(axis=0) - sums
    own_cell, overall = training[fold, cells], training.sum(axis=1)[fold]
    unseen = own_cell[:, 0] < 1e-9
    source = np.where(unseen[:, None], overall, own_cell)
    # Rounded, so that cells with equal rates tie whatever the order of the additions.
    rates = np.nan_to_num(divide(source[:, 1:], source[:, :1])).round(12)
    if recordings.target.kind is not TargetKind.CLASSES:
        rates = rates[:, 0]
    tested = recordings.folds != TRAINING_ONLY
    scored = replace(recordings, scores=rates, threshold=_rate_threshold(recordings.take(tested)))
    unseen &= tested
    unseen_units = len(scored.take(unseen).present) if scored.by_speaker else int(unseen.sum())
    units = scored.take(tested).pooled()
    return Benchmark(replace(units, scores=units.scores.round(12)), count, unseen_units)


def combination_table(
    recordings: Units, confounds: Sequence[Confound], crossed: Benchmark
) -> pd.DataFrame:
    """The benchmark for each confound, each pair, and all crossed."""
    table = []
    for chosen in confound_sets(confounds):
        cells = cross(chosen, len(recordings.labels))
        benchmark = crossed if len(chosen) == len(confounds) else fit_benchmark(recordings, cells)
        row = [crossed_name(chosen), benchmark.cells, benchmark.unseen]
        for metric in benchmark.metrics:
            values = pd.Series(benchmark.over_folds(metric))
            row += [values.mean(), values.std()]
        table.append(row)
    figures = [f"c_{metric}{suffix}" for metric in crossed.metrics for suffix in ("", "_sd")]
    return pd.DataFrame(table, columns=["confounds", "cells", "unseen", *figures])


def _rate_threshold(tested: Units) -> float:
    """The model's threshold where that is a probability. A rate must exceed it, as in the paper."""
    comparable = tested.has_probabilities() or np.isnan(tested.scores).all()
    threshold = tested.threshold if comparable and 0 < tested.threshold < 1 else 0.5
    return float(np.nextafter(threshold, 1))
