import hashlib
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import torch
import transformers
from filelock import FileLock

from engine.classifiers.model import file_marks
from engine.encoders.networks.runtimes import TorchRuntime
from engine.encoders.registry import find_encoder
from engine.encoders.sources.model_folder import ModelFolder
from engine.encoders.training.augmentations import mixed
from engine.encoders.training.clips import Split, even_batches
from engine.encoders.training.finetuning import Finetuning
from engine.encoders.training.folder import write_record
from engine.errors import MissingWeightsError, VoxlensError
from engine.progress import ignore_progress
from engine.study.recordings import Columns, Recording, gather_recordings
from engine.workflows.encoder_training.features import StandardFeatures
from engine.workflows.encoder_training.methods import finetune, pretrain
from engine.workflows.encoder_training.speech import find_clips, split_by_speaker
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.models.library import list_models
from engine.workflows.models.sources import Origin
from engine.workflows.study.by_folder import import_study, withdraw

pytestmark = pytest.mark.usefixtures("no_weights_yet")

PRETRAINING = {
    "alpha": 2.0, "features": "voice-measures", "epochs": 6, "batch_size": 6, "validation": 0.25,
    "learning_rate": 0.002,
}  # fmt: skip
FINETUNING = {
    "target": "emotion", "positive": "anger", "epochs": 6, "batch_size": 6, "validation": 0.25,
    "learning_rate": 0.01,
}  # fmt: skip
BRIEFLY = {"small": True, "alpha": 0, "epochs": 1}


class Interruption(Exception):
    pass


def stop_at(words, step):
    def progress(stage, done, total):
        if stage.startswith(words) and done == step:
            raise Interruption

    return progress


def small_model(folder, kind="hubert", **settings):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16,
        conv_dim=(24, 16), conv_kernel=(80, 8), conv_stride=(40, 8), num_conv_pos_embeddings=4,
        num_conv_pos_embedding_groups=2, **settings,
    )  # fmt: skip
    network = transformers.AutoModel.from_config(config)
    network.save_pretrained(folder)
    return network.eval()


def weights_in(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Sums come out the same only with as many threads, and these networks are tiny."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="module")
def emodb(speech_data):
    """Three angry and three bored clips of each actor."""
    rows = pd.read_csv(speech_data / "emodb" / "cohort.csv", dtype=str)
    rows["file"] = [speech_data / "emodb" / file for file in rows["file"]]
    rows = rows[rows["emotion"].isin(["anger", "boredom"])].groupby(["speaker", "emotion"]).head(3)
    return rows[["file", "speaker", "emotion"]]


@pytest.fixture(scope="module")
def room(tmp_path_factory, emodb):
    folder = tmp_path_factory.mktemp("training")
    emodb[emodb["speaker"].isin(sorted(set(emodb["speaker"]))[:4])].to_csv(folder / "four.csv")
    small_model(folder / "base")
    return folder


@pytest.fixture(scope="module")
def clips(room):
    recordings = gather_recordings(room / "four.csv", Columns())
    return find_clips(recordings, [0] * len(recordings), ignore_progress).clips


@pytest.fixture(scope="module")
def pretrained(room):
    return pretrain(room / "four.csv", out=room / "byols", small=True, **PRETRAINING)


@pytest.fixture(scope="module")
def tuned(room):
    base = f"folder:{room / 'base'}"
    return finetune(room / "four.csv", encoder=base, out=room / "tuned", **FINETUNING)


def test_pretraining_learns_to_predict_an_unheard_speakers_features(pretrained):
    record = pretrained.record
    assert (record.speakers, record.validation_speakers, record.kept_epoch) == (4, 1, 6)
    before, first, *_, after = record.history
    assert after["training_loss"] < first["training_loss"] - 1
    assert after["supervised_loss"] < before["supervised_loss"] - 0.2


def test_finetuning_learns_an_unheard_speakers_emotions_and_moves_every_layer(tuned, room):
    history = tuned.record.history
    assert history[tuned.record.kept_epoch]["uar"] == max(each["uar"] for each in history) > 0.8
    assert history[-1]["loss"] < 0.7 * history[0]["loss"]
    before, after = (transformers.AutoModel.from_pretrained(room / x) for x in ("base", "tuned"))
    for name, weight in after.named_parameters():
        assert not torch.equal(weight, before.get_parameter(name)), name


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("hubert", {"conv_pos_batch_norm": True}),
        ("wav2vec2", {"do_stable_layer_norm": True, "feat_extract_norm": "layer"}),
        ("wavlm", {}),
    ],
)
def test_finetuning_starts_from_the_models_own_weights(kind, settings, tmp_path):
    original, folder = small_model(tmp_path, kind, **settings), ModelFolder(tmp_path)
    lesson, samples = (
        Finetuning(folder.weights, folder.shape(), [1, 1], 2, 0.1),
        torch.randn(1, 4000),
    )
    torch.testing.assert_close(lesson.eval().encoder(samples)[0], original(samples)[0])


