"""With seeded weights in the published layout. They say nothing of the real ones' accuracy."""

import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch
from speechbrain.inference.classifiers import EncoderClassifier
from speechbrain.lobes.features import Fbank
from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
from speechbrain.lobes.models.Xvector import Xvector
from speechbrain.processing.features import InputNormalization

from engine.encoders import speaker_vectors, voice_models
from engine.encoders.device import arithmetic, run_on
from engine.encoders.ecapa import ECAPA
from engine.encoders.networks import tdnn_checkpoints
from engine.encoders.weights import sha256_of
from engine.encoders.xvector import XVECTOR
from engine.errors import VoxlensError
from engine.workflows.annotation.automatic_tiers import turns_tier
from engine.workflows.weights import add_weights, describe_weights
from tests.encoders.clips import whole
from tests.encoders.pretend_gpu import pretend_gpu

pytestmark = pytest.mark.usefixtures("no_weights_yet")
NETWORKS = {
    "ecapa": (ECAPA, 80, lambda: ECAPA_TDNN(80, channels=[1024, 1024, 1024, 1024, 3072])),
    "xvector": (XVECTOR, 24, lambda: Xvector(in_channels=24)),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """By name: the encoder under a test's name, its checkpoint, and SpeechBrain's own pipeline."""

    @cache
    def save(name):
        encoder, mels, build = NETWORKS[name]
        torch.manual_seed(0)
        tdnn, path = build(), tmp_path_factory.mktemp(name) / "embedding_model.ckpt"
        # Untrained norms would let the signal fade until every clip gave the same vector.
        with torch.no_grad():
            for module in tdnn.modules():
                module.momentum = None
                if isinstance(module, torch.nn.BatchNorm1d):
                    module.weight.uniform_(-1.5, 1.5)
                    module.bias.normal_(0, 0.3)
            tdnn(10 * torch.randn(4, 50, mels))
        torch.save(tdnn.state_dict(), path)
        modules = {
            "compute_features": Fbank(n_mels=mels),
            "mean_var_norm": InputNormalization(norm_type="sentence", std_norm=False),
            "embedding_model": tdnn,
            "classifier": torch.nn.Identity(),
        }
        weights = replace(encoder.weights, name="seeded", repository="a/b", sha256=sha256_of(path))
        theirs = EncoderClassifier(modules, {}, run_opts={"device": "cpu"})
        return replace(encoder, weights=weights), path, theirs

    return save


@pytest.mark.parametrize("name", NETWORKS)
def test_embeddings_equal_speechbrains_own(name, saved, voice):
    encoder, checkpoint, theirs = saved(name)
    encoder.weights.add(checkpoint)
    clips = np.split(voice["calm"][:40_000], [12_000, 27_950])
    expected = np.array([theirs.encode_batch(torch.from_numpy(clip))[0, 0] for clip in clips])
    found = encoder.embed([*map(whole, clips)])
    np.testing.assert_allclose(found, expected, atol=1e-3)
    assert np.abs(found[0] - found[1]).max() > 0.1
    np.testing.assert_array_equal(encoder.embed([*map(whole, clips)]), found)
    assert checkpoint.stat().st_size == pytest.approx(encoder.weights.size, rel=5e-3)
    assert np.isfinite(encoder.embed([whole([0.1])])).all()


@pytest.mark.parametrize("name", NETWORKS)
def test_the_gpu_gives_the_same_vectors(name, saved, voice):
    encoder, checkpoint, _ = saved(name)
    encoder.weights.add(checkpoint)
    windows = [whole(voice["calm"][start : start + 1600]) for start in (16_000, 24_000)]
    with pretend_gpu():
        found, used = run_on("cuda", lambda: replace(encoder).embed(windows))
    expected = encoder.embed(windows)
    assert used == arithmetic("cuda")
    assert 0 < np.linalg.norm(found - expected) < 0.02 * np.linalg.norm(expected)


def test_a_long_window_gets_the_mean_of_its_pieces(saved, voice, monkeypatch):
    encoder, checkpoint, _ = saved("xvector")
    encoder.weights.add(checkpoint)
    monkeypatch.setattr(speaker_vectors, "LONGEST", 16_000)
    samples = voice["calm"][:36_000]
    found = encoder.embed([whole(samples), *map(whole, np.split(samples, 3))])
    np.testing.assert_allclose(found[0], found[1:].mean(axis=0), atol=1e-4)


def test_turns_use_it_once_it_is_here(saved, voice, tmp_path, monkeypatch):
    seeded, checkpoint, _ = saved("ecapa")
    monkeypatch.setattr(voice_models, "ECAPA", seeded)
    assert voice_models.best_voice_model() is voice_models.BUNDLED_VOICES
    seeded.weights.add(checkpoint)
    assert voice_models.best_voice_model() is voice_models.ECAPA_VOICES
    soundfile.write(tmp_path / "talk.wav", voice["calm"][:64000], 16000)
    labels = {each.label for each in turns_tier(tmp_path / "talk.wav", 2).segments}
    assert labels == {"speaker 1", "speaker 2"}


def test_other_weights_cannot_take_its_name(saved):
    with pytest.raises(VoxlensError, match="checksum differs"):
        add_weights("ecapa", saved("ecapa")[1])
    assert not describe_weights("ecapa").ready


@pytest.mark.parametrize(
    ("content", "error"), [({}, RuntimeError), ({"object": Path()}, pickle.UnpicklingError)]
)
def test_loading_needs_every_tensor_and_nothing_but_tensors(tmp_path, content, error):
    torch.save(content, tmp_path / "other.ckpt")
    with pytest.raises(error):
        tdnn_checkpoints.xvector(tmp_path / "other.ckpt")
