import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import voxlens
from engine.classifiers.heads.linear import LinearHead
from engine.live.baseline import NO_BASELINE


@pytest.fixture
def table(tmp_path):
    def write(frame, name="t.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def with_baselines(clips):
    calm = clips[clips["stress"] == "0"].groupby("speaker").head(4)
    return clips.assign(baseline=clips.index.isin(calm.index).astype(int))


def test_the_written_figures_follow_from_the_written_predictions(small_cohort, table, tmp_path):
    out = tmp_path / "report"
    voxlens.evaluate(table(small_cohort), target="stress", confounds=["sex", "age=30"], out=out)
    results = json.loads((out / "results.json").read_text())
    rows = pd.read_csv(out / "predictions.csv").dropna(subset="score")
    assert rows.groupby("speaker")["fold"].nunique().max() == 1
    assert results["counts"] == {
        "speakers": 12,
        "recordings": len(rows),
        "excluded": len(small_cohort) - len(rows),
    }
    assert [results["metrics"][name]["value"] for name in ("auc", "uar", "f1")] == pytest.approx(
        [
            roc_auc_score(rows["stress"], rows["score"]),
            balanced_accuracy_score(rows["stress"], rows["score"] >= 0.5),
            f1_score(rows["stress"], rows["score"] >= 0.5),
        ]
    )
    assert results["metrics"]["auc"]["value"] > 0.95
    assert results["confounds"]["verdict"] == "beyond_confounds"


def test_scores_equal_a_scikit_learn_cross_validation(small_cohort, table):
    embedded = voxlens.embed(table(small_cohort), windows=True)
    usable = voxlens.evaluate(table(small_cohort), target="stress").predictions.dropna(
        subset="score"
    )
    single = small_cohort["file"].isin(embedded["file"].drop_duplicates(keep=False))
    # Three clips of each class from everyone, so that every weight is 1.
    clips = small_cohort[single & small_cohort["file"].isin(usable["file"])]
    clips = clips.groupby(["speaker", "stress"]).head(3)
    clips = clips.groupby("speaker").filter(lambda own: len(own) == 6)
    rows = voxlens.evaluate(table(clips), target="stress", folds=3).predictions
    features = embedded.set_index("file").loc[rows["file"]].filter(regex=r"^e\d").to_numpy()
    for fold in (1, 2, 3):
        tested = (rows["fold"] == fold).to_numpy(bool)
        head = LogisticRegression(C=1 / (0.03 * (~tested).sum()), tol=1e-8, max_iter=1000)
        fitted = make_pipeline(StandardScaler(), head).fit(
            features[~tested], rows["stress"][~tested]
        )
        expected = fitted.predict_proba(features[tested])[:, 1]
        np.testing.assert_allclose(rows["score"][tested], expected, atol=0.004)


def test_row_order_and_spelling_change_nothing(small_cohort, table, tmp_path):
    clean = voxlens.evaluate(table(small_cohort), target="stress", confounds=["sex", "age"])
    messy = small_cohort.sample(frac=1, random_state=0)
    messy["stress"] = messy["stress"].map({"0": "No", "1": "YES "})
    messy.rename(columns=str.upper).to_csv(tmp_path / "m.csv", sep=";", index=False)
    again = voxlens.evaluate(tmp_path / "m.csv", target="stress", confounds=["sex", "age"])
    assert again.assessment.metrics == clean.assessment.metrics
    assert again.assessment.verdict == clean.assessment.verdict
    assert again.provenance.data_sha256 == clean.provenance.data_sha256
    scores = [each.predictions.set_index("file")["score"].sort_index() for each in (clean, again)]
    pd.testing.assert_series_equal(*scores, check_exact=True)


def test_bad_rows_are_left_out_counted_and_named(small_cohort, table, tmp_path):
    before = voxlens.evaluate(table(small_cohort), target="stress")
    first = small_cohort.iloc[:1]
    extra = [first, first.assign(file="gone.wav"), first.assign(file="unlabelled.wav", stress="")]
    results = voxlens.evaluate(table(pd.concat([small_cohort, *extra])), target="stress")
    assert results.assessment.metrics == before.assessment.metrics
    assert results.counts.excluded == before.counts.excluded + 3
    last = results.exclusions.tail(3)
    assert last["row"].tolist() == [146, 147, 148]
    assert [reason.split(".")[0] for reason in last["reason"]] == [
        "The same recording is in an earlier row",
        "There is no such file",
        "The target is blank",
    ]


def test_losing_much_of_one_class_is_the_first_finding(small_cohort, table):
    lost = (small_cohort["stress"] == "1") & (small_cohort.index % 4 == 0)
    clips = small_cohort.assign(file=small_cohort["file"].mask(lost, small_cohort["file"] + "x"))
    finding = voxlens.evaluate(table(clips), target="stress").findings[0]
    assert finding.kind == "many_excluded"
    assert "of the class 1" in finding.message


def test_amounts_and_several_classes(small_cohort, table):
    ages = voxlens.evaluate(table(small_cohort), target="age", confounds="sex")
    people = ages.predictions.astype({"age": float}).groupby("speaker")[["age", "score"]].mean()
    assert ages.assessment.metrics["mae"].value == pytest.approx(
        (people["age"] - people["score"]).abs().mean()
    )
    kinds = small_cohort["emotion"].mask(small_cohort["stress"] == "0", small_cohort["sex"])
    results = voxlens.evaluate(table(small_cohort.assign(kind=kinds)), target="kind", folds="loso")
    rows = results.predictions.dropna(subset="score_anger")
    uar = balanced_accuracy_score(rows["kind"], rows["predicted"])
    assert results.assessment.metrics["uar"].value == pytest.approx(uar)
    assert uar > 0.7
    logistic = voxlens.load_recipe("default").model_copy(update={"head": LinearHead()})
    results = voxlens.evaluate(
        table(small_cohort.assign(kind=kinds)), target="kind", folds="loso", recipe=logistic
    )
    assert results.assessment.metrics["uar"].value > 0.8


def test_a_split_scores_the_test_part_as_a_model_trained_on_the_rest_does(small_cohort, table):
    clips = with_baselines(small_cohort)
    tested = clips["speaker"] > "1008"
    parts = clips.assign(part=np.where(tested, "test", "train"))
    split = voxlens.evaluate(table(parts), target="stress", split="part").predictions
    model = voxlens.train(table(clips[~tested]), target="stress")
    assert model.card.needs_baseline
    predicted = voxlens.predict(table(clips[tested]), model=model)
    assert split["score"][split["speaker"] <= "1008"].isna().all()
    np.testing.assert_allclose(
        split["score"][split["speaker"] > "1008"], predicted["score"], atol=1e-3
    )
    assert voxlens.predict(clips["file"][0], model=model)["reason"][0] == NO_BASELINE


def test_a_finished_model_is_never_tested_on_its_own_speakers(small_cohort, table, tmp_path):
    trained_on = small_cohort["speaker"] <= "1006"
    file = tmp_path / "ours.voxmodel"
    voxlens.train(table(small_cohort[trained_on]), target="stress", notice="Ours.", out=file)
    results = voxlens.evaluate(table(small_cohort), target="stress", confounds="sex", model=file)
    scored = results.predictions.dropna(subset="score")
    assert set(scored["speaker"]) == set(small_cohort["speaker"][~trained_on])
    assert results.notices == ("Ours.",)
    alone = voxlens.predict(scored["file"].tolist(), model=file)
    np.testing.assert_allclose(scored["score"], alone["score"], atol=1e-6)


def test_the_starter_recipe_sets_four_calm_clips_aside(small_cohort, table):
    recipe = voxlens.load_recipe("starter").model_copy(update={"simulated_rooms": 1})
    results = voxlens.evaluate(table(small_cohort), target="stress", recipe=recipe)
    assert results.predictions.groupby("speaker").size().tolist() == [8] * 12
    assert results.assessment.metrics["uar"].value > 0.9


def test_the_starter_model_needs_baselines_and_new_speakers(small_cohort, table):
    with pytest.raises(voxlens.VoxlensError, match="column called baseline"):
        voxlens.evaluate(table(small_cohort), target="stress", model="starter")
    with pytest.raises(voxlens.VoxlensError, match="trained on this speaker"):
        voxlens.evaluate(table(with_baselines(small_cohort)), target="stress", model="starter")


def test_remedies_undo_a_label_that_follows_sex(crema, table, tmp_path):
    calm = crema[crema["emotion"] == "neutral"].groupby("speaker").head(1)
    typical = np.arange(len(calm)) % 6 > 0
    clips = calm.assign(ill=((calm["sex"] == "female") == typical).astype(int))
    results = voxlens.evaluate(
        table(clips), target="ill", confounds="sex", remedies="all", out=tmp_path / "r"
    )
    auc = results.remedies.figures.query("metric == 'auc'").set_index("remedy")
    assert auc["value"]["none"] == results.assessment.metrics["auc"].value
    assert (auc["low"][["reweight", "match", "remove"]] < 0.5).all()
    assert auc["benchmark"].tolist() == pytest.approx([0.82, 0.5, 0.5, 0.82], abs=0.03)
    assert "Confounds removed" in (tmp_path / "r" / "report.html").read_text()


def test_a_training_speaker_is_known_by_a_file_that_has_no_label_here(small_cohort, table):
    early = small_cohort.groupby(["speaker", "stress"]).cumcount() < 2
    trained_on = early & (small_cohort["speaker"] <= "1006")
    model = voxlens.train(table(small_cohort[trained_on]), target="stress")
    later = small_cohort.assign(stress=small_cohort["stress"].mask(early, ""))
    scored = voxlens.evaluate(table(later), target="stress", model=model).predictions.dropna(
        subset="score"
    )
    assert scored["speaker"].min() > "1006"
