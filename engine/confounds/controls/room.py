"""Whether the room and the equipment alone predict the label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.audio.room import BAND_EDGES_HZ
from engine.audio.traits import Traits
from engine.confounds.confound import Confound
from engine.confounds.controls.probe import Probe, unitless_figure
from engine.confounds.controls.room_features import DECIBELS_A_UNIT, room_features
from engine.confounds.independence import conditional_independence
from engine.evaluation.estimate import Estimate
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.units import Floats, Indices, mean_by, renumber

ROOM = "the room"
_PENALTY = 0.02
_FINDING_P = 0.01
_LEAST_FIGURE = {"auc": 0.6, "ccc": 0.1}
_LEAST_DIFFERENCE = 1.5 / DECIBELS_A_UNIT


@dataclass(frozen=True)
class RoomCheck:
    scored: ScoredCohort
    """With the room's out-of-fold predictions as scores."""
    figure: Estimate
    p_value: float | None
    differences: list[str]
    """What differs between the classes by enough to matter, most first."""
    predicts_target: bool
    confound: Confound | None
    """For the verdict to adjust for, where the room may matter."""


def check_room(cohort: ScoredCohort, traits: Sequence[Traits], seed: int) -> RoomCheck:
    blocks = room_features(traits)
    probe = Probe(cohort, np.hstack(list(blocks.values())), _PENALTY, standardise=False)
    scored = probe.scored()
    p_value = conditional_independence(_as_calls(scored), seed=seed).p_value
    metric, figure = unitless_figure(scored)
    tested = cohort.tested()
    _, groups = _label_groups(cohort.take(tested))
    sizes = {name: _largest_difference(block[tested], groups) for name, block in blocks.items()}
    differences = [name for name in sizes if sizes[name] >= _LEAST_DIFFERENCE]
    differences.sort(key=lambda name: -sizes[name])
    evident = p_value is not None and p_value <= _FINDING_P
    return RoomCheck(
        scored,
        figure,
        p_value,
        differences,
        predicts_target=bool(differences) and evident and figure.value >= _LEAST_FIGURE[metric],
        # Whatever the test says: a model can use a difference that is too rare for a finding.
        confound=_as_confound(probe) if differences else None,
    )


def noise_floor_table(cohort: ScoredCohort, traits: Sequence[Traits]) -> pd.DataFrame:
    names, groups = _label_groups(cohort)
    floors = np.array([each.floor_db for each in traits], dtype=float)
    centres = np.sqrt(BAND_EDGES_HZ[:-1] * BAND_EDGES_HZ[1:]).round()
    table = [
        (name, hz, level)
        for group, name in enumerate(names)
        for hz, level in zip(centres, np.median(floors[groups == group], axis=0), strict=True)
    ]
    return pd.DataFrame(table, columns=["group", "hz", "level_db"])


def _as_calls(scored: ScoredCohort) -> ScoredCohort:
    """Only the side that each prediction falls on: ranks within one room are noise to the test."""
    refit = scored.refit
    if not scored.target.classes or scored.scores is None:
        return scored
    return replace(
        scored,
        scores=np.sign(scored.scores),
        refit=None if refit is None else lambda label_sets: np.sign(refit(label_sets)),
    )


def _label_groups(cohort: ScoredCohort) -> tuple[list[str], Indices]:
    """The classes that occur, or the two halves of a numeric target."""
    names, labels = cohort.target.classes, cohort.labels
    if not names:
        names, labels = ("below the mean", "above the mean"), labels > labels.mean()
    return [names[int(label)] for label in np.unique(labels)], renumber(labels)


def _largest_difference(features: Floats, groups: Indices) -> float:
    means = mean_by(groups, features)
    return float(np.linalg.norm(means[:, None] - means, axis=2).max())


def _as_confound(probe: Probe) -> Confound:
    """The same prediction from one fit to all the tested rows, as any confound is adjusted for.

    Out-of-fold predictions put one room at another value in each fold. That noise would leave
    part of the room in both the label and the score, and the test would take it for evidence.
    """
    tested = probe.cohort.tested()
    predicted = probe.fitted(probe.outcomes, tested, np.ones_like(tested))
    # Beyond two classes there is a column for each, and their main axis stands for them.
    axis = np.linalg.eigh(np.atleast_2d(np.cov(predicted[tested].T)))[1][:, -1]
    return Confound.from_numbers(ROOM, (predicted @ axis).round(9))
