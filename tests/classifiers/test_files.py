import pickle
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy

from engine.classifiers.model import STARTER, load_model, save_model
from engine.classifiers.recipe import load_recipe, recipe_names
from engine.errors import VoxlensError


def test_shipped_recipes_load_under_their_names():
    assert [load_recipe(name.upper()).name for name in recipe_names()] == recipe_names()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_recipe_reads_as_any_editor_saves_it(tmp_path, encoding):
    text = 'description = "Für Gespräche"\r\n[head]\r\nname = "Linear"\r\nl2 = 0.5\r\n'
    (tmp_path / "ours.toml").write_bytes(text.encode(encoding))
    recipe = load_recipe(tmp_path / "ours.toml")
    assert (recipe.name, recipe.description, recipe.head.l2) == ("ours", "Für Gespräche", 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "newer Voxlens"),
        ("[windows]\nsecs = 3", "windows.secs: no such setting"),
        ("[windows]\nseconds = 60", "windows.seconds: .* 29"),
        ('encoders = ["hubris"]', "Choose from: whisper-tiny"),
        ('[head]\nname = "oracle"', "one of linear"),
        ('[head]\nname = "linear"\nl2 = -1', "l2: .* greater than 0"),
        ("encoders = [", "not valid TOML"),
    ],
)
def test_a_bad_recipe_says_which_setting(tmp_path, text, message):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(VoxlensError, match=message):
        load_recipe(tmp_path / "ours.toml")


def test_the_starter_is_small_and_says_what_it_learnt_from():
    card = load_model().card
    assert STARTER.stat().st_size < 200_000
    assert "acted emotion" in card.notice
    assert card.cohorts == ("crema-d/cohort.csv", "emodb/cohort.csv")
    assert card.needs_baseline
    assert card.recipe == load_recipe("starter")


def test_a_model_is_saved_whole(tmp_path):
    save_model(load_model(), tmp_path / "copy.voxmodel")
    assert load_model(tmp_path / "copy.voxmodel").card == load_model().card
    copied = safetensors.numpy.load_file(tmp_path / "copy.voxmodel")
    np.testing.assert_equal(copied, safetensors.numpy.load_file(STARTER))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        pickle.dumps([1]),
        STARTER.read_bytes()[:9000],
        safetensors.numpy.save({"a": np.ones(1)}),
    ],
    ids=["empty", "pickle", "cut off", "other safetensors"],
)
def test_other_files_are_not_models(tmp_path, content):
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(VoxlensError, match="not a model that Voxlens can use"):
        load_model(tmp_path / "m")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "newer Voxlens"), ({"encoder_identities": ("x",)}, "another version of its")],
)
def test_a_model_that_would_score_wrongly_is_refused(tmp_path, change, message):
    starter = load_model()
    save_model(replace(starter, card=starter.card.model_copy(update=change)), tmp_path / "m")
    with pytest.raises(VoxlensError, match=message):
        load_model(tmp_path / "m")
