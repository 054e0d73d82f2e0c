from dataclasses import replace

import pytest

from engine.classifiers.model import STARTER, load_model, save_model
from engine.errors import VoxlensError
from engine.reports.sections.model_card import why_not_comparable
from engine.study.store.study import open_study
from engine.workflows.models.comparison import ALL_HEARD, try_models
from engine.workflows.models.library import (
    export_model,
    import_model,
    list_models,
    open_model,
    remove_model,
)
from engine.workflows.models.sources import Origin
from engine.workflows.models.trials import NOT_ABOVE_CHANCE
from engine.workflows.study.withdrawal import withdraw
from engine.workflows.train import train


def renamed(path, name, notice="Theirs."):
    model = load_model()
    card = model.card.model_copy(update={"name": name, "notice": notice})
    save_model(replace(model, card=card), path)
    return path


def test_a_model_is_imported_once_and_never_over_another(tmp_path, library):
    first = import_model(renamed(tmp_path / "a.voxmodel", "Theirs"))
    assert import_model(tmp_path / "a.voxmodel") == first == library / "Theirs.voxmodel"
    import_model(renamed(tmp_path / "b.voxmodel", "theirs", "Another."))
    assert [each.name for each in list_models()] == ["starter", "Theirs", "theirs (2)"]
    remove_model(first)
    assert [each.name for each in list_models()] == ["starter", "theirs (2)"]
    with pytest.raises(VoxlensError, match="not in the library"):
        remove_model(tmp_path / "a.voxmodel")
    assert (tmp_path / "a.voxmodel").exists()


@pytest.mark.parametrize(
    "name", ["../../up", "a\\b: c?", "", ".hidden", "NUL", "ü" * 400, "starter"]
)
def test_any_name_on_a_card_stays_in_the_library_and_apart_from_the_starter(
    name, tmp_path, library
):
    copy = import_model(renamed(tmp_path / "a.voxmodel", name))
    assert list(library.iterdir()) == [copy]
    starter, imported = list_models()
    assert imported.name != starter.name
    assert open_model(imported.source).name == name


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", STARTER.read_bytes()[:-100]], ids=len)
def test_a_bad_file_is_refused_by_name(content, tmp_path):
    (tmp_path / "bad.voxmodel").write_bytes(content)
    with pytest.raises(VoxlensError, match=r"bad\.voxmodel: This is not a model"):
        import_model(tmp_path / "bad.voxmodel")
    assert len(list_models()) == 1


def test_a_withdrawal_outdates_the_model_and_its_imported_copy(folder, trained, tmp_path):
    _, kept = list_models(folder)
    export_model(kept.source, tmp_path / "out.voxmodel")
    assert load_model(import_model(tmp_path / "out.voxmodel")).card == trained.model.card
    with open_study(folder) as study:
        withdraw(study, "Osric")
    assert [(each.origin, each.outdated) for each in list_models(folder)] == [
        (Origin.STARTER, False),
        (Origin.STUDY, True),
        (Origin.LIBRARY, True),
    ]
    with pytest.raises(VoxlensError, match="has withdrawn"):
        export_model(kept.source, tmp_path / "again.voxmodel")


def test_models_are_tried_only_on_speakers_that_they_never_heard(folder, trained):
    models = {"ours": trained.model, "starter": load_model()}
    trials = try_models(models, folder, target="condition", positive="load")
    assert str(trials["ours"]) == ALL_HEARD
    assert trials["starter"].speakers == 5
    assert NOT_ABOVE_CHANCE not in trials["starter"].cautions


def test_models_that_heard_different_speakers_are_compared_on_the_rest(small_cohort, tmp_path):
    rows, speakers = (
        small_cohort.groupby(["speaker", "stress"]).head(2),
        small_cohort["speaker"].unique(),
    )
    models = {}
    for name, own in {"first": speakers[:2], "second": speakers[2:4]}.items():
        rows[rows["speaker"].isin(own)].to_csv(tmp_path / "part.csv", index=False)
        models[name] = train(tmp_path / "part.csv", target="stress")
    rows[rows["speaker"].isin(speakers[:7])].to_csv(tmp_path / "all.csv", index=False)
    trials = list(try_models(models, tmp_path / "all.csv", target="stress").values())
    assert [trial.speakers for trial in trials] == [3, 3]
    assert why_not_comparable(trials) == ""


def test_figures_are_comparable_only_from_the_same_data_and_split(trained):
    trial = trained.model.card.trial
    assert why_not_comparable([trial, trial]) == ""
    assert "Not every" in why_not_comparable([trial, None])
    for change in ({"data_sha256": "other"}, {"method": "other"}):
        assert "different" in why_not_comparable([trial, trial.model_copy(update=change)])
    unknown = trial.model_copy(update={"data_sha256": ""})
    assert "different" in why_not_comparable([unknown, unknown.model_copy()])
