"""The figures before and after each remedy."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd

from engine.classifiers.examples import Examples
from engine.classifiers.frames import Frames
from engine.confounds.cells import cross
from engine.confounds.confound import Confound
from engine.confounds.remedies import ConfoundRemoval, Remedy, label_classes, matching, reweighting
from engine.errors import VoxlensError
from engine.evaluation.intervals import pooled_estimates
from engine.evaluation.metrics import METRICS, measure
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Floats, Mask, Units, divide, sum_by
from engine.progress import Progress
from engine.reports.results import NO_REMEDY, Remedies
from engine.workflows.evaluating.cross_validation import CrossValidation, OneClassFoldError

_COLUMNS = [
    "remedy",
    "speakers",
    "recordings",
    "metric",
    "value",
    "low",
    "high",
    "benchmark",
    "note",
]


def parse_remedies(
    names: str | Sequence[str], confounds: Sequence[object], *, can_retrain: bool
) -> list[Remedy]:
    asked = {name.strip().lower() for name in ([names] if isinstance(names, str) else names)}
    if unknown := asked - {*Remedy, "all"}:
        raise VoxlensError(
            f"There is no remedy called {min(unknown)!r}. Choose from: {', '.join(Remedy)}, all."
        )
    if asked and not confounds:
        raise VoxlensError("A remedy needs a confound. Name one, such as --confound sex.")
    if Remedy.REMOVE in asked and not can_retrain:
        raise VoxlensError(
            "Removing confounds from the features needs a model to retrain. Evaluate a recipe, "
            "or choose reweight or match."
        )
    possible = [remedy for remedy in Remedy if can_retrain or remedy is not Remedy.REMOVE]
    return [remedy for remedy in possible if asked & {remedy, "all"}]


def try_remedies(
    remedies: Sequence[Remedy],
    scored: ScoredCohort,
    confounds: Sequence[Confound],
    validation: CrossValidation | None,
    rows: Sequence[int],
    seed: int,
    progress: Progress,
) -> Remedies | None:
    """With no `validation` to repeat, the scores stay, and only who counts is changed."""
    if not remedies:
        return None
    figures = _figures(NO_REMEDY, scored, confounds)
    weights = pd.DataFrame({"row": rows, "speaker": scored.speakers})
    tested, in_metrics = scored.tested(), Units.of_recordings(scored).shared_weights()
    for done, remedy in enumerate(remedies):
        progress("Trying the remedies", done, len(remedies))
        balance = partial(_balance, remedy, scored, confounds, seed)
        factors = np.zeros(len(rows))
        factors[tested] = balance(tested, in_metrics[tested])
        if remedy is not Remedy.REMOVE:
            weights[remedy.value] = factors
        after = scored
        try:
            if validation and factors.any():
                adjust = partial(_remove, confounds) if remedy is Remedy.REMOVE else None
                after = replace(validation, balance=balance, adjust=adjust).run()
        except OneClassFoldError:
            factors[:] = 0
        given = 1 if scored.weights is None else scored.weights
        figures += _figures(remedy.value, replace(after, weights=factors * given), confounds)
    table = pd.DataFrame(figures, columns=_COLUMNS)
    return Remedies(table, weights.sort_values("row", ignore_index=True), validation is not None)


def _balance(
    remedy: Remedy,
    scored: ScoredCohort,
    confounds: Sequence[Confound],
    seed: int,
    rows: Mask,
    weights: Floats,
) -> Floats:
    """Factors for these rows' weights, from these rows alone."""
    if remedy is Remedy.REMOVE:
        return np.ones(len(weights))
    classes = label_classes(scored.labels[rows], scored.target)
    own = [confound.take(rows) for confound in confounds]
    if remedy is Remedy.REWEIGHT:
        return reweighting(classes, own, weights)
    return matching(classes, own, scored.speakers[rows], seed).astype(float)


def _remove(
    confounds: Sequence[Confound], training: Examples, testing: Examples, weights: Floats
) -> tuple[Examples, Examples]:
    removal = ConfoundRemoval.fit(confounds, training.pooled, training.recording, weights)

    def cleaned(examples: Examples) -> Examples:
        pooled = examples.pooled
        clean = removal.cleaned(pooled, examples.recording)
        if isinstance(examples.features, Frames):
            return replace(examples, features=examples.features - np.subtract(pooled, clean))
        return replace(examples, features=clean)

    return cleaned(training), cleaned(testing)


def _figures(name: str, scored: ScoredCohort, confounds: Sequence[Confound]) -> list[dict]:
    counted = scored.tested()
    shown = METRICS[scored.target.kind][:2]
    size = {
        "remedy": name,
        "speakers": len(set(scored.speakers[counted])),
        "recordings": counted.sum(),
    }
    if not counted.any():
        note = "Too few cells hold every class, so the classes cannot be balanced."
        return [size | {"metric": metric, "note": note} for metric in shown]
    estimates = pooled_estimates(scored)
    benchmark = _benchmark(scored.take(counted), [c.take(counted) for c in confounds])
    return [
        size | {"metric": metric, **asdict(estimates[metric]), "benchmark": known, "note": ""}
        for metric, known in zip(shown, [benchmark, np.nan], strict=True)
    ]


def _benchmark(scored: ScoredCohort, confounds: Sequence[Confound]) -> float:
    """With no folds: in a balanced cohort a fold's rates mirror the rest's, far below chance."""
    units = Units.of_recordings(scored)
    weights = units.shared_weights()
    cells = cross(confounds, len(weights))
    totals = sum_by(cells, units.outcomes() * weights[:, None])
    rates = divide(totals, sum_by(cells, weights)[:, None])[cells].round(9)
    scores = rates if scored.target.kind is TargetKind.CLASSES else rates[:, 0]
    return measure(replace(units, scores=scores, weights=weights))[
        METRICS[scored.target.kind][0]
    ].value
