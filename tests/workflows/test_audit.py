import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import voxlens


@pytest.fixture
def people():
    random = np.random.default_rng(0)
    female, age = random.random(400) < 0.5, random.integers(20, 80, 400)
    risk = 1.2 * female + (age - 60) / 20
    ill = random.random(400) < 1 / (1 + np.exp(-risk))
    return pd.DataFrame(
        {
            "sex": np.where(female, "female", "male"),
            "age": age,
            "ill": ill.astype(int),
            "demographic": (risk + random.normal(0, 0.3, 400)).round(4),
            "real": (1 / (1 + np.exp(0.5 - ill - random.normal(size=400)))).round(4),
            "fold": np.arange(400) % 4,
            "weight": random.integers(1, 5, 400),
        }
    )


@pytest.fixture
def audit(tmp_path):
    def run(frame, **options):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return voxlens.audit(
            tmp_path / "t.csv", target="ill", confounds=["sex", "age=50"], **options
        )

    return run


def test_demographics_alone_give_the_benchmark(people, audit):
    results = audit(people, folds="fold")
    cell = people["sex"] + (people["age"] >= 50).astype(str)
    expected = [
        roc_auc_score(
            people["ill"][tested], cell[tested].map(people["ill"][~tested].groupby(cell).mean())
        )
        for tested in (people["fold"] == fold for fold in range(4))
    ]
    assert results.assessment.benchmark["c_auc"].value == pytest.approx(np.mean(expected))
    assert (results.assessment.metrics, results.counts.speakers) == ({}, 400)


def test_a_score_that_beats_the_benchmark_on_age_alone_is_not_passed(people, audit):
    demographic = audit(people, score="demographic", held_out=True).assessment
    assert demographic.metrics["auc"].value > demographic.benchmark["c_auc"].value
    assert demographic.verdict.outcome == "not_shown"
    assert audit(people, score="real").assessment.verdict.outcome == "beyond_confounds"


def test_each_group_has_a_mean_and_deviation_over_folds(people, audit):
    groups = audit(people, score="real", folds="fold").assessment.groups
    row = groups.query("group == 'female' and metric == 'auc'").iloc[0]
    women = people[people["sex"] == "female"]
    aucs = [roc_auc_score(fold["ill"], fold["real"]) for _, fold in women.groupby("fold")]
    assert [row["fold_mean"], row["fold_sd"]] == pytest.approx(
        [np.mean(aucs), np.std(aucs, ddof=1)]
    )


def test_weights_blank_scores_and_a_threshold(people, audit):
    people.loc[:9, "real"] = np.nan
    results = audit(people, score="real", weight="weight", threshold=0.7)
    rest = people[10:]
    right = (rest["real"] >= 0.7) == rest["ill"]
    assert results.counts.excluded == 10
    assert [
        results.assessment.metrics[name].value for name in ("auc", "accuracy")
    ] == pytest.approx(
        [
            roc_auc_score(rest["ill"], rest["real"], sample_weight=rest["weight"]),
            np.average(right, weights=rest["weight"]),
        ]
    )


def test_scores_on_another_scale_are_cut_at_their_median_and_the_report_says_so(people, audit):
    results = audit(people.assign(real=people["real"] * 100), score="real")
    right = (people["real"] >= people["real"].median()) == people["ill"]
    assert results.assessment.metrics["accuracy"].value == pytest.approx(right.mean())
    assert "median" in results.scoring


def test_with_no_speaker_column_row_order_still_changes_nothing(people, audit):
    first, second = (audit(frame, score="real").assessment for frame in (people, people[::-1]))
    assert first.benchmark == second.benchmark


def test_several_classes_take_a_score_column_each(people, audit):
    people["ill"] = np.array(list("abc"))[people.index % 3]
    with pytest.raises(voxlens.VoxlensError, match="p_a, p_b, p_c"):
        audit(people, score="p")
    scores = pd.get_dummies(people["ill"], prefix="p", dtype=float)
    assert audit(people.join(scores), score="p").assessment.metrics["uar"].value == 1


def test_remedies_show_what_is_left_of_a_demographic_score(people, audit, tmp_path):
    results = audit(people, score="demographic", remedies="all", out=tmp_path / "report")
    auc = results.remedies.figures.query("metric == 'auc'").set_index("remedy")["value"]
    weights = pd.read_csv(tmp_path / "report" / "tables" / "remedy_weights.csv")
    for remedy in ("reweight", "match"):
        expected = roc_auc_score(
            people["ill"], people["demographic"], sample_weight=weights[remedy]
        )
        assert auc[remedy] == pytest.approx(expected)
        assert auc[remedy] < auc["none"] - 0.1
    assert "Matched subset" in (tmp_path / "report" / "report.html").read_text()
    with pytest.raises(voxlens.VoxlensError, match="needs a model to retrain"):
        audit(people, score="real", remedies="remove")


def test_one_case_among_many_is_named_as_the_reason_for_no_verdict(people, audit):
    results = audit(people.assign(ill=(people.index == 0).astype(int)), score="real")
    assert "399 with 0 and 1 with 1" in results.assessment.verdict.sentence


def test_a_scale_that_runs_the_other_way_is_pointed_out(people, audit):
    assert "scores_reversed" not in [each.kind for each in audit(people, score="real").findings]
    first = audit(people.assign(real=100 - 100 * people["real"]), score="real").findings[0]
    assert (first.kind, first.message[:23]) == ("scores_reversed", "High scores go with “0”")


def test_the_audited_people_are_a_plan_whatever_the_confounds_are_called(people, tmp_path):
    twice = pd.concat([people, people.head(50)]).rename(columns={"sex": "size"})
    twice.to_csv(tmp_path / "t.csv", index_label="speaker")
    options = {"target": "ill", "confounds": ["size", "age=50"], "weight": "weight"}
    voxlens.audit(tmp_path / "t.csv", **options, out=tmp_path / "out")
    cells = voxlens.plan(tmp_path / "out" / "tables" / "plan.csv").plan.cells
    expected = people.groupby(["sex", people["age"] >= 50])["ill"]
    assert cells["size"].tolist() == expected.size().tolist()
    assert cells["prevalence"].tolist() == pytest.approx(expected.mean().tolist())
