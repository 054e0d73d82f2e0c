"""How often the 95% intervals hold the truth, and how often `confound_shift` cries wolf."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.verdict_simulation.cohorts import Setting, Simulated, signal_for, simulate
from engine.confounds.benchmark import fit_benchmark, with_benchmark_folds
from engine.confounds.cells import cross
from engine.confounds.shift import confound_shift
from engine.confounds.verdict import margin_over
from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import pooled_estimates
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Units

REAL = Setting(signal=signal_for(0.72))
SETTINGS = [
    *(replace(REAL, speakers=speakers) for speakers in (10, 40, 150, 1000)),
    replace(REAL, prevalence=0.1),
    replace(REAL, speakers=40, clips=30),
    replace(REAL, speakers=10, clips=30, labels="within speakers"),
    replace(REAL, clips=30, labels="within speakers"),
    replace(REAL, kind=TargetKind.CLASSES),
    replace(REAL, kind=TargetKind.NUMBER),
    replace(REAL, speakers=40, scores="audited"),
    replace(REAL, scores="audited"),
    Setting(shape="none", scores="audited"),
]
POPULATION_RECORDINGS = 600_000


def coverage(share: float, seed: int) -> pd.DataFrame:
    """A held-out score's truth is its figure in a huge cohort. What is fitted to the cohort
    (cross-validated scores, the benchmark, the margin) aims at its own mean over cohorts.
    """
    rows = []
    for at, setting in enumerate(SETTINGS):
        random = np.random.default_rng([seed, at])
        cohorts = round(share * (2000 if setting.scores == "held out" else 500))
        figures = [_figures(simulate(setting, random)) for _ in range(cohorts)]
        population = {}
        if setting.scores == "held out":
            everybody = replace(setting, speakers=POPULATION_RECORDINGS // setting.clips)
            population = pooled_estimates(simulate(everybody, random).cohort)
        row = {"setting": str(setting), "cohorts": cohorts}
        for name in figures[0]:
            value, low, high = np.array(
                [(each[name].value, each[name].low, each[name].high) for each in figures]
            ).T
            truth = population[name].value if name in population else np.nanmean(value)
            given = np.isfinite(low)
            row[name] = np.mean((low[given] <= truth) & (truth <= high[given]))
        rows.append(row)
    return pd.DataFrame(rows)


def shift_alarms(share: float, seed: int) -> pd.DataFrame:
    """Cohorts in six cells whose labels are drawn blindly, or matched within each cell."""
    rows = []
    for speakers, matched in product((20, 40, 150, 1000), (False, True)):
        random = np.random.default_rng([seed, speakers])
        outcomes = []
        for _ in range(round(200 * share)):
            simulated = simulate(Setting(speakers, shape="none"), random)
            cohort, cells = simulated.cohort, cross(simulated.confounds, speakers)
            if matched:
                cohort = replace(cohort, labels=np.argsort(np.argsort(cells)) % 2.0)
            recordings = with_benchmark_folds(Units.of_recordings(cohort), seed=0)
            benchmark = fit_benchmark(recordings, cells)
            said = [found.message for found in confound_shift(benchmark, recordings, cells, 0)]
            blamed = any("Check how" in message for message in said)
            outcomes.append((benchmark.mean("auc").value < 0.5, bool(said), blamed))
        rows.append((speakers, matched, len(outcomes), *np.mean(outcomes, axis=0)))
    columns = ["speakers", "matched", "cohorts", "below 0.5", "reported", "split blamed"]
    return pd.DataFrame(rows, columns=columns)


def _figures(simulated: Simulated) -> dict[str, Estimate]:
    cohort = simulated.cohort
    recordings = with_benchmark_folds(Units.of_recordings(cohort), seed=0)
    benchmark = fit_benchmark(recordings, cross(simulated.confounds, len(cohort.labels)))
    return {
        **pooled_estimates(cohort),
        "benchmark": benchmark.estimate(benchmark.metrics[0]),
        "margin": margin_over(benchmark, recordings.pooled(), cohort.held_out),
    }
