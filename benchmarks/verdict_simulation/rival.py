"""mlconfound's full confounder test on the same cohorts as ours."""

import warnings

import numpy as np
import pandas as pd
from scipy.special import logit

from benchmarks.verdict_simulation.cohorts import Setting, Simulated, simulate
from benchmarks.verdict_simulation.verdicts import REAL, beats_benchmark
from engine.confounds.independence import SIGNIFICANCE, conditional_independence

SETTINGS = [Setting(), Setting(shape="interacting"), REAL]
PERMUTATIONS = 100


def beside_mlconfound(share: float, seed: int) -> pd.DataFrame:
    """mlconfound takes one confound: it gets age as a number, then sex by age band as cells."""
    rows = []
    for at, setting in enumerate(SETTINGS):
        random = np.random.default_rng([seed, at])
        passes = []
        for cohort in range(round(60 * share)):
            simulated = simulate(setting, random)
            sex, age = simulated.confounds
            passes.append(
                (
                    conditional_independence(simulated.cohort, simulated.confounds).dependent,
                    beats_benchmark(simulated),
                    _passes(simulated, age.numbers, cohort, categorical=False),
                    _passes(simulated, 2 * age.codes + sex.codes, cohort, categorical=True),
                )
            )
        rows.append((str(setting), len(passes), *np.mean(passes, axis=0)))
    tests = ["Voxlens", "AUC above c-AUC", "mlconfound, age", "mlconfound, cells"]
    return pd.DataFrame(rows, columns=["setting", "cohorts", *tests])


def _passes(simulated: Simulated, confound: np.ndarray, seed: int, *, categorical: bool) -> bool:
    from mlconfound.stats import full_confound_test

    with warnings.catch_warnings(action="ignore"):
        # For two classes, its R² for a categorical target equals the far quicker numeric one.
        result = full_confound_test(
            simulated.cohort.labels,
            logit(simulated.cohort.scores),
            confound,
            cat_c=categorical,
            cond_dist_method="linear" if categorical else "gam",
            num_perms=PERMUTATIONS,
            random_state=seed,
            progress=False,
            n_jobs=1,
        )
    return bool(result.p < SIGNIFICANCE)
