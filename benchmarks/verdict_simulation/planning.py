"""Whether the number of people that the planner asks for gives the power that it promises."""

import numpy as np
import pandas as pd

from benchmarks.verdict_simulation.cohorts import CLASSES, signal_for
from engine.confounds.confound import Confound
from engine.confounds.independence import conditional_independence
from engine.confounds.planner import Plan, plan_cohort
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind
from resources import RESOURCES


def planned_power(share: float, seed: int) -> pd.DataFrame:
    tables = {
        "illustrative": pd.read_csv(RESOURCES / "planner" / "illustrative_groups.csv"),
        "two sites": pd.DataFrame({"site": ["a", "b"], "size": 50, "prevalence": [0.3, 0.6]}),
    }
    random, cohorts = np.random.default_rng(seed), round(1000 * share)
    rows = []
    for name, groups in tables.items():
        for effect in (0.62, 0.72, 0.85):
            plan = plan_cohort(groups, effect=effect)
            row = {"plan": name, "effect": effect, "cohorts": cohorts}
            for reading, held_out in (("held out", True), ("cautious", False)):
                people = plan.people_needed if held_out else plan.people_needed_cross_validated
                passes = [recruit_and_test(plan, people, held_out, random) for _ in range(cohorts)]
                row |= {f"people, {reading}": people, f"power, {reading}": np.mean(passes)}
            rows.append(row)
    return pd.DataFrame(rows)


def recruit_and_test(plan: Plan, people: int, held_out: bool, random: np.random.Generator) -> bool:
    """The score is normal within groups, and knows each group's rate too."""
    cells = random.choice(len(plan.cells), people, p=plan.cells["size"] / plan.people)
    rates = plan.cells["prevalence"].to_numpy()[cells]
    labels = (random.random(people) < rates).astype(float)
    cohort = ScoredCohort(
        Target("condition", TargetKind.BINARY, CLASSES[TargetKind.BINARY]),
        np.arange(people).astype("U7"),
        labels,
        folds=np.zeros(people, dtype=np.int64),
        scores=4 * rates + signal_for(plan.effect) * labels + random.normal(size=people),
        held_out=held_out,
    )
    groups = Confound("group", tuple(plan.cells["group"]), cells)
    return conditional_independence(cohort, [groups]).dependent
