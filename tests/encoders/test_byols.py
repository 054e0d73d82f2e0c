import hashlib
import subprocess

import numpy as np
import pytest
import torch
import torchaudio

from engine.encoders.byols import BYOLS, PublishedHybridByols
from engine.encoders.device import arithmetic, run_on
from engine.encoders.networks.byols_spectra import log_mel
from engine.encoders.sources.byols import PublishedByols
from engine.errors import MissingWeightsError, VoxlensError
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window
from tests.encoders.pretend_gpu import pretend_gpu

# What the publisher's network and torchaudio give for `seeded()` and the first 2 s of calm speech.
PUBLISHERS = [0.2565, 0.8067, -0.44, 3.5366, 0.9356, 1.2792, 3.7126, 1.2161]


def published_layout():
    shapes = {}
    stages = [(1, 64, 7, 1), (64, 256, 3, 3), (256, 512, 3, 6)]
    for stage, (before, width, kernel, heads) in enumerate(stages):
        own = {"0.weight": (width, before, kernel, kernel), "0.bias": (width,)}
        for norm in ("1", "2.layers.0.0.norm", "2.layers.0.1.norm"):
            own |= dict.fromkeys([f"{norm}.g", f"{norm}.b"], (1, width, 1, 1))
        for name, outputs in [("to_q", 64 * heads), ("to_kv", 128 * heads)]:
            net = f"2.layers.0.0.fn.{name}.net"
            own |= {f"{net}.0.weight": (width, 1, 3, 3), f"{net}.2.weight": (outputs, width, 1, 1)}
            parts = ("weight", "bias", "running_mean", "running_var")
            own |= {f"{net}.1.{part}": (width,) for part in parts}
            own[f"{net}.1.num_batches_tracked"] = ()
        for name, outputs, inputs in [
            ("2.layers.0.0.fn.to_out.0", width, 64 * heads),
            ("2.layers.0.1.fn.net.0", 4 * width, width),
            ("2.layers.0.1.fn.net.3", width, 4 * width),
        ]:
            own |= {f"{name}.weight": (outputs, inputs, 1, 1), f"{name}.bias": (outputs,)}
        shapes |= {f"layers.{stage}.{name}": shape for name, shape in own.items()}
    return shapes


def seeded():
    random, state = np.random.RandomState(0), {}
    for name, shape in published_layout().items():
        if not shape:
            state[name] = torch.tensor(7)
        elif name.endswith((".g", "running_var", "net.1.weight")):
            state[name] = torch.tensor(random.uniform(0.5, 1.5, shape)).float()
        else:
            scale = np.prod(shape[1:]) ** -0.5 if name.endswith("weight") else 0.2
            state[name] = torch.tensor(random.normal(0, scale, shape)).float()
    return state


def window(samples):
    return Window(Span(0, len(samples)), samples, np.ones(len(samples), dtype=bool), 0.0)


@pytest.fixture(autouse=True)
def private_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))


@pytest.fixture
def added(tmp_path):
    """The real encoder, expecting another file's hash, as git itself gives it."""

    def add(state):
        file = tmp_path / "checkpoint.pth"
        torch.save(state, file)
        blob = subprocess.check_output(["git", "hash-object", file], text=True).strip()
        encoder = PublishedHybridByols(PublishedByols(blob))
        encoder.weights.add(file)
        return encoder

    return add


def test_the_spectrogram_is_torchaudios(voice):
    samples = voice["angry"][:30_011]
    mel = torchaudio.transforms.MelSpectrogram(16000, 1024, 400, 160, 60, 7800, n_mels=64)
    expected = (mel(torch.from_numpy(samples)) + torch.finfo().eps).log()
    np.testing.assert_allclose(log_mel(samples), expected, atol=2e-3)


def test_seeded_weights_in_the_published_layout_give_the_publishers_embedding(added, voice):
    state = seeded()
    learnt = [x for name, x in state.items() if "running" not in name and x.ndim]
    assert (len(state), sum(x.numel() for x in learnt)) == (84, 5_012_992)
    encoder, speech = added(state), voice["calm"]
    windows = [
        window(speech[at : at + length]) for at, length in [(0, 32000), (9000, 32000), (0, 7)]
    ]
    embeddings, frames = encoder.embed(windows), encoder.frames(windows)
    assert encoder.identity.endswith("-d1")
    np.testing.assert_allclose(embeddings[0, 100::270], PUBLISHERS, atol=1e-3)
    assert [each.shape for each in frames] == [(13, 2048), (13, 2048), (1, 2048)]
    np.testing.assert_allclose(embeddings, [x.mean(0) + x.max(0) for x in frames], atol=1e-5)
    np.testing.assert_allclose(encoder.embed(windows[1:2])[0], embeddings[1], atol=1e-4)
    assert encoder.embed([]).shape == (0, 2048)


def test_a_long_window_is_heard_in_pieces_in_order(added, voice, monkeypatch):
    monkeypatch.setattr("engine.encoders.byols._LONGEST", 16000)
    encoder, speech = added(seeded()), voice["calm"][:24001]
    whole, *pieces = encoder.frames([window(x) for x in (speech, speech[:12000], speech[12000:])])
    np.testing.assert_allclose(whole, np.concatenate(pieces), atol=1e-4)


def test_only_the_published_file_goes_by_its_name(tmp_path, voice):
    torch.save({"layers.0.0.bias": torch.zeros(64)}, tmp_path / "other.pth")
    with pytest.raises(VoxlensError, match=r"checksum differs.*byols-alpha2"):
        BYOLS.weights.add(tmp_path / "other.pth")
    assert (BYOLS.width, BYOLS.identity) == (2048, "byols-74a0ba660727-d1")
    with pytest.raises(MissingWeightsError, match=r"serab-byols.*voxlens models add byols FILE"):
        BYOLS.embed([window(voice["calm"])])


@pytest.mark.parametrize("change", [{"extra": torch.zeros(1)}, {"code": hashlib.md5}, None])
def test_a_checkpoint_with_more_or_less_than_the_network_is_refused(added, voice, change):
    state = seeded() | (change or {})
    if not change:
        del state["layers.2.1.g"]
    with pytest.raises(VoxlensError, match="not the tensors of a BYOL-S"):
        added(state).embed([window(voice["calm"])])


def test_the_gpu_gives_the_same_embedding(added, voice):
    encoder, windows = added(seeded()), [window(voice["calm"][16_000:20_000])]
    with pretend_gpu():
        found, used = run_on("cuda", lambda: encoder.embed(windows))
    expected = encoder.embed(windows)
    assert used == arithmetic("cuda")
    assert 0 < np.linalg.norm(found - expected) < 0.01 * np.linalg.norm(expected)
