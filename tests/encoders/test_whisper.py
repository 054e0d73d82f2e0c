from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file
from transformers import WhisperConfig, WhisperFeatureExtractor
from transformers.models.whisper.modeling_whisper import WhisperEncoder

from engine.encoders import layered
from engine.encoders.networks import onnx_runtime
from engine.encoders.networks.batching import batches_by_length
from engine.encoders.networks.onnx_runtime import OnnxRuntime
from engine.encoders.networks.runtimes import TorchRuntime
from engine.encoders.whisper import TINY
from engine.progress import ignore_progress
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import cut_windows
from engine.workflows.listening.plan import FRONT_END
from tests.encoders.clips import whole

FRAME = 320


@pytest.fixture(scope="module")
def windows(voice):
    samples = np.concatenate([voice["calm"], voice["angry"]])
    return cut_windows(samples, find_speech(samples), 5)


def embedded_by_transformers(window):
    frames = len(window.samples) // FRAME
    mel = WhisperFeatureExtractor()(window.samples[: frames * FRAME], sampling_rate=16000)
    shape = {"d_model": 384, "encoder_attention_heads": 6, "encoder_ffn_dim": 1536}
    encoder = WhisperEncoder(WhisperConfig(encoder_layers=4, max_source_positions=frames, **shape))
    published = load_file(TINY.weights.fetch(ignore_progress))
    weights = {name: published[f"model.encoder.{name}"] for name in encoder.state_dict()}
    weights["embed_positions.weight"] = weights["embed_positions.weight"][:frames]
    encoder.load_state_dict(weights)
    with torch.no_grad():
        features = torch.tensor(np.array(mel.input_features))[:, :, : 2 * frames]
        states = encoder.eval()(features, output_hidden_states=True).hidden_states[1:3]
    speech = [state[0].numpy()[window.speech[FRAME // 2 :: FRAME][:frames]] for state in states]
    return np.concatenate([pooled for each in speech for pooled in (each.mean(0), each.std(0))])


def test_embeddings_match_transformers(windows):
    expected = [embedded_by_transformers(window) for window in windows[:2]]
    np.testing.assert_allclose(TINY.embed(windows[:2]), expected, atol=1e-3)


def test_an_embedding_does_not_depend_on_its_companions(windows):
    short = replace(
        windows[0], samples=windows[0].samples[:16000], speech=windows[0].speech[:16000]
    )
    loud = replace(short, samples=short.samples[::-1] * 1000)
    together = TINY.embed([loud, *windows, short, loud])
    np.testing.assert_array_equal(together[-2], TINY.embed([short])[0])
    np.testing.assert_array_equal(together[3], TINY.embed([windows[2]])[0])


def test_padded_torch_batches_match_unpadded_ones(windows):
    runtime = TorchRuntime(TINY.network())
    runtime.padding_s = 6.0
    np.testing.assert_allclose(TINY.embed_on(runtime, windows), TINY.embed(windows), atol=1e-3)


def test_a_window_has_the_same_bits_on_any_number_of_threads(windows, monkeypatch):
    TINY.prepare(ignore_progress)
    runtime, found = OnnxRuntime(TINY._graph), []
    for cores in (1, 2, 3, 64):
        monkeypatch.setattr(onnx_runtime, "usable_cores", lambda cores=cores: cores)
        found.append([TINY.embed_on(runtime, [window]) for window in windows[:3]])
    assert sorted(runtime._sessions) == [1, 2, 3, 4]
    np.testing.assert_array_equal(found[1:], found[:1] * 3)


@pytest.mark.parametrize(
    ("length", "speech"),
    [(FRAME, slice(None)), (30 * 16000, slice(-FRAME, None)), (31 * 16000, slice(16000))],
    ids=["one frame", "the last position", "a piece without speech"],
)
def test_the_graph_matches_torch_at_the_edges(voice, length, speech):
    marks = np.zeros(length, dtype=bool)
    marks[speech] = True
    window = replace(whole(np.resize(voice["angry"][16000:], length)), speech=marks)
    expected = TINY.embed_on(TorchRuntime(TINY.network()), [window])
    np.testing.assert_allclose(TINY.embed([window]), expected, atol=1e-3)


def test_cached_embeddings_and_saved_models_are_retired_when_embeddings_move(windows):
    """If this fails, raise FRONT_END or the encoder's _DEFINITION, then update the values."""
    assert (FRONT_END, layered._DEFINITION) == (3, 1)
    assert (len(windows), windows[1].span) == (8, (87072, 136160))
    np.testing.assert_allclose(
        TINY.embed(windows[1:2])[0, ::256], [0.941, 0.64, 0.135, 0.666, 0.703, 0.215], atol=2e-3
    )


@given(st.lists(st.integers(1, 300)), st.integers(1, 50), st.integers(1, 1000))
def test_batches_hold_each_clip_once_with_padding_of_its_own(lengths, step, budget):
    batches = batches_by_length(lengths, step, budget)
    assert sorted(i for batch in batches for i in batch.members) == list(range(len(lengths)))
    for members, length in batches:
        assert all(length == step * np.ceil(lengths[index] / step) for index in members)
        assert len(members) == 1 or len(members) * length <= budget