def test_interrupted_finetuning_resumes_to_the_same_weights(tuned, room, tmp_path):
    table, out = tmp_path / "reversed.csv", tmp_path / "out"
    pd.read_csv(room / "four.csv", dtype=str)[::-1].to_csv(table)
    options = FINETUNING | {"encoder": f"folder:{room / 'base'}", "out": out}
    with pytest.raises(Interruption):
        finetune(table, **options, checkpoint_minutes=0, progress=stop_at("Epoch 3", 2))
    with pytest.raises(VoxlensError, match="has not finished"):
        find_encoder("emohubert").weights.add(out)
    with pytest.raises(VoxlensError, match="holds a training with epochs 6"):
        finetune(table, **options | {"epochs": 9})
    steps = []
    resumed = finetune(table, **options, progress=lambda *step: steps.append(step))
    assert next((s[:7], done) for s, done, _ in steps if s.startswith("Epoch")) == ("Epoch 3", 2)
    assert (weights_in(out), resumed.record) == (weights_in(tuned.folder), tuned.record)
    assert finetune(table, **options, progress=stop_at("Epoch", 0)).record == tuned.record


def test_the_killed_command_resumes_to_the_same_weights(pretrained, room, tmp_path):
    options = [f"--{name.replace('_', '-')}={value}" for name, value in PRETRAINING.items()]
    command = [Path(sys.executable).with_name("voxlens"), "models", "pretrain", room / "four.csv"]
    command += [*options, "--small", "--checkpoint-minutes=0", "--out", tmp_path / "out"]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        next(line for line in process.stderr if line.startswith("Epoch 2"))
        process.kill()
    assert not (tmp_path / "out" / "model.safetensors").exists()
    options = PRETRAINING | {"progress": stop_at("Epoch 1", 0), "small": True}
    resumed = pretrain(room / "four.csv", out=tmp_path / "out", **options)
    assert weights_in(resumed.folder) == weights_in(pretrained.folder)
    assert resumed.record == pretrained.record
    assert sorted(file.name for file in resumed.folder.iterdir() if file.name != ".lock") == [
        "config.json", "heard.safetensors", "model.safetensors", "training.json",
    ]  # fmt: skip


