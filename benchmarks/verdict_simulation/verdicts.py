"""How often the verdict passes, beside the paper's rule that the AUC should exceed the c-AUC."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.verdict_simulation.cohorts import Setting, Simulated, signal_for, simulate
from engine.confounds.benchmark import fit_benchmark, with_benchmark_folds
from engine.confounds.cells import cross
from engine.confounds.independence import conditional_independence
from engine.evaluation.auc import auc
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Units

WITHIN = "within speakers"
SMOOTH = ("linear", "curved", "interacting")
STEPS = ("step", "step_in_one_sex", "two_steps")
GIVEN = [
    Setting(10),
    Setting(20),
    *(Setting(speakers, shape=shape) for speakers, shape in product((40, 150), SMOOTH)),
    Setting(1000, shape="interacting"),
    Setting(40, 30, shape="curved"),
    *(Setting(speakers, 30, WITHIN) for speakers in (10, 150)),
    Setting(8, 2, WITHIN),
    Setting(40, 2, WITHIN, prevalence=0.1),
    Setting(40, shape="interacting", prevalence=0.1),
    Setting(shape="curved", prevalence=0.1),
    Setting(shape="interacting", noise=0),
    *(Setting(shape=shape) for shape in STEPS),
    *(Setting(shape=shape, prevalence=0.1, noise=0) for shape in STEPS[:2]),
    *(Setting(speakers, shape="step", prevalence=0.1, noise=0.1) for speakers in (40, 150)),
    Setting(40, shape="two_steps", noise=0.5),
    Setting(shape="skewed", noise=0.25),
    Setting(40, shape="two_numbers", noise=0),
    Setting(shape="two_numbers", noise=0.25),
    Setting(40, 30, shape="room"),
    *(Setting(speakers, 30, WITHIN, "room") for speakers in (10, 40)),
    Setting(age="20% missing"),
    Setting(shape="curved", kind=TargetKind.CLASSES),
    Setting(shape="curved", kind=TargetKind.NUMBER),
]
OWN = Setting(scores="own")
CROSS_VALIDATED = [
    replace(OWN, speakers=40, shape="curved"),
    replace(OWN, shape="interacting"),
    replace(OWN, speakers=1000),
    replace(OWN, prevalence=0.1),
    replace(OWN, shape="step", prevalence=0.1, noise=0.1),
    replace(OWN, speakers=40, features=768),
    replace(OWN, speakers=40, clips=30),
    replace(OWN, speakers=10, clips=30, labels=WITHIN, shape="room"),
    replace(OWN, speakers=20, folds="loso"),
    replace(OWN, kind=TargetKind.NUMBER),
    Setting(scores="audited"),
    Setting(40, scores="audited", kind=TargetKind.CLASSES),
]
REAL = Setting(signal=signal_for(0.72))
# A head must learn the effect from the cohort, so the voice carries more of it than the score
# ends up with. These signals bring the scores' AUC within groups, which is printed, near 0.72.
EFFECTS = [
    REAL,
    replace(REAL, shape="interacting"),
    replace(REAL, prevalence=0.1),
    replace(REAL, speakers=8, clips=30, labels=WITHIN),
    replace(OWN, signal=1.27),
    replace(OWN, signal=1.5, prevalence=0.1),
    Setting(scores="audited", signal=1.27),
]
BANDS = [Setting(speakers, age="in bands") for speakers in (40, 150, 1000)]
PAPER_RULE_COHORTS = 200
"""The paper's rule is wrong so often that fewer cohorts show it."""


def pass_rates(settings: list[Setting], share: float, seed: int) -> pd.DataFrame:
    rows = []
    for setting in settings:
        random = np.random.default_rng([seed, *str(setting).encode()])
        cohorts = round(share * (2000 if setting.scores == "held out" else 500))
        ours, papers, effects = [], [], []
        for at in range(cohorts):
            simulated = simulate(setting, random)
            test = conditional_independence(simulated.cohort, simulated.confounds, seed=at)
            ours.append(test.dependent)
            if at < PAPER_RULE_COHORTS and setting.kind is TargetKind.BINARY:
                papers.append(beats_benchmark(simulated))
            if setting.signal:
                effects.append(_auc_among_peers(simulated))
        row = {"setting": str(setting), "cohorts": cohorts, "Voxlens": np.mean(ours)}
        row |= {"AUC above c-AUC": np.mean(papers)} if papers else {}
        row |= {"AUC within groups": np.nanmean(effects)} if effects else {}
        rows.append(row)
    return pd.DataFrame(rows)


def beats_benchmark(simulated: Simulated) -> bool:
    recordings = with_benchmark_folds(Units.of_recordings(simulated.cohort), seed=0)
    benchmark = fit_benchmark(recordings, cross(simulated.confounds, len(recordings.labels)))
    model = recordings.pooled()
    return auc(model.labels, model.scores) > benchmark.mean("auc").value


def _auc_among_peers(simulated: Simulated) -> float:
    """Over pairs of a case and a control of the same sex, within about two years of age."""
    case, scores, traits = simulated.cohort.labels == 1, simulated.cohort.scores, simulated.traits
    peers = traits.sex[case, None] == traits.sex[~case]
    peers &= np.abs(traits.age[case, None] - traits.age[~case]) < 0.1
    return (scores[case, None] > scores[~case])[peers].mean() if peers.any() else np.nan
