from dataclasses import replace

import numpy as np
import pytest
import soundfile
from huggingface_hub import constants

from engine.classifiers.model import load_model, save_model
from engine.encoders import layered
from engine.encoders.registry import find_encoder
from engine.encoders.training.folder import HEARD, write_heard
from engine.errors import MissingWeightsError, VoxlensError
from engine.locations import weights_folder
from engine.workflows.embed import embed
from engine.workflows.weights import add_weights, describe_weights, fetch_weights, list_weights
from tests.encoders.toy_models import seeded

pytestmark = pytest.mark.usefixtures("no_weights_yet")
NAME = "hub:Maker/Toy"


@pytest.fixture
def published(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(layered, "_MOST_GRAPH_BYTES", 0)
    folder = tmp_path / "published"
    seeded("Wav2Vec2Model").save_pretrained(folder, max_shard_size="80KB")
    (folder / "modeling_toy.py").write_text("raise SystemExit")
    hub.files = {file.name: file.read_bytes() for file in folder.iterdir()}
    return folder


def test_only_settings_and_weights_are_fetched_and_then_listed(hub, published):
    fetch_weights(f"{NAME}@last")
    kept = {file.name for file in (weights_folder() / "hub" / "Maker" / "Toy").iterdir()}
    assert kept == hub.files.keys() - {"modeling_toy.py"}
    assert find_encoder(NAME).identity == find_encoder(f"folder:{published}").identity
    assert (list_weights()[-1].name, list_weights()[-1].state) == (NAME, "ready")


def test_a_published_fine_tuning_brings_the_files_that_it_heard(hub, published):
    write_heard(published, np.array([7], dtype=np.uint64))
    hub.files[HEARD] = (published / HEARD).read_bytes()
    fetch_weights(NAME)
    assert list(find_encoder(NAME).heard) == [7]
    assert "of Maker/Toy" in find_encoder(NAME).description


def test_a_model_file_that_names_the_hub_asks_it_nothing(hub, tmp_path):
    starter = load_model()
    recipe = starter.card.recipe.model_copy(update={"encoders": (f"{NAME}@2",)})
    card = starter.card.model_copy(update={"recipe": recipe})
    save_model(replace(starter, card=card), tmp_path / "theirs.voxmodel")
    with pytest.raises(MissingWeightsError, match=f"voxlens models get {NAME}"):
        load_model(tmp_path / "theirs.voxmodel")
    assert not describe_weights(NAME).ready
    assert hub.asked == []


def test_a_damaged_download_leaves_nothing(hub, published):
    shard = max(name for name in hub.files if name.endswith(".safetensors"))
    hub.damaged = {shard: bytes(len(hub.files[shard]))}
    with pytest.raises(VoxlensError, match=f"^Maker/Toy.{shard} was damaged"):
        fetch_weights(NAME)
    assert not [file for file in weights_folder().rglob("*") if file.is_file()]


def test_another_kind_of_model_is_refused_before_its_weights(hub):
    hub.files = {"config.json": b'{"model_type": "bert"}', "model.safetensors": b"large"}
    with pytest.raises(VoxlensError, match="Choose a Whisper"):
        fetch_weights(NAME)
    assert "model.safetensors" not in hub.asked


def test_with_no_network_a_folder_is_added_and_embeds(published, voice, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MissingWeightsError, match=f"voxlens models add {NAME} FOLDER"):
        fetch_weights(NAME)
    with pytest.raises(VoxlensError, match="There is no model here"):
        add_weights(NAME, tmp_path)
    add_weights(NAME, published)
    add_weights(NAME, published / "config.json")
    assert "of an unverified local copy of Maker/Toy" in find_encoder(NAME).description
    soundfile.write(tmp_path / "calm.wav", voice["calm"][:48_000], 16000)
    frame = embed(tmp_path / "calm.wav", encoder=f"{NAME}@1,3:mean")
    assert frame.columns[-1] == "e63"
    assert np.isfinite(frame["e63"]).all()
