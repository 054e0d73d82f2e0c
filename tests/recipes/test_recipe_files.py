from collections import Counter

import pytest

from engine.classifiers.heads.linear import LinearHead
from engine.classifiers.recipe import expand_recipes, load_recipe
from engine.errors import MissingWeightsError, VoxlensError
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.recipe_list import list_recipes


def test_the_families_have_every_row_of_the_papers_tables():
    assert [each.encoders for each in expand_recipes("confounds-*")] == [
        ("egemaps",),
        ("trillsson4",),
    ]
    # Nine rows by three lengths, and frames for the six rows with BYOL-S at two lengths.
    stress = Counter(each.head.name for each in expand_recipes("STRESS-*"))
    assert stress == {"svm": 27, "mlp": 27, "transformer": 12}
    fuser = Counter(len(each.encoders) for each in expand_recipes(["fuser-*", "fuser-xvector-svm"]))
    assert fuser == {1: 3 * 4, 2: 3 * 4, 3: 4}
    best = load_recipe("stress-alpha2+ecapa-3s-transformer")
    assert (best.encoder_names, best.windows.seconds) == (("byols-alpha2", "ecapa"), 3)
    assert "whole recording" in best.live_obstacle


def test_extending_swaps_the_encoders_and_keeps_the_rest(written):
    parent = load_recipe("stress-byols+ecapa-5s-mlp")
    ours = load_recipe(
        written(
            'extends = "stress-byols+ecapa-5s-mlp"\nencoders = ["Whisper-Base"]\n'
            'speaker.encoders = ["resemblyzer"]\nhead.units = 64'
        )
    )
    assert (ours.name, ours.encoder_names) == ("ours", ("whisper-base", "resemblyzer"))
    assert (ours.windows, ours.speaker.source) == (parent.windows, "recording")
    assert ours.head == parent.head.model_copy(update={"units": 64})
    assert "BYOL" not in ours.description
    plain = load_recipe(
        written('extends = "ours.toml"\nspeaker = false\nhead.name = "linear"', "plain.toml")
    )
    assert (plain.speaker, plain.head.name, plain.encoders) == (None, "linear", ("whisper-base",))


def test_extending_a_pattern_or_offering_choices_makes_a_family(written):
    file = written(
        'extends = "fuser-xvector+emohubert-*"\nwithout = ["*-c"]\n[[choices]]\n'
        'a.encoders = ["whisper-tiny", "egemaps"]\nb.encoders = ["ecapa", "folder:Mine"]\nc = {}'
    )
    family = {each.name: each for each in expand_recipes(file)}
    fusions = ["early", "average", "concatenation", "fuser"]
    assert list(family) == [f"ours-{label}-{fusion}" for label in "ab" for fusion in fusions]
    assert family["ours-b-fuser"].head.fusion == "fuser"
    assert family["ours-b-fuser"].encoders == ("ecapa", f"folder:{file.parent / 'Mine'}")
    with pytest.raises(VoxlensError, match="stands for 8 recipes"):
        load_recipe(file)


def test_letter_case_changes_nothing(written):
    text = 'extends = "stress-byols-5s-svm"\nencoders = "Whisper-Base"\nhead.name = "SVM"\n'
    ours = load_recipe(written(text + 'windows.cut = "Whole"\naggregate = "VOTE"'))
    assert ours.head == load_recipe("stress-byols-5s-svm").head
    assert (ours.encoders, ours.windows.cut, ours.aggregate) == (("whisper-base",), "whole", "vote")
    assert load_recipe(written('head = {name = "cnn", fusion = "FuSeR"}')).head.fusion == "fuser"


def test_a_head_with_no_name_is_linear(written):
    assert load_recipe(written("head.l2 = 2")).head == LinearHead(l2=2)
    child = written('extends = "ours.toml"\nhead = {name = "linear", ridge = 3}', "child.toml")
    assert load_recipe(child).head == LinearHead(l2=2, ridge=3)


def test_folds_of_ones_own_replace_an_inherited_split(written):
    ours = load_recipe(written('extends = "stress-byols-5s-svm"\nevaluation.folds = "loso"'))
    assert (ours.evaluation.folds, ours.evaluation.split) == ("loso", None)


def test_without_also_leaves_out_what_a_pattern_gave(written):
    file = written('extends = "fuser-xvector-*"\nwithout = ["*-SVM", "ours-f*"]')
    assert [each.name for each in expand_recipes(file)] == ["ours-cnn"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "ours.toml"', "in a circle"),
        ('extends = "fusor-*"', "no recipe called 'fusor-"),
        ('extends = "/elsewhere/theirs.toml"', "a path from this folder"),
        ("choices = [{a = 1}]", "must be a table"),
        ('without = "x"', "must be a list"),
        ('without = ["*"]', "leave no recipe"),
        ("choices = [" + "{a = {}, b = {}}," * 8 + "]", "over 200"),
        ('evaluation.split = "60-15-25"', "shares written as"),
        pytest.param(f'extends = "{"a" * 300}"', "no recipe called", id="unreachable"),
        ("encoders = []", "at least one encoder"),
        ('windows.remainder = "drop"', "needs cut"),
        ("windows.gap = 0.1", "unless cut"),
        ("subtract_baseline = false\n[baseline]", "use none"),
    ],
)
def test_a_bad_file_says_why(written, text, message):
    with pytest.raises(VoxlensError, match=message):
        expand_recipes(written(text))


def test_a_folder_that_cannot_be_reached_is_a_need(written):
    (need,) = list_recipes(written(f'encoders = ["folder:{"a" * 300}"]'))[0].needs.values()
    assert need.startswith("Put the model's files in")


def test_two_recipes_may_not_share_a_name(written):
    with pytest.raises(VoxlensError, match="Two recipes are called 'default'"):
        expand_recipes(["default", written("windows.seconds = 2", "default.toml")])


def test_all_that_a_recipe_lacks_is_said_before_any_audio_is_read(written, tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))
    name = "fuser-xvector+emohubert+trillsson4-fuser"
    rows = "".join(f"gone{i}.wav,{i},{i % 2}\n" for i in range(10))
    with pytest.raises(MissingWeightsError, match=r"(?s)encoder emohubert.*encoder trillsson4"):
        evaluate(written(f"file,speaker,y\n{rows}", "t.csv"), target="y", recipe=name)
    assert list(list_recipes(name)[0].needs) == ["xvector", "emohubert", "trillsson4"]
