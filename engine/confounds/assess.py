"""From labels, scores and confounds to everything that the report says about them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.confounds import curves
from engine.confounds.assessment import Assessment
from engine.confounds.benchmark import (
    Benchmark,
    by_fold,
    combination_table,
    fit_benchmark,
    with_benchmark_folds,
)
from engine.confounds.cautions import group_findings
from engine.confounds.cells import cell_table, census, cross, refuse_too_many
from engine.confounds.confound import Confound
from engine.confounds.groups import group_tables
from engine.confounds.shift import confound_shift
from engine.confounds.verdict import margin_over, reach_verdict
from engine.errors import VoxlensError
from engine.evaluation.intervals import pooled_estimates
from engine.evaluation.metrics import METRICS, measure
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Indices, Units, renumber
from engine.progress import Progress, ignore_progress


def assess(
    cohort: ScoredCohort,
    confounds: Sequence[Confound],
    *,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Assessment:
    """The same input and seed give the same numbers, in whatever order the rows come."""
    _refuse_untestable(cohort)
    refuse_too_many(confounds, len(cohort.labels))
    order = _counted_rows_in_order(cohort, confounds)
    cohort, confounds = cohort.take(order), [confound.take(order) for confound in confounds]
    tested, scored = cohort.tested(), cohort.scores is not None

    progress("Scoring the confounds alone", 0, 3)
    recordings = with_benchmark_folds(Units.of_recordings(cohort), seed)
    model = recordings.take(tested).pooled() if scored else None
    cells = cross(confounds, len(order))
    benchmark = fit_benchmark(recordings, cells)
    shift = confound_shift(benchmark, recordings, cells, seed)
    combinations = combination_table(recordings, confounds, benchmark)

    progress("Comparing groups", 1, 3)
    grouped = [confound.take(tested) for confound in confounds] if scored else []
    groups, gaps = group_tables(
        recordings.take(tested), grouped, held_out=cohort.held_out, seed=seed
    )

    progress("Testing the scores against the confounds", 2, 3)
    margin = margin_over(benchmark, model, cohort.held_out) if model else None
    verdict = reach_verdict(cohort, confounds, margin, seed)
    progress("Testing the scores against the confounds", 3, 3)

    if cohort.target.kind is TargetKind.BINARY:
        roc = curves.roc_table(model, benchmark.folds)
        thresholds = curves.threshold_table(model, benchmark.folds)
    else:
        roc = pd.DataFrame(columns=curves.ROC_COLUMNS)
        thresholds = pd.DataFrame(columns=curves.THRESHOLD_COLUMNS)
    return Assessment(
        unit="speaker" if recordings.by_speaker else "recording",
        metrics=pooled_estimates(cohort),
        benchmark={f"c_{metric}": benchmark.estimate(metric) for metric in benchmark.metrics},
        verdict=verdict,
        folds=_fold_table(model, benchmark),
        combinations=combinations,
        cells=cell_table(recordings, confounds),
        census=census(recordings, confounds),
        roc=roc,
        thresholds=thresholds,
        groups=groups,
        gaps=gaps,
        findings=(*shift, *group_findings(groups, cohort.target.kind)),
    )


def _refuse_untestable(cohort: ScoredCohort) -> None:
    tested = cohort.tested()
    if not tested.any():
        raise VoxlensError("No rows are left to test. Check the split and the weights.")
    if cohort.scores is not None and not np.isfinite(cohort.scores[tested]).all():
        raise VoxlensError("Some tested rows have no finite score. Score them or leave them out.")


def _counted_rows_in_order(cohort: ScoredCohort, confounds: Sequence[Confound]) -> Indices:
    """An order set by the rows' content, so that even rounding is the same. No weightless rows."""
    keys = [cohort.labels, *(confound.codes for confound in confounds)]
    keys += [confound.numbers for confound in confounds if confound.numbers is not None]
    if cohort.scores is not None:
        keys += list(cohort.scores.reshape(len(cohort.labels), -1).T)
    weights = np.ones(len(cohort.labels)) if cohort.weights is None else cohort.weights
    order = np.lexsort([*keys, weights, renumber(cohort.speakers)])
    return order[weights[order] > 0]


def _fold_table(model: Units | None, benchmark: Benchmark) -> pd.DataFrame:
    table: dict[str, object] = {
        "fold": [fold.folds[0] for fold in benchmark.folds],
        "speakers": [len(fold.present) for fold in benchmark.folds],
    }
    if model:
        figures = [measure(fold) for fold in by_fold(model)]
        table |= {
            name: [fold[name].value for fold in figures] for name in METRICS[model.target.kind]
        }
    table |= {f"c_{name}": benchmark.over_folds(name) for name in benchmark.metrics}
    return pd.DataFrame(table)
