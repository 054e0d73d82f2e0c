import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.encoders.layers import as_ranges, parse_layers
from engine.encoders.registry import ENCODERS, encoder_name, find_encoder
from engine.errors import VoxlensError
from engine.workflows.weights import add_weights, describe_weights, fetch_weights, list_weights
from tests.encoders.clips import whole


@pytest.mark.parametrize(
    ("given_name", "name"),
    [
        (" Whisper-Tiny ", "whisper-tiny"),
        ("whisper-small @ 6, 2-4, 3", "whisper-small@2-4,6"),
        ("hubert-base@LAST:Mean", "hubert-base@last:mean"),
        ("HUB:Org/WavLM-large@20-24", "hub:Org/WavLM-large@20-24"),
        (r"folder:C:\Models\Mine@all", r"folder:C:\Models\Mine@all"),
        ("folder:/home/me@lab/Mine", "folder:/home/me@lab/Mine"),
    ],
)
def test_a_name_has_one_spelling(given_name, name):
    assert encoder_name(given_name) == encoder_name(name) == name


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("whisper", "Choose from: whisper-tiny, .* or give hub:ORG/NAME"),
        ("whisper-tiny@5", "no layer 5. Choose from 0 to 4"),
        ("whisper-tiny@", "chooses no layers"),
        ("whisper-tiny@2:max", "chooses no layers"),
        ("ecapa@2", "has no layers to choose"),
        ("hub:wavlm", "names no repository"),
        ("hub:../name", "names no repository"),
        ("folder:", "Give a path"),
        (r"folder:\\server\share", "on another machine"),
    ],
)
def test_a_bad_name_says_what_to_write(name, message):
    with pytest.raises(VoxlensError, match=message):
        find_encoder(name)


@given(st.sets(st.integers(0, 24), min_size=1))
def test_ranges_read_back_as_they_were_written(numbers):
    layers = tuple(sorted(numbers))
    assert parse_layers(as_ranges(layers)).among(24, "toy") == layers


def test_the_listing_says_what_a_fresh_machine_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path))
    monkeypatch.setitem(sys.modules, "opensmile", None)
    entries = {each.name: each for each in list_weights()}
    assert entries.keys() > ENCODERS.keys()
    assert all(each.licence and each.ready != bool(each.needs) for each in entries.values())
    assert [name for name in entries if entries[name].ready] == ["resemblyzer", "voice-measures"]
    ecapa, egemaps = entries["ecapa"], entries["egemaps"]
    assert (ecapa.size_text, ecapa.state, ecapa.can_get) == ("83 MB", "not downloaded", True)
    assert (egemaps.state, egemaps.can_get, egemaps.can_add) == ("needs an extra", False, False)
    assert describe_weights(f"folder:{tmp_path}@2").state == "needs a file"
    for attempt in (fetch_weights, lambda name: add_weights(name, tmp_path)):
        with pytest.raises(VoxlensError, match="pip install opensmile"):
            attempt("egemaps")


def test_listing_loads_no_heavy_library():
    code = "import sys, engine.workflows.weights as w; w.list_weights(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "engine.encoders.registry" in loaded
    assert not {"torch", "transformers", "scipy", "pandas", "huggingface_hub"} & {*loaded.split()}


@pytest.mark.parametrize(
    "name", ["whisper-tiny", "resemblyzer", "voice-measures", "egemaps", "compare"]
)
def test_any_window_gives_numbers_of_its_own(name, voice):
    encoder = find_encoder(name)
    if describe_weights(name).state == "needs an extra":
        pytest.skip("openSMILE is not installed")
    speech = voice["calm"][8000:24_000]
    unmarked = whole(speech)
    unmarked.speech[:] = False
    windows = [*map(whole, [speech, speech[:1], speech[:500], 0 * speech, 50 * speech]), unmarked]
    embeddings = encoder.embed(windows)
    assert (embeddings.shape, embeddings.dtype) == ((6, encoder.width), np.float32)
    assert np.isfinite(embeddings).all()
    np.testing.assert_allclose(encoder.embed(windows[:1]), embeddings[:1], atol=1e-5)
    assert encoder.embed([]).shape == (0, encoder.width)
    if encoder.frame_width:
        frames = encoder.frames(windows)
        assert all(len(each) and each.shape[1] == encoder.frame_width for each in frames)
