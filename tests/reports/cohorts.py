"""Simulated cohorts, put through the real statistics."""

from functools import cache

import numpy as np
import pandas as pd

from engine.confounds.assess import assess
from engine.confounds.confound import Confound
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind
from engine.reports.results import Counts, Provenance, Results

BINARY = Target("diagnosis", TargetKind.BINARY, ("control", "case"))
CLASSES = Target("emotion", TargetKind.CLASSES, ("calm", "angry", "sad"))
NUMBER = Target("PHQ-9", TargetKind.NUMBER)
SEX_AND_AGE = (("sex", ("female", "male")), ("age", ("under 40", "40 to 55", "55 and over")))
AWKWARD = ("<script>alert(1)</script>", r"$\frac{$ & <b>", "Łódź Αθήνα Київ", "=1+1", "long " * 60)


def sites(count):
    return ("site", tuple(f"clinic {number}" for number in range(count)))


@cache
def simulated(target=BINARY, confounds=SEX_AND_AGE, *, speakers=150, scored=True):
    random = np.random.default_rng(0)
    columns = [
        Confound(name, groups, random.permutation(speakers) % len(groups))
        for name, groups in confounds
    ]
    trait = random.normal(size=speakers) + (columns[0].codes % 2 - 0.5 if columns else 0)
    heard = trait + random.normal(size=speakers)
    if target.kind is TargetKind.BINARY:
        labels, scores = trait > 0, 1 / (1 + np.exp(-heard))
    elif target.kind is TargetKind.CLASSES:
        labels, odds = np.digitize(trait, (-0.5, 0.5)), np.exp(np.outer(heard, (-1, 0, 1)))
        scores = odds * (1, 2, 1) / (odds @ (1, 2, 1))[:, None]
    else:
        labels, scores = 12 + 4 * trait, 12 + 2 * heard
    cohort = ScoredCohort(
        target,
        speakers=np.array([f"s{number}" for number in range(speakers)]),
        labels=labels.astype(float),
        folds=np.arange(speakers) % 5,
        scores=scores if scored else None,
        held_out=True,
    )
    assessment = assess(cohort, columns)
    return Results(
        cohort="cohort.csv",
        target=target,
        assessment=assessment,
        findings=assessment.findings,
        counts=Counts(speakers, speakers, 0),
        exclusions=pd.DataFrame(columns=["row", "file", "speaker", "reason"]),
        scoring="Scores came from a simulation." if scored else "",
        provenance=Provenance({"voxlens": "0.1.0"}, 7, "c0ffee42" * 8, {"target": target.name}),
    )


SHAPES = {
    "binary": simulated,
    "classes": lambda: simulated(CLASSES),
    "number": lambda: simulated(NUMBER),
    "no scores": lambda: simulated(scored=False),
    "no scores, classes": lambda: simulated(CLASSES, scored=False),
    "no confounds": lambda: simulated(confounds=()),
    "six speakers": lambda: simulated(speakers=6),
    "200 groups": lambda: simulated(confounds=(sites(200), SEX_AND_AGE[0]), speakers=1200),
    "awkward labels": lambda: simulated(
        Target(AWKWARD[1], TargetKind.BINARY, AWKWARD[:2]), ((AWKWARD[0], AWKWARD),)
    ),
}
