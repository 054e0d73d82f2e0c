import os
import shutil

import numpy as np
import pytest
import soundfile

from engine.classifiers.recipe import load_recipe
from engine.classifiers.recipe_tables import WindowSettings
from engine.encoders.layered import LayeredEncoder
from engine.errors import VoxlensError
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import analyse

DEFAULT = load_recipe("default")


@pytest.fixture
def embedded_windows(monkeypatch, tmp_path):
    """How many windows each call of the real encoder got, starting from an empty cache."""
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "cache"))
    calls, embed = [], LayeredEncoder.embed

    def counted(self, windows):
        calls.append(len(windows))
        return embed(self, windows)

    monkeypatch.setattr(LayeredEncoder, "embed", counted)
    return calls


@pytest.fixture
def file(tmp_path, voice):
    soundfile.write(tmp_path / "a.wav", voice["calm"][:96000], 16000)
    return tmp_path / "a.wav"


def embeddings(path, recipe=DEFAULT, **stretch):
    return analyse([Recording(path, "", **stretch)], recipe, ignore_progress)[0].speech.embeddings


def test_the_same_audio_under_another_name_comes_from_the_cache(file, embedded_windows):
    first = embeddings(file)
    np.testing.assert_array_equal(embeddings(shutil.copy(file, file.with_stem("b"))), first)
    assert len(embedded_windows) == 1


def test_new_audio_with_the_old_name_size_and_date_does_not(file, voice, embedded_windows):
    first, before = embeddings(file), file.stat()
    soundfile.write(file, voice["angry"][:96000], 16000)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not np.allclose(embeddings(file)[0], first[0])
    assert len(embedded_windows) == 2


def test_nor_does_another_stretch_setting_or_encoder(file, embedded_windows, monkeypatch):
    embeddings(file)
    embeddings(file, start=1.0)
    embeddings(file, DEFAULT.model_copy(update={"windows": WindowSettings(seconds=2)}))
    monkeypatch.setattr(LayeredEncoder, "identity", "other weights")
    monkeypatch.setattr(LayeredEncoder, "prepare", lambda *_: None)
    embeddings(file)
    assert len(embedded_windows) == 4


def test_a_damaged_cache_says_that_it_can_be_deleted(file, tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path))
    (tmp_path / "embeddings.sqlite").write_text("not a database" * 100)
    with pytest.raises(VoxlensError, match="safe to delete"):
        embeddings(file)
