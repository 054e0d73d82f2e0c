"""A kernel head keeps its training windows, which a withdrawal must reach."""

import shutil

import pytest

import voxlens
from engine.classifiers.recipe import Recipe
from engine.classifiers.traces import without_traces
from engine.workflows.models.library import list_models, open_model

MEMBERS = [{"head": {"name": "kernel-ridge"}}, {"head": {"name": "svm"}}]


@pytest.mark.parametrize("trained_in", ["study", "copy"])
def test_no_kept_model_holds_them_afterwards(trained_in, small_cohort, tmp_path):
    rows, study = small_cohort.groupby(["speaker", "stress"]).head(1)[:8], tmp_path / "study"
    rows.to_csv(tmp_path / "cohort.csv", index=False)
    voxlens.import_study(study, tmp_path / "cohort.csv")
    shutil.copytree(study, tmp_path / "copy")
    recipe = Recipe(name="kernels", head={"name": "ensemble", "members": MEMBERS})
    assert "can identify voices" in recipe.sharing_caution
    model = voxlens.train(tmp_path / trained_in, target="stress", recipe=recipe)
    traces = [row[:8].tobytes() for at in "01" for row in model.parameters[f"{at}.vectors"]]
    traces += [mark.tobytes() for mark in model.heard]

    def held_in(folder):
        content = b"".join(file.read_bytes() for file in folder.glob("study.sqlite*"))
        return sum(trace in content for trace in traces)

    # A page's end may fall within one.
    assert held_in(tmp_path / trained_in) > 0.8 * len(traces)
    voxlens.withdraw(study, rows["speaker"].iloc[0])
    voxlens.merge_study(study, tmp_path / "copy")
    assert held_in(study) == 0
    (kept,) = (each for each in list_models(study) if each.outdated)
    assert open_model(kept.source, even_outdated=True).card == model.card


@pytest.mark.parametrize("content", [b"\xff" * 20, b"\2" + bytes(7) + b"[]"])
def test_a_damaged_model_is_not_kept(content):
    assert without_traces(content) is None
