"""A confound benchmark below chance, and whether the split is to blame.

Merely below chance says little. What a test fold has too much of, its training folds lack, so a
cohort without confounding falls short about half the time, and a closely matched one always.
"""

from dataclasses import replace

import numpy as np

from engine.confounds.benchmark import Benchmark, fit_benchmark
from engine.evaluation.metrics import CHANCE, unitless_metric
from engine.evaluation.units import Indices, Units
from engine.findings import Finding

WELL_BELOW = {"auc": 0.35, "ccc": -0.3}
"""Reported whatever the cause, once the interval is below chance too."""
FAR_BELOW = {"auc": 0.25, "ccc": -0.5}
"""Reported however few the speakers."""
RANDOM_SPLITS = 19


def confound_shift(
    benchmark: Benchmark, recordings: Units, cells: Indices, seed: int
) -> list[Finding]:
    """`benchmark` is that of these recordings and cells."""
    metric = unitless_metric(recordings.target.kind)
    figure = benchmark.estimate(metric)
    if not (figure.high < CHANCE[metric] or figure.value <= FAR_BELOW[metric]):
        return []
    if figure.value < _lowest_of_random_splits(recordings, cells, metric, seed):
        cause = (
            "The confounds go with the target one way in training and the other way in testing, "
            "more than in a random split. Check how the speakers were split."
        )
    elif figure.value < WELL_BELOW[metric]:
        cause = (
            "Random splits of this cohort do the same, as they do wherever groups are small or "
            "closely matched, so the split is not at fault."
        )
    else:
        return []
    name = "concordance" if metric == "ccc" else "c-AUC"
    message = (
        f"The confound benchmark is below chance ({name} {figure.value:.2f}, against "
        f"{CHANCE[metric]:g}), so compare the model with chance instead. {cause}"
    )
    return [Finding("confound_shift", message)]


def _lowest_of_random_splits(recordings: Units, cells: Indices, metric: str, seed: int) -> float:
    random = np.random.default_rng(seed)
    folds = recordings.folds[np.unique(recordings.speakers, return_index=True)[1]]
    values = []
    for _ in range(RANDOM_SPLITS):
        dealt = replace(recordings, folds=random.permutation(folds)[recordings.position])
        values.append(fit_benchmark(dealt, cells).mean(metric).value)
    return float(np.fmin.reduce(values))
