"""With seeded weights in the published layout. They say nothing of the real ones' accuracy."""

import hashlib
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch
from speechbrain.inference.classifiers import EncoderClassifier
from speechbrain.lobes.features import Fbank
from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
from speechbrain.processing.features import InputNormalization

from engine.encoders import speakers
from engine.encoders.ecapa import ECAPA, Ecapa
from engine.encoders.ecapa_network import EcapaNetwork
from engine.errors import VoxlensError
from engine.workflows.automatic_tiers import turns_tier
from engine.workflows.weights import add_weights, weights_ready


@pytest.fixture(autouse=True)
def no_weights_yet(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))


@pytest.fixture(scope="module")
def tdnn():
    torch.manual_seed(0)
    return ECAPA_TDNN(80, channels=[1024, 1024, 1024, 1024, 3072])


@pytest.fixture(scope="module")
def checkpoint(tdnn, tmp_path_factory):
    path = tmp_path_factory.mktemp("seeded") / "embedding_model.ckpt"
    torch.save(tdnn.state_dict(), path)
    return path


@pytest.fixture
def seeded(checkpoint):
    checksum = hashlib.sha256(checkpoint.read_bytes()).hexdigest()
    return Ecapa(replace(ECAPA.weights, name="seeded", repository="test/seeded", sha256=checksum))


def test_embeddings_equal_speechbrains_own(tdnn, checkpoint, seeded, voice):
    clips = voice["calm"][:51200].reshape(2, -1)
    modules = {
        "compute_features": Fbank(n_mels=80),
        "mean_var_norm": InputNormalization(norm_type="sentence", std_norm=False),
        "embedding_model": tdnn,
        "classifier": torch.nn.Identity(),
    }
    theirs = EncoderClassifier(modules, {}, run_opts={"device": "cpu"})
    expected = torch.nn.functional.normalize(theirs.encode_batch(torch.from_numpy(clips))[:, 0])
    seeded.weights.add(checkpoint)
    np.testing.assert_allclose(next(seeded.embed([clips])), expected, atol=1e-5)
    assert checkpoint.stat().st_size == pytest.approx(ECAPA.weights.size, rel=1e-3)


def test_turns_use_it_once_it_is_here(checkpoint, seeded, voice, tmp_path, monkeypatch):
    monkeypatch.setattr(speakers, "ECAPA", seeded)
    assert speakers.best_voice_model() is speakers.BUNDLED_VOICES
    seeded.weights.add(checkpoint)
    assert speakers.best_voice_model() is speakers.ECAPA_VOICES
    soundfile.write(tmp_path / "talk.wav", voice["calm"][:64000], 16000)
    labels = {each.label for each in turns_tier(tmp_path / "talk.wav", 2).segments}
    assert labels == {"speaker 1", "speaker 2"}


def test_other_weights_cannot_take_its_name(checkpoint):
    with pytest.raises(VoxlensError, match="checksum differs"):
        add_weights("ecapa", checkpoint)
    assert not weights_ready("ecapa")


@pytest.mark.parametrize(
    ("content", "error"), [({}, RuntimeError), ({"object": Path()}, pickle.UnpicklingError)]
)
def test_loading_needs_every_tensor_and_nothing_but_tensors(tmp_path, content, error):
    torch.save(content, tmp_path / "other.ckpt")
    with pytest.raises(error):
        EcapaNetwork(tmp_path / "other.ckpt")
