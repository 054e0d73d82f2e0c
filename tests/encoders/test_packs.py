import hashlib
import json
import os
import shutil
import zipfile
from dataclasses import replace

import pytest
import torch

from engine.encoders import layered, registry
from engine.encoders.registry import find_encoder
from engine.encoders.transcriber import Transcriber
from engine.encoders.weights import PublishedWeights
from engine.errors import VoxlensError
from engine.locations import installed_weights_folder, weights_folder
from engine.workflows.packs import _models_for, pack_weights, unpack_weights
from engine.workflows.weights import add_weights, describe_weights, list_weights
from tests.encoders.toy_models import seeded

HUB = "hub:maker/toy"


def checksum(content):
    return hashlib.sha256(content).hexdigest()


def kept(folder=None):
    files = (folder or weights_folder()).rglob("*")
    return {file: file.read_bytes() for file in files if file.is_file()}


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """Moves to the machine of that name."""
    monkeypatch.setattr(layered, "_MOST_GRAPH_BYTES", 0)
    monkeypatch.setattr("engine.locations.installed_folder", lambda: tmp_path / "share")

    def move_to(name):
        monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / name))

    move_to("online")
    return move_to


@pytest.fixture
def pack(hub, tmp_path, monkeypatch, machine):
    """Of two published models that share their weights, seen from a machine with no network."""
    hub.files = {"model.safetensors": b"weights" * 1000, "config.json": b"{}"}
    plain = PublishedWeights("toy", "a/toy", "main", checksum(b"weights" * 1000), 7000, "MIT")
    whole = replace(plain, name="whole", companions={"config.json": checksum(b"{}")})
    for weights in (plain, whole):
        monkeypatch.setitem(registry.PUBLISHED_MODELS, weights.name, Transcriber(weights))
        monkeypatch.setitem(registry.TRANSCRIBERS, weights.name, Transcriber(weights))
    pack_weights(["toy", "whole", "resemblyzer"], tmp_path / "lab.voxpack")
    hub.files = {}
    machine("offline")
    return tmp_path / "lab.voxpack"


def rewrite(pack, change, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(pack) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with zipfile.ZipFile(pack, "w", method) as archive:
        for name, content in {"manifest.json": json.dumps(manifest), **members}.items():
            archive.writestr(name, content)


def substitute(content, name=None):
    """The last model's last file, with a manifest that agrees."""

    def change(manifest, members):
        file = manifest["models"][-1]["files"][-1]
        file.update(sha256=checksum(content), size=len(content), name=name or file["name"])
        members[f"files/{checksum(content)}"] = content

    return change


def last_file(**fields):
    return lambda manifest, _: manifest["models"][-1]["files"][-1].update(fields)


def test_a_pack_brings_its_models_and_their_licences_with_no_network(pack):
    with zipfile.ZipFile(pack) as archive:
        assert len(archive.namelist()) == 3
        assert json.loads(archive.read("manifest.json"))["models"][0]["licence"] == "MIT"
    for _ in range(2):
        added = unpack_weights(pack)
        assert [(each.name, each.state) for each in added] == [("toy", "ready"), ("whole", "ready")]
    assert sorted(kept().values()) == [b"weights" * 1000, b"{}"]


def test_a_pack_repairs_published_weights_and_damaged_ones_are_never_packed(pack, tmp_path):
    unpack_weights(pack)
    whole = kept()
    registry.PUBLISHED_MODELS["toy"].weights.path.write_bytes(b"rot")
    with pytest.raises(VoxlensError, match="is damaged"):
        pack_weights("toy", tmp_path / "other.voxpack")
    unpack_weights(pack)
    assert kept() == whole


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (substitute(b"[]"), "not the published whole"),
        (substitute(b"{}", "../config.json"), "damaged"),
        (substitute(b"{}", "C:config.json"), "damaged"),
        (substitute(b"{}", "COM1.json"), "damaged"),
        (lambda _, members: members.update({f"files/{checksum(b'{}')}": b"[]"}), "checksum"),
        (lambda _, members: members.popitem(), "damaged"),
        (last_file(size=1), "size is not"),
        (last_file(size=10**12), "at most 50 GB"),
        (lambda manifest, _: manifest.update(format=2, models=0), "newer Voxlens"),
        (lambda manifest, _: manifest.update(notes="x" * 10**6), "too large"),
        (lambda manifest, _: manifest["models"][1].update(name="hub:../x"), "no repository"),
        (lambda manifest, _: manifest["models"][1].update(name="trillsson4"), "is a program"),
        (lambda manifest, _: manifest["models"][1].update(uses=["ecapa"]), "another model"),
    ],
)
def test_a_pack_with_one_fault_adds_nothing(pack, change, words):
    rewrite(pack, change, zipfile.ZIP_DEFLATED)
    with pytest.raises(VoxlensError, match=words):
        unpack_weights(pack)
    assert kept() == {}


