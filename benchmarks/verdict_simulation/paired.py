"""How often the paired intervals of a comparison hold the truth, and a best is wrongly crowned."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.verdict_simulation.cohorts import Setting, simulate_rivals
from benchmarks.verdict_simulation.coverage import REAL
from engine.evaluation.paired import Rivals
from engine.evaluation.target import TargetKind

RIVALS = 5
WITHIN = replace(REAL, speakers=10, clips=30, labels="within speakers")
SETTINGS: list[tuple[Setting, str]] = [
    *((replace(REAL, speakers=count), name) for count in (20, 150) for name in ("auc", "uar")),
    (replace(REAL, prevalence=0.1), "auc"),
    (WITHIN, "auc"),
    (replace(WITHIN, speakers=4), "auc"),
    (replace(WITHIN, kind=TargetKind.CLASSES), "uar"),
    (replace(REAL, speakers=40, kind=TargetKind.NUMBER), "rmse"),
    (replace(REAL, speakers=40, scores="audited"), "auc"),
    (replace(WITHIN, scores="audited"), "auc"),
]


def paired_coverage(share: float, seed: int) -> pd.DataFrame:
    """Five methods are equally good, and a sixth hears no signal. The truth for its difference
    is the mean over cohorts.
    """
    rows = []
    for at, (setting, metric) in enumerate(SETTINGS):
        random = np.random.default_rng([seed, at])
        cohorts = round(share * (1000 if setting.scores == "held out" else 200))
        crowned, gaps = [], []
        for _ in range(cohorts):
            scored = simulate_rivals(setting, [*[setting.signal] * RIVALS, 0], random)
            everyone = Rivals.of(scored, metric)
            equals = replace(everyone, figures=everyone.figures[:RIVALS])
            behind = [equals.from_best(one) for one in equals.order[1:]]
            crowned.append(any(gap.low > 0 or gap.high < 0 for gap in behind))
            gaps.append([[*vars(everyone.difference(0, other)).values()] for other in (1, RIVALS)])
        value, low, high = np.array(gaps).T
        truth = np.array([[0], [np.nanmean(value[1])]])
        held = ((low <= truth) & (truth <= high)).sum(axis=1) / np.isfinite(low).sum(axis=1)
        rows.append((str(setting), metric, cohorts, *held, np.isnan(low).mean(), np.mean(crowned)))
    columns = ["setting", "metric", "cohorts", "equal", "unequal", "absent", "false win"]
    return pd.DataFrame(rows, columns=columns)