def test_what_is_trained_has_its_own_names_and_knows_its_files(pretrained, tuned, room, clips):
    files = pd.read_csv(room / "four.csv")["file"]
    marks = np.unique(file_marks(hashlib.sha256(Path(f).read_bytes()).digest() for f in files))
    for trained, name, other in [
        (pretrained, "byols-alpha2", tuned),
        (tuned, "emohubert", pretrained),
    ]:
        named = find_encoder(name)
        with pytest.raises(MissingWeightsError, match=f"voxlens models add {name} FOLDER"):
            named.prepare(ignore_progress)
        for substitute in (other.folder, room / "base"):
            with pytest.raises(VoxlensError, match=f"cannot be {name}"):
                named.weights.add(substitute)
        named.weights.add(trained.folder)
        in_place = find_encoder(trained.name + ("@last:mean" if trained is tuned else ""))
        assert named.identity == in_place.identity
        for encoder in (named, in_place):
            np.testing.assert_array_equal(encoder.heard, marks)
            assert "locally" in encoder.description
    with pytest.raises(VoxlensError, match="not the published byols"):
        find_encoder("byols").weights.add(pretrained.folder / "model.safetensors")
    window, emohubert = clips[0].read(), find_encoder("emohubert")
    samples = torch.from_numpy(emohubert.weights.shape.heard(window.samples))[None]
    expected = transformers.AutoModel.from_pretrained(tuned.folder)(samples)[0].mean(1).detach()
    embedding = emohubert.embed_on(TorchRuntime(emohubert.network()), [window])
    np.testing.assert_allclose(embedding, expected, atol=1e-4)


def test_another_training_cannot_pass_for_a_papers(pretrained, tuned, tmp_path):
    for trained, name, change in [
        (pretrained, "byols-alpha2", {"alpha": 1.0}),
        (tuned, "emohubert", {"encoder": find_encoder("wav2vec2-base").weights.identity}),
    ]:
        record = trained.record.model_copy(update={"options": trained.record.options | change})
        write_record(folder := shutil.copytree(trained.folder, tmp_path / name), record)
        assert trained.can_be(name)
        assert not replace(trained, record=record).can_be(name)
        with pytest.raises(VoxlensError, match=f"cannot be {name}. In a recipe, call it folder:"):
            find_encoder(name).weights.add(folder)


def test_evaluation_leaves_out_the_speakers_that_an_encoder_learnt_from(
    pretrained, emodb, tmp_path
):
    emodb[emodb["speaker"].isin(sorted(set(emodb["speaker"]))[3:7])].to_csv(tmp_path / "test.csv")
    recipe = tmp_path / "own.toml"
    encoders = json.dumps([pretrained.name])
    recipe.write_text(f'format = 1\nencoders = {encoders}\n[head]\nname = "linear"\n')
    results = evaluate(
        tmp_path / "test.csv", target="emotion", positive="anger", recipe=recipe, folds="loso"
    )
    speakers = sorted(set(emodb["speaker"]))
    assert set(results.exclusions["speaker"]) == {speakers[3]}
    assert set(results.predictions.dropna(subset="score")["speaker"]) == set(speakers[4:7])


def test_tuning_further_keeps_the_earlier_marks_and_a_study_notes_it(tuned, emodb, tmp_path):
    last = emodb[emodb["speaker"] == emodb["speaker"].max()]
    last.to_csv(tmp_path / "last.csv")
    import_study(tmp_path / "study", tmp_path / "last.csv")
    options = FINETUNING | {"epochs": 1, "validation": 0, "encoder": tuned.name}
    further = find_encoder(finetune(tmp_path / "study", out=tmp_path / "out", **options).name)
    assert len(further.heard) == len(find_encoder(tuned.name).heard) + len(last)
    assert further.identity != find_encoder(tuned.name).identity
    assert Origin.STUDY not in [each.origin for each in list_models(tmp_path / "study")]
    withdrawal = withdraw(tmp_path / "study", emodb["speaker"].max())
    assert withdrawal.models == (f"folder:{tmp_path / 'out'}",)


