from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from benchmarks.verdict_simulation.cohorts import Setting, simulate
from engine.confounds.assess import assess
from engine.confounds.confound import Confound
from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY
from engine.evaluation.target import TargetKind
from tests.confounds.cohorts import category, people

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def deaf_to_the_old():
    random = np.random.default_rng(0)
    band = np.repeat(["young", "middle", "old", None], [200, 200, 200, 6])
    labels = np.arange(606) % 2
    scores = 0.6 * random.random(606) + 0.3 * labels * (band != "old")
    return assess(people(labels, scores), [category("age", band)]), labels, scores


def test_group_figures_equal_scikit_learns(deaf_to_the_old):
    found, labels, scores = deaf_to_the_old
    young = found.groups.query("group == 'young'").set_index("metric")
    labels, scores = labels[:200], scores[:200]
    expected = {
        "auc": metrics.roc_auc_score(labels, scores),
        "sensitivity": metrics.recall_score(labels, scores >= 0.5),
        "specificity": metrics.recall_score(labels, scores >= 0.5, pos_label=0),
        "calibration": scores.mean() - labels.mean(),
    }
    assert young["value"][list(expected)].to_dict() == pytest.approx(expected)
    assert young.loc["auc", ["speakers", "units", "rate"]].tolist() == [200, 200, 0.5]


def test_groups_at_chance_and_small_groups_are_called_out(deaf_to_the_old):
    found = deaf_to_the_old[0]
    assert set(found.groups.query("at_chance")["group"]) == {"old"}
    assert set(found.groups.query("small")["group"]) == {"missing"}
    messages = {finding.kind: finding.message for finding in found.findings}
    assert "age old" in messages["group_at_chance"]
    assert "age missing (6 speakers)" in messages["small_group"]


def test_the_gap_runs_from_the_highest_sizeable_group_to_the_lowest(deaf_to_the_old):
    found = deaf_to_the_old[0]
    gap = found.gaps.set_index("metric").loc["auc"]
    aucs = found.groups.query("metric == 'auc' and not small")["value"]
    assert (gap["lowest"], gap["value"]) == ("old", aucs.max() - aucs.min())
    assert 0 < gap["low"] < gap["value"] < gap["high"]


def test_picking_the_extremes_of_many_equal_groups_seldom_makes_a_gap():
    labels, site = np.arange(720) % 2, category("site", np.arange(720) // 60)
    lows = [
        assess(people(labels, labels + random.normal(size=720)), [site]).gaps["low"][0]
        for random in map(np.random.default_rng, range(10))
    ]
    assert sum(low > 0 for low in lows) <= 2


def test_the_margin_is_the_metric_less_the_benchmark(deaf_to_the_old):
    found = deaf_to_the_old[0]
    margin = found.verdict.margin
    assert margin.value == found.metrics["auc"].value - found.benchmark["c_auc"].value
    assert 0 < margin.low < margin.value < margin.high


def test_training_rows_are_never_scored():
    labels, training = np.arange(60) % 2, np.arange(60) < 20
    cohort = people(labels, np.where(training, np.nan, labels), folds=TRAINING_ONLY * training)
    found = assess(cohort, [category("sex", np.arange(60) // 2 % 2)])
    assert found.metrics["accuracy"].value == 1
    assert list(found.folds["speakers"]) == [40]
    with pytest.raises(VoxlensError, match="no finite score"):
        assess(replace(cohort, folds=cohort.folds * 0), [])


@pytest.mark.parametrize("scores", ["held out", "own"])
@pytest.mark.parametrize("labels", ["by speaker", "within speakers"])
def test_the_order_of_the_rows_changes_nothing(labels, scores):
    random = np.random.default_rng(0)
    simulated = simulate(Setting(40, 3, labels, "room", scores=scores, signal=1), random)
    order = random.permutation(120)
    first = assess(simulated.cohort, simulated.confounds)
    second = assess(simulated.cohort.take(order), [c.take(order) for c in simulated.confounds])
    for field in fields(first):
        ours, theirs = getattr(first, field.name), getattr(second, field.name)
        if isinstance(ours, pd.DataFrame):
            pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
        else:
            assert ours == theirs


@settings(max_examples=120)
@given(
    kind=st.sampled_from(TargetKind),
    count=st.sampled_from([1, 2, 3, 6, 14, 30]),
    clips=st.sampled_from([1, 3]),
    fold_count=st.sampled_from([1, 2, 5, 30]),
    scoring=st.sampled_from(["none", "constant", "perfect", "random"]),
    seed=st.integers(0, 9999),
)
def test_degenerate_cohorts_neither_crash_nor_warn(kind, count, clips, fold_count, scoring, seed):
    random = np.random.default_rng(seed)
    speakers = np.arange(count).repeat(clips)
    rows = len(speakers)

    def draw(values):
        return random.choice(values, rows)[speakers if random.random() < 0.5 else slice(None)]

    labels = draw(np.arange(random.integers(1, 3 if kind is TargetKind.BINARY else 4)))
    perfect = np.eye(3)[labels] if kind is TargetKind.CLASSES else labels
    scores = {"perfect": perfect, "constant": 0 * perfect, "random": random.random(perfect.shape)}
    cohort = people(
        labels,
        scores.get(scoring),
        kind,
        speakers=speakers,
        folds=speakers % fold_count,
        weights=np.r_[1, draw([0, 0.5, 1, 1, 40])[1:]] if seed % 2 else None,
        held_out=seed % 3 == 0,
        refit=(lambda sets: sets[:, ::-1]) if seed % 5 else None,
    )
    ages = [[np.nan], [40], [np.nan, *range(20, 80)]][min(seed % 7, 2)]
    age = Confound.from_numbers("age", draw(ages), [40])
    found = assess(cohort, [age, category("room", draw(["a", "b"]))])
    assert found.verdict.p_value is None or 0 <= found.verdict.p_value <= 1
    if scoring in ("none", "constant"):
        assert found.verdict.outcome == "not_shown"
    for figure in [*found.metrics.values(), *found.benchmark.values()]:
        assert np.isnan(figure.low) or figure.low <= figure.value <= figure.high
