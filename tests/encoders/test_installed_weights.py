import hashlib
import subprocess
import sys
from dataclasses import replace

import pytest

from engine.encoders.registry import find_published_model
from engine.encoders.sources.drafts import drafting
from engine.encoders.sources.included import Extra
from engine.encoders.weights import PublishedWeights
from engine.locations import find_weights, installed_weights_folder, weights_folder
from engine.progress import ignore_progress
from engine.workflows.weights import list_weights


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.locations.installed_folder", lambda: tmp_path / "share")
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "own"))
    return installed_weights_folder()


def put(file, content=b"x"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def test_what_is_installed_is_read_and_never_replaced(installed):
    file = put(installed / "toy" / "model", b"installed")
    assert find_weights("toy/model") == file
    with drafting(file) as draft:
        draft.write_bytes(b"own")
    assert find_weights("toy/model").read_bytes() == b"own"
    assert sorted(installed.rglob("*")) == [file.parent, file]
    assert file.read_bytes() == b"installed"


def test_installed_models_of_each_kind_are_ready(installed):
    names = ["whisper-tiny", "ecapa", "byols"]
    tiny, ecapa, byols = map(find_published_model, names)
    for own in (tiny._graph, ecapa._converted, byols.weights.path):
        put(installed / own.relative_to(weights_folder()))
    put(installed / "hub/maker/toy/config.json", b"{}")
    entries = {each.name: each for each in list_weights()}
    assert all(entries[name].ready for name in names)
    assert "hub:maker/toy" in entries
    assert not entries["whisper-base"].ready


def test_a_transcriber_downloads_only_what_is_not_installed(installed, monkeypatch):
    checksum = hashlib.sha256(b"x").hexdigest()
    encoder = PublishedWeights("toy", "maker/toy", "main", checksum, 1, "MIT")
    put(installed / encoder.path.relative_to(weights_folder()))
    asked = []

    def download(repository, revision, name, folder, report):
        asked.append(name)
        return put(folder / name)

    monkeypatch.setattr("engine.encoders.weights.download", download)
    weights = replace(encoder, companions={"config.json": checksum}).fetch(ignore_progress)
    assert asked == ["config.json"]
    assert weights.is_file()
    assert weights.with_name("config.json").is_file()


def test_an_installed_voxlens_says_that_it_has_no_pip(installed):
    extra = Extra("no_such_module", "Run: pip install it.")
    assert extra.need().remedy == "Run: pip install it."
    put(installed.with_name("licences") / "index.html")
    assert "takes no further packages" in extra.need().remedy


@pytest.mark.parametrize(
    ("module", "usage"), [("engine.cli", "usage: voxlens ["), ("desktop_app", "usage: voxlens-app")]
)
def test_the_modules_run_under_the_commands_names(module, usage):
    shown = subprocess.check_output([sys.executable, "-I", "-m", module, "--help"], text=True)
    assert shown.lower().startswith(usage)
