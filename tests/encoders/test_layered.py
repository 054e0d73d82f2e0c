"""Seeded models in transformers' own layout, against transformers' own hidden states."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from engine.encoders import layered, wav2vec, whisper
from engine.encoders.networks.wav2vec import ShortWav2Vec
from engine.encoders.registry import find_encoder
from engine.encoders.training.folder import write_heard
from engine.errors import MissingWeightsError, VoxlensError
from tests.encoders.clips import whole
from tests.encoders.toy_models import LARGE, seeded

pytestmark = pytest.mark.usefixtures("no_weights_yet")
NEAR = {"num_buckets": 16, "max_bucket_distance": 20}


@pytest.fixture
def through_torch(monkeypatch):
    """As a network too large for a graph runs. Exporting one takes seconds."""
    monkeypatch.setattr(layered, "_MOST_GRAPH_BYTES", 0)


@pytest.fixture
def folder(tmp_path, through_torch):
    seeded("HubertModel").save_pretrained(tmp_path / "My Model")
    return tmp_path / "My Model"


def noise(length):
    return np.random.default_rng(length).normal(0.01, 0.05, length).astype(np.float32)


def hidden_states(model, samples, normalise=True):
    """(layers, time, width)."""
    extractor = transformers.Wav2Vec2FeatureExtractor(do_normalize=normalise)
    inputs = extractor(samples, sampling_rate=16000, return_tensors="pt").input_values
    with torch.no_grad():
        output = model.base_model(inputs, output_hidden_states=True)
    return torch.cat([*output.hidden_states[:-1], output.last_hidden_state]).numpy()


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("Wav2Vec2ForCTC", {}),
        ("Wav2Vec2ForPreTraining", LARGE),
        ("HubertForSequenceClassification", {"feat_proj_layer_norm": False}),
        ("HubertModel", {"conv_pos_batch_norm": True, "num_conv_pos_embeddings": 15}),
        ("WavLMModel", {}),
        ("WavLMForXVector", LARGE | NEAR),
    ],
)
@pytest.mark.usefixtures("through_torch")
def test_frames_are_transformers_hidden_states(kind, settings, tmp_path):
    model, samples, normalise = seeded(kind, **settings), noise(32_123), bool(settings)
    model.save_pretrained(tmp_path)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=normalise).save_pretrained(tmp_path)
    expected = hidden_states(model, samples, normalise)
    for choice, layers in {"@0-4": [0, 1, 2, 3, 4], "@3,1": [1, 3], "": [1, 2]}.items():
        (frames,) = find_encoder(f"folder:{tmp_path}{choice}").frames([whole(samples)])
        np.testing.assert_allclose(frames, np.hstack(expected[layers]), atol=2e-4)


@pytest.mark.parametrize(
    "kind", ["WhisperForConditionalGeneration", "WhisperForAudioClassification"]
)
@pytest.mark.usefixtures("through_torch")
def test_a_whisper_of_another_shape_matches_transformers(kind, tmp_path):
    model, samples = seeded(kind, vocab_size=50_258), noise(30 * 16000)
    # The original mirrors a clip's end, and ours adds silence, as it does to a shorter clip.
    samples[-400:] = 0
    model.save_pretrained(tmp_path)
    extractor = transformers.WhisperFeatureExtractor(feature_size=128)
    mel = extractor(samples, sampling_rate=16000, return_tensors="pt").input_features
    with torch.no_grad():
        expected = model.get_encoder()(mel).last_hidden_state[0]
    embedding = find_encoder(f"folder:{tmp_path}@last:mean").embed([whole(samples)])[0]
    np.testing.assert_allclose(embedding, expected.mean(0), atol=1e-4)


def test_the_graph_matches_transformers_at_any_length(tmp_path):
    model = seeded("WavLMModel", num_hidden_layers=2, **NEAR)
    model.save_pretrained(tmp_path)
    encoder = find_encoder(f"folder:{tmp_path}@last")
    own, other = encoder.weights.identity, f"other-{encoder.weights.identity}"
    kept = [f"{own}-to1-d1-g2", f"{own}-to2-d1-g99", f"{other}-to2-d1"]
    graphs = encoder._graph.parent
    graphs.mkdir(parents=True, exist_ok=True)
    for name in [*kept, f"{own}-to1-d1", f"{own}-to2-d1-g1"]:
        (graphs / f"{name}.onnx").touch()
    assert not encoder.is_prepared()
    clips = [noise(720), noise(16_001), noise(16_001)[::-1].copy(), noise(80_000)]
    for clip, frames in zip(clips, encoder.frames([*map(whole, clips)]), strict=True):
        np.testing.assert_allclose(frames, hidden_states(model, clip)[2], atol=1e-3)
    assert find_encoder(f"folder:{tmp_path}@1-2:mean").is_prepared()
    assert {each.stem for each in graphs.glob(f"*{own}-*")} == {*kept, encoder._graph.stem}


def test_we_pool_speech_and_the_papers_pool_everything(folder):
    window = whole(noise(16_080))
    window.speech[8000:] = False
    states = hidden_states(seeded("HubertModel"), window.samples)
    ours = [pool(states[layer, :25], axis=0) for layer in (2, 4) for pool in (np.mean, np.std)]
    for choice, expected in {"2,4": np.hstack(ours), "last:mean": states[4].mean(0)}.items():
        encoder = find_encoder(f"folder:{folder}@{choice}")
        assert encoder.width == len(expected)
        np.testing.assert_allclose(encoder.embed([window])[0], expected, atol=1e-4)


def test_a_long_window_is_heard_in_equal_pieces(folder):
    encoder, samples = find_encoder(f"folder:{folder}@1"), noise(62 * 16000 + 1)
    pieces = np.concatenate(encoder.frames([*map(whole, np.split(samples, 3))]))
    np.testing.assert_allclose(encoder.frames([whole(noise(999)), whole(samples)])[1], pieces)


@pytest.mark.parametrize(
    "layout", [{"max_shard_size": "40KB"}, {"old names": True}], ids=["shards", "pickled"]
)
def test_other_layouts_give_the_same_embeddings(folder, tmp_path, layout):
    other = tmp_path / "other"
    if "max_shard_size" in layout:
        seeded("HubertModel").save_pretrained(other, **layout)
        assert len(list(other.glob("*.safetensors"))) > 1
    else:
        shutil.copytree(folder, other, ignore=shutil.ignore_patterns("*.safetensors"))
        state = seeded("HubertModel").state_dict()
        for old, new in (("weight_g", "original0"), ("weight_v", "original1")):
            conv = "encoder.pos_conv_embed.conv."
            state[conv + old] = state.pop(f"{conv}parametrizations.weight.{new}")
        torch.save(state, other / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    first, second = (find_encoder(f"folder:{each}") for each in (folder, other))
    np.testing.assert_array_equal(*(each.embed([whole(noise(8000))]) for each in (first, second)))


def test_the_identity_follows_the_content_and_not_the_place(folder, tmp_path):
    encoder, window = find_encoder(f"folder:{folder}"), whole(noise(8000))
    identity, embedding = encoder.identity, encoder.embed([window])
    assert find_encoder(f"folder:{shutil.copytree(folder, tmp_path / 'a@b')}").identity == identity
    choices = ["@1", "@2", "@1,3", "@1-2:mean"]
    assert len({identity, *(find_encoder(f"folder:{folder}{c}").identity for c in choices)}) == 5
    # As an archive unpacks it: of the same size, and with the same time.
    before = (folder / "model.safetensors").stat()
    seeded("HubertModel", seed=1).save_pretrained(folder)
    os.utime(folder / "model.safetensors", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert encoder.identity != identity
    assert not np.allclose(encoder.embed([window]), embedding)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model_type": "bert"}, "is a 'bert'. Choose a Whisper"),
        ({"hidden_act": "relu"}, "cannot build this model: hidden_act"),
        ({"conv_kernel": [10]}, "cannot build this model"),
        ({"hidden_size": 64}, "does not fit its config.json"),
        ({"num_attention_heads": 5}, "does not fit its config.json"),
        ({"num_hidden_layers": 12}, "has no tensor encoder.layers.4"),
    ],
)
def test_settings_that_do_not_fit_are_refused(folder, settings, message):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | settings))
    with pytest.raises(VoxlensError, match=message):
        find_encoder(f"folder:{folder}").embed([whole(noise(8000))])


def test_a_folder_knows_the_files_that_it_was_fine_tuned_on(folder):
    assert len(find_encoder(f"folder:{folder}").heard) == 0
    write_heard(folder, np.array([7, 9], dtype=np.uint64))
    assert list(find_encoder(f"folder:{folder}@last:mean").heard) == [7, 9]


def test_damaged_or_missing_files_are_refused(folder):
    encoder, window = find_encoder(f"folder:{folder}"), whole(noise(8000))
    with pytest.raises(VoxlensError, match=r"no layer 9\. Choose from 0 to 4"):
        find_encoder(f"folder:{folder}@9").embed([window])
    state = load_file(folder / "model.safetensors")
    save_file(state | {"encoder.layer_norm.bias": torch.full([32], torch.nan)}, folder / "next")
    (folder / "next").replace(folder / "model.safetensors")
    with pytest.raises(VoxlensError, match="not all numbers"):
        encoder.embed([window])
    (folder / "model.safetensors").unlink()
    with pytest.raises(MissingWeightsError, match=r"Put the model's files in .*My Model"):
        encoder.embed([window])
    torch.save({"object": Path()}, folder / "pytorch_model.bin")
    with pytest.raises(VoxlensError, match="holds more than tensors"):
        encoder.embed([window])
    (folder / "pytorch_model.bin").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(VoxlensError, match="it is damaged"):
        encoder.embed([window])


@pytest.mark.parametrize(
    ("encoder", "kind"),
    [(wav2vec.WAV2VEC2, "Wav2Vec2"), (wav2vec.HUBERT, "Hubert"), (wav2vec.WAVLM, "WavLM")],
)
def test_the_base_models_have_the_published_layout(encoder, kind):
    with torch.device("meta"):
        theirs = getattr(transformers, f"{kind}Model")(getattr(transformers, f"{kind}Config")())
        ours = ShortWav2Vec(encoder.weights.shape, 12)
    shapes = [
        sorted(tuple(each.shape) for name, each in model.state_dict().items() if "mask" not in name)
        for model in (theirs, ours)
    ]
    assert shapes[0] == shapes[1]
    assert 4 * sum(map(np.prod, shapes[1])) == pytest.approx(encoder.weights.size, rel=1e-3)


def test_the_first_two_whispers_keep_the_identities_in_older_model_files():
    assert whisper.TINY.identity == "whisper-tiny-7ebd0e69e781-b2-d1"
    assert whisper.BASE.identity == "whisper-base-07cadb9f2567-b3-d1"
    assert find_encoder("whisper-base@1,2,3").identity == whisper.BASE.identity
