import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.verdict_simulation.planning import recruit_and_test
from engine.confounds.planner import plan_cohort
from engine.errors import VoxlensError
from resources import RESOURCES

pytestmark = pytest.mark.filterwarnings("error")
TWO_SITES = pd.DataFrame({"site": ["a", "b"], "size": [100, 100], "prevalence": [0.2, 0.8]})


def c_auc_by_scikit_learn(groups):
    cases = groups["size"] * groups["prevalence"]
    return roc_auc_score(
        np.repeat([1, 0], len(groups)),
        np.tile(groups["prevalence"], 2),
        sample_weight=np.r_[cases, groups["size"] - cases],
    )


def test_two_sites_by_hand():
    plan = plan_cohort(TWO_SITES)
    # 80 × 80 pairs are won, and 2 × 80 × 20 are tied, of 100 × 100.
    assert (plan.c_auc, plan.prevalence, plan.people) == pytest.approx((0.8, 0.5, 200))
    steps = plan.recruitment.sort_values("group")[["group", "recruit", "people"]]
    assert steps.to_numpy().tolist() == [["site a", "cases", 60], ["site b", "controls", 60]]
    assert plan.recruitment["c_auc"].iloc[-1] == pytest.approx(0.5)
    accuracy = plan.thresholds.query("metric == 'accuracy' and curve == 'confounds'")
    assert list(accuracy["value"].iloc[[10, 50, 90]]) == pytest.approx([0.5, 0.8, 0.5])


def test_the_illustrative_plan_and_each_step_of_its_advice():
    plan = plan_cohort(pd.read_csv(RESOURCES / "planner" / "illustrative_groups.csv"))
    assert plan.c_auc == pytest.approx(0.67, abs=0.005)
    assert list(plan.combinations["cells"]) == [12, 2, 24]
    groups = plan.cells.set_index("group")
    assert plan.c_auc == pytest.approx(c_auc_by_scikit_learn(groups))
    for step in plan.recruitment.itertuples():
        size, prevalence = groups.loc[step.group]
        cases = size * prevalence + step.people * (step.recruit == "cases")
        groups.loc[step.group] = size + step.people, cases / (size + step.people)
        assert step.c_auc == pytest.approx(c_auc_by_scikit_learn(groups))
    assert plan.recruitment["c_auc"].is_monotonic_decreasing
    assert plan.recruitment["c_auc"].iloc[-1] < 0.51


def test_the_people_needed_give_about_the_power_promised():
    plan, random = plan_cohort(TWO_SITES, effect=0.66), np.random.default_rng(0)
    passes = [recruit_and_test(plan, plan.people_needed, True, random) for _ in range(300)]
    assert np.mean(passes) == pytest.approx(plan.power, abs=0.06)
    assert plan.people_needed_cross_validated > plan.people_needed


def test_no_number_will_do_where_the_group_gives_the_label():
    plan = plan_cohort(TWO_SITES.assign(prevalence=[0, 1]))
    assert (plan.c_auc, plan.people_needed) == (1, None)


def test_a_balanced_plan_needs_no_advice():
    plan = plan_cohort(TWO_SITES.assign(prevalence=0.3).drop(columns="site"))
    assert plan.c_auc == 0.5
    assert plan.recruitment.empty


def test_groups_described_alike_are_merged_and_empty_ones_ignored():
    groups = {"site": ["a", "a", "b", None, "c"], "size": [10, 30, 5, 5, 0]}
    plan = plan_cohort(pd.DataFrame({**groups, "prevalence": [1, 0, 0.2, 0.4, 0.5]}))
    assert plan.cells.to_numpy().tolist() == [
        ["site a", 40, 0.25],
        ["site b", 5, 0.2],
        ["site missing", 5, 0.4],
    ]


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        (TWO_SITES.drop(columns="size"), {}, "one column named 'size'"),
        (TWO_SITES.assign(size=["100", "many"]), {}, "size of group 2 is 'many'"),
        (TWO_SITES.assign(size=[-1, 5]), {}, "size of group 1"),
        (TWO_SITES.assign(prevalence=[20, 80]), {}, "0.12 for 12%"),
        (TWO_SITES.assign(prevalence=0), {}, "both cases and controls"),
        (TWO_SITES.iloc[:0], {}, "both cases and controls"),
        (TWO_SITES, {"effect": 0.5}, "AUC above 0.5"),
        (TWO_SITES, {"power": 85}, "power must be"),
    ],
)
def test_a_bad_plan_says_what_to_change(groups, options, message):
    with pytest.raises(VoxlensError, match=message):
        plan_cohort(groups, **options)
