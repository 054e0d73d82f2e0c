"""Recipes from audio to scores. Stand-in encoders keep it quick, and show nothing of accuracy."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from sklearn.metrics import roc_auc_score

from engine.classifiers.features import embed_live, features_of
from engine.classifiers.heads.svm import SvmHead
from engine.classifiers.model import file_marks, load_model, save_model
from engine.classifiers.recipe import Recipe, expand_recipes, load_recipe
from engine.classifiers.registry import HEADS
from engine.errors import VoxlensError
from engine.progress import ignore_progress
from engine.segmentation.speech import find_speech
from engine.study.recordings import Columns, Recording
from engine.workflows.evaluating import testbed
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.listening.analysis import analyse
from engine.workflows.predict import predict
from engine.workflows.train import train
from tests.recipes.takes import brief, write_takes

pytestmark = pytest.mark.usefixtures("stand_ins")
MEMBERS = [{"head": {"name": "lda"}}, {"head": {"name": "kernel-ridge"}}]


def with_head(name, **settings):
    settings = {"windows": {"cut": "chunks", "level": "recorded"}} | settings
    head = {"name": name} | ({"members": MEMBERS} if name == "ensemble" else {})
    return brief(Recipe(name=name, head=head, **settings), epochs=10)


def runs(table, recipes, target="stress", **options):
    bed = testbed.prepare_testbed(table, recipes, target=target, columns=Columns(), **options)
    return {recipe.name: testbed.run_on(bed, recipe) for recipe in recipes}


def speech_of(path, recipe):
    return analyse([Recording(path, "")], recipe, ignore_progress)[0].speech


@pytest.fixture(scope="module")
def long_takes(speech_data, tmp_path_factory):
    return write_takes(speech_data / "emodb", tmp_path_factory.mktemp("takes"))


def test_every_papers_recipe_runs_on_the_same_rows_and_folds(long_takes, small_cohort, written):
    # Those that differ only in their encoders' names or windows' length take the same path.
    paths = {
        (len(each.encoders), len(each.encoder_names), each.windows.cut, each.head): brief(each)
        for each in expand_recipes(["confounds-*", "stress-*", "fuser-*"])
    }
    short = small_cohort[["file", "speaker", "stress"]][:1]
    found = runs(written(pd.concat([long_takes, short])), list(paths.values()))
    for name, run in found.items():
        assert run.scored.folds.tolist() == found["confounds-trillsson4"].scored.folds.tolist()
        assert np.isfinite(run.scored.scores[run.scored.tested()]).sum() == 2, name
        (lost,) = run.heard.cohort.exclusions().itertuples()
        assert (lost.file, lost.reason[:15]) == (short["file"][0], "It is too short")


def test_every_head_learns_and_falls_to_chance_on_shuffled_labels(small_cohort, written):
    recipes = [with_head(name) for name in HEADS]
    table = written(
        small_cohort.assign(
            shuffled=small_cohort["stress"].sample(frac=1, random_state=0).to_numpy()
        )
    )
    for target, low, high in [("stress", 0.8, 1), ("shuffled", 0.33, 0.67)]:
        for name, run in runs(table, recipes, target, folds=2).items():
            assert low < roc_auc_score(run.scored.labels, run.scored.scores) <= high, name


def test_recipes_share_an_encoders_work(long_takes, stand_ins, monkeypatch, tmp_path):
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path))
    path = long_takes["file"][0]
    both = speech_of(path, load_recipe("fuser-xvector+emohubert-early"))
    alone = speech_of(path, load_recipe("fuser-emohubert-svm"))
    speech_of(path, load_recipe("fuser-emohubert+trillsson4-fuser"))
    np.testing.assert_array_equal(both.embeddings[:, 16:], alone.embeddings)
    assert [each.windows for each in stand_ins.values()] == [len(both)] * 3
    for name in ["ecapa-3s-svm", "byols+ecapa-5s-transformer", "ecapa-whole-mlp"]:
        speech_of(path, load_recipe(f"stress-{name}"))
    assert stand_ins["ecapa"].windows == 1


def test_only_a_vector_from_the_recording_hears_the_future(long_takes, tmp_path):
    calm, angry = (soundfile.read(file, dtype="float32")[0] for file in long_takes["file"][:2])
    soundfile.write(tmp_path / "turns.wav", np.hstack([calm[:240000], angry]), 16000)

    def early_vectors(source):
        recipe = with_head("transformer", speaker={"encoders": ["ecapa"], "source": source})
        files = long_takes["file"][0], tmp_path / "turns.wav"
        features = [features_of(recipe, speech_of(file, recipe)[:2]) for file in files]
        assert features[0].lengths.tolist() == [32, 32]
        return recipe, *(each.values[:, 16:] for each in features)

    recipe, stays_calm, turns_angry = early_vectors("past")
    np.testing.assert_allclose(stays_calm, turns_angry, atol=0.01)
    live = embed_live(recipe, recipe.windows.windows_in(calm[:80000], find_speech(calm[:80000])))
    np.testing.assert_allclose(features_of(recipe, live).values[:, 16:], stays_calm[:32], atol=1e-5)
    recipe, stays_calm, turns_angry = early_vectors("recording")
    assert np.abs(stays_calm - turns_angry).max() > 0.3
    assert (stays_calm == stays_calm[0]).all()


def test_a_baseline_gives_the_speaker_vector_and_comes_off_the_frames(long_takes):
    recipe = with_head("transformer", speaker={"encoders": ["ecapa"], "source": "baseline"})
    speech, calm = speech_of(long_takes["file"][0], recipe), np.arange(32, dtype=np.float32)
    plain, relative = features_of(recipe, speech).values, features_of(recipe, speech, calm).values
    np.testing.assert_allclose(relative[:, :16], plain[:, :16] - calm[:16], atol=1e-4)
    np.testing.assert_allclose(relative[:, 16:], np.tile(calm[16:], (len(plain), 1)), atol=1e-4)


@pytest.mark.parametrize("head", HEADS)
def test_a_model_file_keeps_any_head_and_is_checked(head, small_cohort, written, tmp_path):
    file = tmp_path / "ours.voxmodel"
    model = train(written(small_cohort[:48]), target="stress", recipe=with_head(head), out=file)
    features = model.features(speech_of(Path(small_cohort["file"][60]), model.card.recipe), None)
    np.testing.assert_array_equal(load_model(file).score(features), model.score(features))
    name = max(model.parameters, key=lambda name: model.parameters[name].size)
    cut = model.parameters | {name: model.parameters[name][..., :-1]}
    save_model(replace(model, parameters=cut), file)
    with pytest.raises(VoxlensError, match="not a model that Voxlens can use"):
        load_model(file)


@pytest.mark.parametrize(
    "settings",
    [{"aggregate": "vote"}, {"speaker": {"encoders": ["ecapa"], "source": "baseline"}}],
    ids=["vote", "frames and baseline"],
)
def test_predict_scores_as_evaluate_does(settings, long_takes, written):
    recipe = with_head("transformer" if "speaker" in settings else "linear", **settings)
    calm = long_takes[long_takes["stress"] == 0].assign(baseline=1, end=8)
    rows = pd.concat([long_takes.assign(start=8), calm][: 1 + ("speaker" in settings)])
    table = written(rows.assign(part=np.where(rows["speaker"] < "14", "train", "test")))
    expected = evaluate(table, target="stress", recipe=recipe, split="part").predictions
    model = train(table, target="stress", recipe=recipe, where="part=train")
    tested = expected["score"].notna()
    found = predict(table, model=model)["score"]
    np.testing.assert_allclose(found[tested], expected["score"][tested], atol=1e-4)


def test_development_speakers_judge_the_search(long_takes, written, monkeypatch):
    seen, learn = [], SvmHead.learn
    monkeypatch.setattr(SvmHead, "learn", lambda *both: seen.append(both[1]) or learn(*both))
    parts = np.repeat(["train", "train", "dev", "train", "test", "test"], 2)
    table = written(long_takes.assign(split=parts, amount=np.arange(12) * 1.5))
    results = evaluate(table, target="amount", recipe="fuser-xvector-svm")
    assert set(seen[0].speakers[seen[0].development]) == {"11"}
    assert set(seen[0].speakers) == {"03", "08", "11", "13"}
    assert results.provenance.settings["split"] == "split"
    assert np.isfinite(results.assessment.metrics["rmse"].value)
    results = evaluate(table, target="amount", recipe="fuser-xvector-svm", folds=2)
    assert (seen[1].development, set(results.predictions["fold"])) == (None, {1, 2})


def test_one_id_in_two_tables_stays_on_one_side_of_a_search(long_takes, written, monkeypatch):
    seen, learn = [], SvmHead.learn
    monkeypatch.setattr(SvmHead, "learn", lambda *both: seen.append(both[1]) or learn(*both))
    visits = [
        written(long_takes.assign(end=8), "first.csv"),
        written(long_takes.assign(start=18), "second.csv"),
    ]
    train(visits, target="stress", recipe=with_head("svm"))
    assert len(set(seen[0].speakers)) == 6


def test_confounds_can_be_removed_from_frames(small_cohort, written):
    options = {"confounds": "sex", "remedies": "remove", "split": "50/50"}
    recipe = with_head("transformer")
    figures = evaluate(written(small_cohort), target="stress", recipe=recipe, **options).remedies
    before, after = figures.figures.query("metric == 'auc'")["value"]
    assert before != after > 0.8


def test_an_encoder_is_never_tested_on_whom_it_was_fine_tuned(small_cohort, stand_ins, written):
    recipe, theirs = with_head("linear"), small_cohort.index[small_cohort["speaker"] == "1011"]
    model = train(written(small_cohort[:48]), target="stress", recipe=recipe)
    content = Path(small_cohort["file"][theirs[0]]).read_bytes()
    stand_ins["whisper-tiny"].heard = file_marks([hashlib.sha256(content).digest()])
    # The one file that gives them away is not even among the chosen rows.
    table = written(small_cohort.assign(chosen=small_cohort.index != theirs[0]))
    for scorer in ({"recipe": recipe}, {"model": model}):
        rows = evaluate(table, target="stress", where="chosen=yes", **scorer).predictions
        own = rows[rows["speaker"] == "1011"]
        assert own["reason"].tolist() == ["The encoder was fine-tuned on this speaker."] * 11
        assert own["score"].isna().all()
