"""Small cohorts for the tests of the statistics."""

import numpy as np

from engine.confounds.confound import Confound
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind

TARGETS = {
    TargetKind.BINARY: Target("depression", TargetKind.BINARY, ("no", "yes")),
    TargetKind.CLASSES: Target("severity", TargetKind.CLASSES, ("mild", "moderate", "severe")),
    TargetKind.NUMBER: Target("phq", TargetKind.NUMBER),
}


def people(labels, scores=None, kind=TargetKind.BINARY, *, speakers=None, folds=0, **fields):
    """A row a person unless speakers are given, and held out unless said otherwise."""
    speakers = np.arange(len(labels)) if speakers is None else speakers
    return ScoredCohort(
        TARGETS[kind],
        np.asarray(speakers).astype(str),
        np.asarray(labels, dtype=float),
        np.broadcast_to(folds, len(labels)).astype(np.int64),
        None if scores is None else np.asarray(scores, dtype=float),
        **{"held_out": True, **fields},
    )


def category(name, values):
    return Confound.from_categories(name, [None if v is None else str(v) for v in values])
