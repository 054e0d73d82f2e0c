import json

import numpy as np
import pandas as pd
import pytest
import soundfile
from sklearn.metrics import roc_auc_score

from engine.classifiers.recipe import Recipe
from engine.errors import MissingWeightsError, VoxlensError
from engine.reports.outline import compose
from engine.reports.writing import write_results
from engine.workflows.evaluating import compare as module
from engine.workflows.evaluating.compare import compare
from engine.workflows.evaluating.evaluate import evaluate

PITCH = Recipe(name="../<b>pitch", encoders=("voice-measures",))


@pytest.fixture
def clips(small_cohort):
    six = small_cohort[small_cohort["speaker"].isin(small_cohort["speaker"].unique()[:6])]
    return six.groupby(["speaker", "stress"]).head(3).reset_index(drop=True)


@pytest.fixture
def table(clips, tmp_path):
    clips.assign(
        third=clips.index % 3, amount=clips["stress"].astype(int) * 5 + clips.index / 9
    ).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def test_the_folder_holds_the_best_report_and_everyone_s_own(table, tmp_path):
    out = tmp_path / "out"
    options = {"target": "stress", "confounds": "sex", "folds": 3}
    compare(table, [PITCH, "default"], **options, out=out, pdf=True)
    results = json.loads((out / "results.json").read_text())
    best, other = results["comparison"]
    page = (out / "report.html").read_text(encoding="utf-8")
    own = [pd.read_csv((out / e["report"]).with_name("predictions.csv")) for e in (best, other)]
    areas = [roc_auc_score(*rows[["stress", "score"]].dropna().T.to_numpy()) for rows in own]
    assert own[0][["file", "fold"]].equals(own[1][["file", "fold"]])
    assert own[0].equals(pd.read_csv(out / "predictions.csv"))
    assert results["metrics"]["auc"]["value"] == pytest.approx(max(areas))
    assert other["difference"]["value"] == pytest.approx(areas[1] - areas[0])
    assert all(f'href="{each["report"]}"' in page for each in (best, other))
    assert "<b>pitch" not in page
    assert "optimistic" in results["notices"][0]
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")

    alone = evaluate(
        table, recipe=best["recipe"] if best["recipe"] == "default" else PITCH, **options
    )
    assert alone.assessment.verdict.p_value == best["p_value"]
    write_results(alone, out)
    assert not (out / "recipes").exists()


@pytest.mark.parametrize(
    ("target", "rank_by", "metric", "sign"),
    [("amount", None, "rmse", 1), ("kind", "UAR", "uar", -1)],
)
def test_amounts_and_many_classes_are_ranked_the_right_way_up(table, target, rank_by, metric, sign):
    rows = pd.read_csv(table)
    rows.assign(kind=rows["third"].map(dict(enumerate("xyz")))).to_csv(table, index=False)
    results = compare(table, [PITCH, "default"], target=target, rank_by=rank_by, folds=3)
    best, other = results.comparison.standings
    figures = [each.results.assessment.metrics[metric].value for each in (best, other)]
    assert other.difference.value == pytest.approx(figures[1] - figures[0])
    assert sign * other.difference.value >= 0
    assert compose(results).sections[0].title == "Comparison"


def test_one_failure_spares_the_rest_and_the_room_is_checked_once(table, monkeypatch):
    run_on, room_of, rooms = module.run_on, module.room_of, []

    def failing(testbed, recipe, progress):
        if recipe.name == "huge":
            raise MemoryError
        return run_on(testbed, recipe, progress)

    monkeypatch.setattr(module, "run_on", failing)
    monkeypatch.setattr(module, "room_of", lambda *given: rooms.append(1) or room_of(*given))
    recipes = ["default", Recipe(name="huge"), Recipe(name="twin")]
    results = compare(table, recipes, target="stress", folds=3)
    assert results.comparison.failures == {"huge": "MemoryError()"}
    assert [each.recipe for each in results.comparison.standings] == ["default", "twin"]
    assert (
        "not shown to be better than any other" in compose(results).sections[0].blocks[0].headline
    )
    assert rooms == [1]


def test_a_recipe_that_loses_rows_is_named(table, tmp_path):
    def of_length(seconds):
        windows = {"cut": "chunks", "seconds": seconds, "remainder": "drop"}
        return Recipe.model_validate({"name": "long", "windows": windows})

    scorable = evaluate(table, target="stress", folds=3).predictions.dropna(subset="score")
    lengths = np.array([soundfile.info(file).duration for file in scorable["file"]])
    limit = float(np.quantile(lengths, 0.3)) + 0.001
    recipes = ["default", of_length(limit)]
    results = compare(table, recipes, target="stress", folds=3)
    assert results.counts.recordings == (lengths >= limit).sum()
    (cost,) = results.comparison.costs
    assert f"Because of long, every recipe lost {(lengths < limit).sum()} of 36" in cost.message
    again = compare(table, recipes, only="default", target="stress", folds=3)
    assert again.counts == results.counts

    results = compare(table, ["default", of_length(20)], target="stress", folds=3)
    assert results.counts.recordings == len(scorable)
    assert "one window of 20 s" in results.comparison.failures["long"]
    assert str(tmp_path) not in results.comparison.failures["long"]


def test_what_cannot_work_is_refused_before_any_audio_is_read(table):
    def unexpected(stage, done, total):
        pytest.fail(stage)

    with pytest.raises(MissingWeightsError, match=r"stress-alpha2-5s-svm and 2 others.*pretrain"):
        compare(table, ["default", "stress-alpha2-5s-*"], target="stress", progress=unexpected)
    with pytest.raises(VoxlensError, match="cannot be ranked by 'speed'"):
        compare(table, "*", target="stress", rank_by="speed", progress=unexpected)
