import json

import pandas as pd
import pytest

import voxlens

# 40 cases and 160 controls. A female case outranks a male control (30 × 90 pairs), and ties with
# a female one (30 × 70); a male case ties with a male control (10 × 90).
C_AUC = (30 * 90 + (30 * 70 + 10 * 90) / 2) / (40 * 160)


@pytest.mark.parametrize(
    "text",
    [
        "sex,size,prevalence\nfemale,100,0.3\nmale,100,0.1",
        "Our plan\n\nSex;N;Prevalence\nfemale;100;0,3\nmale;100;0,1\nTotal;200;0,2",
        "sex,size,prevalence\nfemale,100,30%\nmale,100,10 %",
        "sex,size,prevalence\nfemale,100,30\nmale,100,10",
        "sex,size,Prevalence (%)\nfemale,100,30\nmale,100,10",
        "sex,size,cases\nfemale,100,30\nmale,100,10",
        "sex,cases,controls\nfemale,20,30\nF,10,40\nmale,10,90",
    ],
)
def test_a_plan_reads_the_same_however_it_is_typed(tmp_path, text):
    (tmp_path / "plan.csv").write_text(text)
    results = voxlens.plan(tmp_path / "plan.csv")
    assert (results.plan.c_auc, results.plan.people) == pytest.approx((C_AUC, 200))
    assert all("Total" in notice or "spellings" in notice for notice in results.notices)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sex,size\nf,100", "needs the columns size and prevalence"),
        ("sex,size,prevalence\nf,100,0.3\nm,100,10\nx,5,0.2", "row 3.*more than the whole group"),
        ("sex,size,prevalence\nf,100,0.3\nm,,0.1", "row 3.*from 0 up"),
        ("sex,size,prevalence\nf,100,0\nm,100,0", "both cases and controls"),
    ],
)
def test_a_faulty_plan_is_explained(tmp_path, text, message):
    (tmp_path / "plan.csv").write_text(text)
    with pytest.raises(voxlens.VoxlensError, match=message):
        voxlens.plan(tmp_path / "plan.csv")


def test_the_example_is_reported_as_illustrative(tmp_path):
    results = voxlens.plan("example", out=tmp_path, pdf=True)
    record = json.loads((tmp_path / "results.json").read_text())
    assert record["confounds"]["c_auc"]["value"] == results.plan.c_auc
    assert len(record["confounds"]["cells"]) == 24
    assert "illustrative" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "tables" / "recruitment.csv").exists()


def test_a_data_frame_may_be_spelt_as_a_file_is():
    groups = pd.DataFrame({"sex": ["f", "m"], "n": [100, 100], "prevalence": ["30%", "10%"]})
    assert voxlens.plan(groups).plan.c_auc == pytest.approx(C_AUC)


def test_a_new_cohort_is_as_large_as_a_balanced_one_needs_in_the_plans_proportions():
    groups = pd.DataFrame({"sex": ["female", "male"], "size": [300, 100], "prevalence": [0.9, 0]})
    pairs = voxlens.plan(groups).plan.new_cohort
    balanced = voxlens.plan(groups.assign(prevalence=0.5)).plan
    for column, people in (
        ("held_out", balanced.people_needed),
        ("cross_validated", balanced.people_needed_cross_validated),
    ):
        assert 0 <= 2 * pairs[column].sum() - people <= 1
        assert pairs[column].tolist() == pytest.approx([people * 3 / 8, people / 8], abs=1)
