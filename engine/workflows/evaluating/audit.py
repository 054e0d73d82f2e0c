"""The confound report from a table alone: demographics, and anyone's scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.confounds.assess import assess
from engine.confounds.assessment import Assessment
from engine.errors import UnclearPositiveError, VoxlensError
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind
from engine.files import PathLike, check_outputs
from engine.findings import Finding
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.reports.writing import result_paths, write_results
from engine.study.cohort import Cohort, read_cohort
from engine.study.confound_columns import confound_values, parse_specs, read_confounds
from engine.study.fold_columns import choose_folds
from engine.study.numbers import read_numbers
from engine.study.recordings import Columns
from engine.study.study_tables import read_table_or_study
from engine.workflows.evaluating.conclusions import conclude, provenance_of
from engine.workflows.evaluating.remedies import parse_remedies, try_remedies


def audit(
    table: PathLike,
    *,
    target: str,
    confounds: str | Sequence[str],
    score: str | None = None,
    threshold: float | None = None,
    held_out: bool = False,
    folds: int | str = 5,
    weight: str | None = None,
    remedies: str | Sequence[str] = (),
    positive: str | None = None,
    speaker_column: str = "speaker",
    seed: int = 0,
    out: PathLike | None = None,
    pdf: bool = False,
    figures: bool = False,
    progress: Progress = ignore_progress,
) -> Results:
    """How far the confounds alone would get, and whether the `score` column gets further.

    Scores are taken to be cross-validated on this cohort, unless `held_out` says that their
    model never saw it. With no speaker column, each row is a person.
    """
    specs = parse_specs(confounds)
    if not specs:
        raise VoxlensError("An audit needs a confound. Name one, such as --confound sex.")
    to_try = parse_remedies(remedies, specs, can_retrain=False)
    if to_try and score is None:
        raise VoxlensError("A remedy needs scores to compare. Name their column with --score.")
    expected = [speaker_column, target, *(spec.column for spec in specs)]
    rows = read_table_or_study(table, expected, target)
    if out is not None:
        check_outputs(result_paths(out), [rows.path])
    cohort = read_cohort(rows, Columns(speaker=speaker_column), target, positive)
    scores = weights = None
    if score is not None:
        scores = _read_scores(cohort, score)
        blank = np.isnan(scores).reshape(len(rows), -1).any(axis=1) & ~cohort.is_baseline
        cohort = cohort.excluding(np.flatnonzero(blank), "The score is blank.")
    if weight is not None:
        weights = read_numbers(rows, weight)
        if (negative := np.flatnonzero(weights < 0)).size:
            raise rows.fault(negative[0], weight, "A weight cannot be negative. Correct it.")
        cohort = cohort.excluding(np.flatnonzero(~(weights > 0)), "The weight is blank or 0.")
    cohort.check_two_classes()

    kept = cohort.kept
    known, findings = read_confounds(cohort, specs)
    scores, weights = (None if column is None else column[kept] for column in (scores, weights))
    threshold, threshold_origin = _threshold(threshold, scores)
    scored = ScoredCohort(
        cohort.target,
        cohort.speakers[kept],
        cohort.labels[kept],
        choose_folds(cohort, folds, None, seed),
        scores,
        threshold,
        weights,
        held_out,
    )
    used = [scored.speakers, scored.labels, scored.scores, scored.weights]
    settings = {
        "target": target,
        "confounds": "; ".join(map(str, specs)),
        "score": score,
        "threshold": threshold if score and cohort.target.kind is TargetKind.BINARY else None,
        "held out": score and ("yes" if held_out else "no"),
        "folds": folds,
        "weight": weight,
        "positive": positive,
    }
    data = [column.tolist() for column in used if column is not None]
    assessment = assess(scored, known, seed=seed, progress=progress)
    results = conclude(
        cohort,
        assessment,
        [*findings, *_reversal(assessment, cohort.target)],
        _origin(score, held_out, threshold_origin if settings["threshold"] is not None else ""),
        provenance_of([*data, *map(confound_values, known)], seed, settings),
    )
    numbers = rows.take(kept).rows
    tried = try_remedies(to_try, scored, known, None, numbers, seed, progress)
    results = replace(results, remedies=tried)
    if out is not None:
        progress("Writing the report", 0, 0)
        write_results(results, out, pdf=pdf, figures=figures)
    return results


def _read_scores(cohort: Cohort, column: str) -> NDArray[np.float64]:
    table, target = cohort.table, cohort.target
    if target.kind is not TargetKind.CLASSES:
        return read_numbers(table, column)
    names = [f"{column}_{name}" for name in target.classes]
    if not any(map(table.has, names)):
        raise UnclearPositiveError(
            f"{table.path}: {target.name!r} has {len(names)} classes, so it needs a score for "
            f"each, in columns called {', '.join(names)}. Or name one class with --positive."
        )
    return np.column_stack([read_numbers(table, name) for name in names])


def _reversal(assessment: Assessment, target: Target) -> Iterator[Finding]:
    """Someone else's scale may well run from ill to well, as most cognitive tests do."""
    auc = assessment.metrics.get("auc")
    if target.kind is TargetKind.BINARY and auc and auc.high < 0.5:
        negative, positive = target.classes
        yield Finding(
            "scores_reversed",
            f"High scores go with “{negative}”, but were taken to stand for “{positive}” (AUC "
            f"{auc.value:.2f}). If the scale is meant that way, make “{negative}” the positive "
            "class and audit again.",
        )


def _threshold(given: float | None, scores: NDArray[np.float64] | None) -> tuple[float, str]:
    """0.5 suits probabilities alone. For another scale the median stands in: it sees no label."""
    if given is not None:
        if not np.isfinite(given):
            raise VoxlensError("--threshold takes a number, such as 0.5.")
        return given, ""
    if scores is None or 0 <= scores.min() <= scores.max() <= 1:
        return 0.5, ""
    median = float(np.median(scores))
    return median, (
        f" They are not probabilities and no threshold was given, so their median, {median:.4g}, "
        "served as one."
    )


def _origin(score: str | None, held_out: bool, threshold_origin: str) -> str:
    if score is None:
        return "No model was scored: the figures come from the labels and confounds alone."
    reading = "to come from a model that never saw" if held_out else "to be cross-validated on"
    return (
        f"Scores were supplied in the column {score}, and were taken {reading} this cohort."
        + threshold_origin
    )
