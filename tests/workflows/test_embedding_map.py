from dataclasses import replace

import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import voxlens

OPTIONS = {"target": "stress", "confounds": ["age=40", "sex"]}


@pytest.fixture
def table(small_cohort, tmp_path):
    small_cohort.to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def test_the_map_narrows_by_sex_then_age_and_goes_into_the_report(table, small_cohort, tmp_path):
    drawn = voxlens.map_embeddings(table, within={"Sex": "FEMALE"}, **OPTIONS)
    assert [panel.title for panel in drawn.panels] == [
        "Everyone",
        "sex: female",
        "sex: female, age: under 40",
    ]
    everyone, _, narrowest = (panel.points.merge(small_cohort, on="file") for panel in drawn.panels)
    assert (everyone["group"] == everyone["sex"]).all()
    assert (everyone["label"] == everyone["stress"]).all()
    assert set(narrowest["sex"]) == {"female"}
    assert narrowest["age"].astype(int).max() < 40
    neighbours = cross_val_score(KNeighborsClassifier(3), everyone[["x", "y"]], everyone["sex"])
    assert neighbours.mean() > 0.7

    results = replace(voxlens.evaluate(table, **OPTIONS), embedding_map=drawn)
    voxlens.write_results(results, tmp_path / "report")
    assert "UMAP" in (tmp_path / "report" / "report.html").read_text()
    saved = pd.read_csv(tmp_path / "report" / "tables" / "map.csv")
    assert len(saved) == sum(len(panel.points) for panel in drawn.panels)


def test_an_encoder_of_a_few_measures_can_be_mapped(table, small_cohort, tmp_path):
    (recipe := tmp_path / "measures.toml").write_text('encoders = ["voice-measures"]')
    few = small_cohort.groupby("speaker").head(2)
    few.to_csv(table, index=False)
    everyone = voxlens.map_embeddings(table, recipe=recipe, **OPTIONS).panels[0].points
    assert len(everyone) == len(few) > 12
    assert everyone[["x", "y"]].notna().all(axis=None)


def test_a_group_that_is_not_there_is_refused(table):
    with pytest.raises(voxlens.VoxlensError, match="cannot be narrowed by 'site'"):
        voxlens.map_embeddings(table, within={"site": "a"}, **OPTIONS)