def test_a_folder_trains_without_validation_and_bad_files_are_named(emodb, tmp_path):
    audio = tmp_path / "audio"
    audio.mkdir()
    for number, file in enumerate([*emodb["file"][:3], emodb["file"].iloc[0]]):
        shutil.copy(file, audio / f"{number}.flac")
    (audio / "notes.wav").write_text("not audio")
    soundfile.write(audio / "silence.wav", np.zeros(16000), 16000)
    trained = pretrain(audio, out=tmp_path / "out", **BRIEFLY)
    assert (trained.record.clips, trained.record.validation_clips) == (3, 0)
    assert [(Path(name).name, why[:12]) for name, why in trained.left_out] == [
        ("3.flac", "The same aud"), ("notes.wav", "This is not "), ("silence.wav", "No speech wa"),
    ]  # fmt: skip
    (audio / "1.flac").unlink()
    with pytest.raises(VoxlensError, match="on other recordings"):
        pretrain(audio, out=tmp_path / "out", **BRIEFLY)
    with FileLock(tmp_path / "busy" / ".lock"), pytest.raises(VoxlensError, match="Another train"):
        pretrain(audio, out=tmp_path / "busy", **BRIEFLY)
    with pytest.raises(Interruption):
        pretrain(
            audio, out=tmp_path / "cut", **BRIEFLY, checkpoint_minutes=0, progress=stop_at("E", 1)
        )
    os.truncate(tmp_path / "cut" / "checkpoint.safetensors", 9999)
    with pytest.raises(VoxlensError, match="checkpoint is damaged"):
        pretrain(audio, out=tmp_path / "cut", **BRIEFLY)


def test_a_wrong_request_is_refused_before_any_work(room, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.encoders.sources.included.find_spec", lambda module: None)
    table, out = room / "four.csv", tmp_path / "out"
    for options, words in [
        ({"alpha": 2}, "pip install opensmile.*--alpha 0"),
        ({"alpha": -1}, "--alpha cannot be -1"),
        ({"alpha": float("nan")}, "--alpha cannot be nan"),
        ({"alpha": 0, "batch_size": 1}, "--batch-size cannot be 1"),
        ({"alpha": 0, "out": room}, "new or empty folder"),
    ]:
        with pytest.raises(VoxlensError, match=words):
            pretrain(table, **{"out": out} | options)
    for encoder in ("whisper-tiny", "ecapa", "wav2vec2-base@1-3"):
        with pytest.raises(VoxlensError, match="cannot be fine-tuned"):
            finetune(table, out=out, encoder=encoder, **FINETUNING)
    assert not out.exists()


def test_validation_speakers_are_whole_and_do_not_scale_the_features(clips):
    for seed in range(5):
        split = split_by_speaker(clips, 0.5, seed)
        sides = [{clip.speaker for clip in side} for side in (split.training, split.validation)]
        assert (len(sides[0]), len(sides[1]), sides[0] & sides[1]) == (2, 2, set())
    encoder, training = find_encoder("voice-measures"), clips[:8]
    caches = dict.fromkeys(clip.path for clip in clips)
    scaled = StandardFeatures(encoder, Split(training, clips[8:]), caches, ignore_progress)
    raw = encoder.embed([clip.read() for clip in training])[:, :8].astype(float)
    np.testing.assert_allclose(scaled(training)[:, :8], (raw - raw.mean(0)) / raw.std(0), atol=1e-4)


def test_clips_lie_within_the_participants_turns(voice, tmp_path):
    soundfile.write(tmp_path / "talk.wav", voice["calm"], 16000)
    turns = ((1.0, 3.0), (3.5, 10.0))
    talk = Recording(tmp_path / "talk.wav", "talk", start=2.0, within=turns)
    spans = np.array([clip.span for clip in find_clips([talk], [0], ignore_progress).clips]) / 16000
    assert all(2 <= start < end <= 3 or 3.5 <= start < end <= 10 for start, end in spans)
    assert np.diff(spans).max() <= 5.5 < np.diff(spans).sum()


def test_no_batch_is_a_lone_clip_and_mixing_adds_powers():
    for count in range(2, 12):
        batches = even_batches(range(count), np.arange(count), 2)
        assert [at for batch in batches for at in batch] == list(range(count))
        assert {len(batch) for batch in batches} <= {2, 3}
    powers = mixed(torch.tensor([1.0, 11.0]).log().view(2, 1, 1), np.random.default_rng(0)).exp()
    assert 1 < powers[0] < 5
    assert 7 < powers[1] < 11
