"""The controls that follow an evaluation: what they add to its verdict, findings and results."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.audio.traits import Traits
from engine.classifiers.examples import Examples
from engine.confounds.assessment import Assessment
from engine.confounds.benchmark import with_benchmark_folds
from engine.confounds.confound import Confound
from engine.confounds.controls import wording
from engine.confounds.controls.outcome import Controls
from engine.confounds.controls.predictability import predictability_table
from engine.confounds.controls.room import RoomCheck, check_room, noise_floor_table
from engine.confounds.verdict import reach_verdict
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.units import Units, renumber
from engine.evaluation.vectors import weighted_sums
from engine.workflows.evaluating.leaks import Leaks
from engine.workflows.listening.heard_cohort import HeardCohort


def room_of(heard: HeardCohort, scored: ScoredCohort, seed: int) -> RoomCheck:
    """The same for every recipe on these rows and folds."""
    # The benchmark's folds are the model's, except that `loso` becomes five grouped ones.
    folds = with_benchmark_folds(Units.of_recordings(scored), seed).folds
    return check_room(replace(scored, folds=folds, scores=None, refit=None), _traits(heard), seed)


def run_controls(
    heard: HeardCohort,
    leaks: Leaks,
    room: RoomCheck,
    examples: Examples,
    scored: ScoredCohort,
    confounds: Sequence[Confound],
    assessment: Assessment,
    seed: int,
) -> tuple[Controls, Assessment]:
    """Of the assessment, only the verdict and the findings change."""
    traits = _traits(heard)
    # With no confounds nothing is shown, and a fault must not turn that into a pass.
    adjustment = room.confound if confounds else None
    verdict = assessment.verdict
    if adjustment:
        verdict = reach_verdict(scored, [*confounds, adjustment], verdict.margin, seed)
    embeddings = weighted_sums(examples.recording, examples.share, examples.pooled)
    controls = Controls(
        predictability=predictability_table(scored, room.scored, embeddings, confounds),
        room_p_value=room.p_value,
        room_adjusted=adjustment is not None,
        noise_floors=noise_floor_table(scored, traits),
        copies=_copy_table(heard, leaks),
        same_voices=leaks.same_voices,
        method=wording.method(traits, adjusted=adjustment is not None),
    )
    common = [wording.COMMON_VOICE] * leaks.common_voice
    findings = (*common, *wording.findings(controls, room), *assessment.findings)
    return controls, replace(assessment, verdict=verdict, findings=findings)


def _traits(heard: HeardCohort) -> list[Traits]:
    return [each for row in heard.cohort.kept if (each := heard.analyses[row].traits)]


def _copy_table(heard: HeardCohort, leaks: Leaks) -> pd.DataFrame:
    cohort, originals = heard.cohort, leaks.originals
    rows = np.flatnonzero(np.bincount(originals)[originals] > 1)
    rows = rows[np.argsort(originals[rows], kind="stable")]
    table = cohort.table.take(rows)
    return pd.DataFrame(
        {
            "set": renumber(originals[rows]) + 1,
            "row": table.rows,
            "file": table.texts(cohort.columns.file),
            "speaker": cohort.speakers[rows],
            "label": np.where(cohort.is_baseline[rows], "", table.texts(cohort.target.name)),
            "left_out": cohort.reasons[rows] != "",
        }
    )