def test_a_pack_cut_short_or_with_a_changed_byte_is_refused_or_still_right(pack, machine):
    whole = pack.read_bytes()
    pack.write_bytes(whole[:-30])
    with pytest.raises(VoxlensError, match="damaged"):
        unpack_weights(pack)
    for at in [*range(0, 80, 7), 4000, *range(len(whole) - 400, len(whole), 7)]:
        machine(f"machine {at}")
        pack.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            unpack_weights(pack)
            expected = [b"weights" * 1000, b"{}"]
        except VoxlensError:
            expected = []
        assert sorted(kept().values()) == expected


def test_a_pack_for_all_users_can_be_read_by_all(pack, machine):
    before = os.umask(0o077)
    try:
        unpack_weights(pack, all_users=True)
    finally:
        os.umask(before)
    machine("another user")
    assert describe_weights("whole").ready
    assert all(path.stat().st_mode & 0o004 for path in installed_weights_folder().rglob("*"))


def test_unpublished_models_travel_and_replace_others_only_when_asked(tmp_path, machine):
    own, other, pack = tmp_path / "own", tmp_path / "other", tmp_path / "own.voxpack"
    seeded("Wav2Vec2Model").save_pretrained(own, max_shard_size="80KB")
    seeded("HubertModel").save_pretrained(other)
    add_weights(HUB, own)
    identity = find_encoder(HUB).identity
    pack_weights([f"folder:{own}@last", HUB], pack)
    shutil.rmtree(own)
    machine("offline")
    add_weights(HUB, other)
    before = kept()
    with pytest.raises(VoxlensError, match="--replace"):
        unpack_weights(pack)
    assert kept() == before
    unpack_weights(pack, replace=True)
    assert not own.exists()
    assert find_encoder(HUB).identity == find_encoder(f"folder:{own}").identity == identity
    assert "unverified" in find_encoder(HUB).description
    assert (list_weights()[-1].name, list_weights()[-1].state) == (f"folder:{own}", "ready")


def test_no_code_in_a_packed_checkpoint_runs(tmp_path, machine):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    own, pack = tmp_path / "own", tmp_path / "own.voxpack"
    seeded("HubertModel").config.save_pretrained(own)
    torch.save({"weight": Trap()}, own / "pytorch_model.bin")
    pack_weights(f"folder:{own}", pack)
    shutil.rmtree(own)
    machine("offline")
    with pytest.raises(VoxlensError, match="nothing was added"):
        unpack_weights(pack)
    assert not (tmp_path / "ran").exists()
    assert kept() == {}


def test_a_recipe_or_a_model_file_stands_for_its_encoders(tmp_path):
    from engine.classifiers.model import STARTER, load_model

    assert list(_models_for("default")) == ["whisper-tiny"]
    assert _models_for(str(STARTER)) == load_model().card.recipe.encoder_names
    for name, words in [("whisper-tinny", "none of the models"), ("voice-measures", "has files")]:
        with pytest.raises(VoxlensError, match=words):
            pack_weights(name, tmp_path / "lab.voxpack")
