import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.tree import DecisionTreeRegressor

from engine.confounds.assess import assess
from engine.evaluation.scored import TRAINING_ONLY
from engine.evaluation.target import TargetKind
from tests.confounds.cohorts import category, people

pytestmark = pytest.mark.filterwarnings("error")


def test_a_split_checked_by_hand():
    # Training gives a 3/4 and b 1/4, and the unseen c gets 1/2. Of the nine pairs of a tested
    # case (a, a, c) and control (a, b, b), the case wins six and ties two.
    site = category("site", "aaaabbbb" + "aac" + "abb")
    labels = [1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0, 0, 0]
    found = assess(people(labels, folds=[TRAINING_ONLY] * 8 + [0] * 6), [site])
    values = {name: figure.value for name, figure in found.benchmark.items()}
    expected = {"c_auc": 7 / 9, "c_uar": 2 / 3, "c_accuracy": 4 / 6, "c_f1": 4 / 6}
    assert values == pytest.approx(expected)
    assert found.combinations.loc[0, ["cells", "unseen"]].tolist() == [3, 1]
    f1 = found.thresholds.query("metric == 'f1'").set_index(["curve", "threshold"])["value"]
    assert f1["confounds", 0.3] == pytest.approx(6 / 7)
    assert f1["chance", 0.5] == pytest.approx(0.5)


@pytest.mark.parametrize("kind", TargetKind)
@settings(max_examples=5)
@given(seed=st.integers(0, 999))
def test_the_benchmark_equals_a_full_tree_on_the_confounds(kind, seed):
    random = np.random.default_rng(seed)
    codes, folds = random.integers(2, size=(300, 3)), np.arange(300) % 5
    labels = random.binomial(1 if kind is TargetKind.BINARY else 2, 0.3 + 0.1 * codes.sum(axis=1))
    weights = random.uniform(0.5, 2, 300)
    confounds = [category(name, column) for name, column in zip("abc", codes.T, strict=True)]
    found = assess(people(labels, None, kind, folds=folds, weights=weights), confounds)

    outcomes = np.eye(3)[labels] if kind is TargetKind.CLASSES else labels
    numeric = kind is TargetKind.NUMBER
    name = "c_rmse" if numeric else "c_auc"
    score = metrics.root_mean_squared_error if numeric else metrics.roc_auc_score
    table = found.combinations.set_index("confounds")
    assert list(table.index) == ["a", "b", "c", "a × b", "a × c", "b × c", "a × b × c"]
    for crossed, columns in [("a × c", [0, 2]), ("a × b × c", [0, 1, 2])]:
        expected = []
        for test in (folds == fold for fold in range(5)):
            tree = DecisionTreeRegressor()
            tree.fit(codes[~test][:, columns], outcomes[~test], weights[~test])
            rates = tree.predict(codes[test][:, columns])
            expected.append(score(outcomes[test], rates, sample_weight=weights[test]))
        assert table.loc[crossed, name] == pytest.approx(np.mean(expected))
        assert table.loc[crossed, f"{name}_sd"] == pytest.approx(np.std(expected, ddof=1))
    assert found.benchmark[name].value == pytest.approx(np.mean(expected))
    assert list(found.folds[name]) == pytest.approx(expected)
    if kind is TargetKind.BINARY:
        assert np.trapezoid(found.roc["tpr"], found.roc["fpr"]) == pytest.approx(np.mean(expected))


def test_people_count_once_however_many_recordings_they_have():
    random = np.random.default_rng(0)
    sex = random.integers(2, size=60)
    cohort, confound = people(random.random(60) < 0.3 + 0.4 * sex), category("sex", sex)
    rows = np.arange(60).repeat(random.integers(1, 9, 60))
    once, often = assess(cohort, [confound]), assess(cohort.take(rows), [confound.take(rows)])
    pd.testing.assert_frame_equal(once.combinations, often.combinations)


@pytest.mark.parametrize("folds", [np.arange(40), 0], ids=["one speaker out", "finished model"])
def test_five_grouped_folds_stand_in_where_the_cohorts_own_cannot_serve(folds):
    labels = np.arange(40) % 2
    found = assess(people(labels, folds=folds), [category("sex", labels)])
    assert list(found.folds["speakers"]) == [8] * 5
    assert found.benchmark["c_auc"].value == 1


def test_no_confounds_give_a_benchmark_of_chance():
    found = assess(people(np.arange(40) % 2, np.arange(40) % 2), [])
    assert found.benchmark["c_auc"].value == 0.5
    assert found.verdict.outcome == "not_shown"
    assert "No confounds were given" in found.verdict.sentence


def shifts(cohort, confound):
    return [f.message for f in assess(cohort, [confound]).findings if f.kind == "confound_shift"]


@pytest.mark.parametrize("kind", [TargetKind.BINARY, TargetKind.NUMBER])
@pytest.mark.parametrize("first_fold", [TRAINING_ONLY, 1])
def test_rates_that_reverse_between_folds_are_a_shift(kind, first_fold):
    rows = np.arange(400)
    sex, later = rows % 2, rows >= 200
    labels = (sex == later) ^ (rows % 10 < 3)
    cohort = people(labels, None, kind, folds=np.where(later, 0, first_fold))
    (message,) = shifts(cohort, category("sex", sex))
    assert "Check how the speakers were split" in message


def test_a_matched_cohort_is_no_shift():
    rows = np.arange(200)
    assert not shifts(people(rows % 2), category("sex", rows // 2 % 2))


def test_matched_pairs_far_below_chance_are_explained_without_blaming_the_split():
    rows = np.arange(80)
    (message,) = shifts(people(rows % 2), category("pair", rows // 2))
    assert "not at fault" in message
