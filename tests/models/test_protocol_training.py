import json
import sys

import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from engine.annotations.tiers import SECOND, Segment
from engine.classifiers.model import load_model, model_bytes
from engine.cli.main import main
from engine.errors import VoxlensError
from engine.study.store.annotations import Layer
from engine.study.store.study import create_study, open_study
from engine.study.twin_tasks import NO_TWIN
from engine.workflows.models.trials import NOT_ABOVE_CHANCE
from engine.workflows.protocol.training import train_on_protocol
from engine.workflows.study.withdrawal import withdraw
from tests.models.lab import ACTORS


def relabel(study, chosen, change):
    """Replace the condition segment of each chosen recording."""
    for recording in filter(chosen, study.recordings.all()):
        layer = Layer(recording.id, "condition")
        segments = [change(each) for each in study.annotations.segments(layer)]
        study.annotations.apply(study.annotations.replacement(layer, segments))


def test_it_learns_from_whole_twins_alone_and_never_from_the_baseline(trained):
    card, results = trained.model.card, trained.results
    assert (card.speakers, card.recordings, card.needs_baseline) == (5, 18, True)
    assert card.target.classes == ("easy", "load")
    pairs = results.predictions.groupby(["speaker", "task"])["condition"].agg(sorted)
    assert list(pairs) == [["easy", "load"]] * 9
    assert results.exclusions[["file", "speaker", "reason"]].values.tolist() == [
        ["sums, take 1.wav", "Zelda", NO_TWIN]
    ]
    assert results.predictions.groupby("fold")["speaker"].nunique().tolist() == [1] * 5
    assert results.provenance.settings["confounds"] == "Sex"


def test_the_cards_figures_are_scikit_learns_on_the_held_out_scores(trained):
    trial, rows = trained.model.card.trial, trained.results.predictions
    parts = [(trial.figures, rows), *((trial.tasks[t], own) for t, own in rows.groupby("task"))]
    assert set(trial.tasks) == {"stroop", "subtraction"}
    for figures, own in parts:
        load = own["condition"] == "load"
        assert figures["auc"][0] == pytest.approx(roc_auc_score(load, own["score"]))
        assert figures["uar"][0] == pytest.approx(
            balanced_accuracy_score(load, own["score"] >= 0.5)
        )
    assert trial.figures["auc"][0] > 0.9
    assert (rows["file"].str.contains("matching|clashing") == (rows["task"] == "stroop")).all()


def test_a_fixed_order_is_on_the_card_which_names_nobody(trained):
    card = trained.model.card
    assert any("not counterbalanced" in caution for caution in card.trial.cautions)
    assert "not counterbalanced" in card.notice
    assert "acted" not in card.notice
    assert not any(name.encode() in model_bytes(trained.model) for name in ACTORS)


def test_the_study_and_the_folder_each_get_one_model_and_its_report(pilot):
    folder, trained = pilot
    out = folder.parent / "out"
    assert load_model(out / "model.voxmodel").card == trained.model.card
    findings = json.loads((out / "results.json").read_text())["findings"]
    assert "order_confounded" in [each["kind"] for each in findings]
    assert "subtraction" in (out / "report.html").read_text()
    with open_study(folder, write=False) as study:
        model, result = study.outputs.all()
        assert (model.kind, model.name, result.kind) == ("model", "Pilot", "result")
        assert sorted(study.outputs.participants(model)) == sorted(ACTORS)
        assert list(study.cache.iterdir()), "embeddings must go when their speaker withdraws"


def test_a_take_that_cannot_be_scored_takes_its_twin_with_it(folder):
    with open_study(folder) as study:
        relabel(
            study,
            lambda each: each.participant == "Zelda" and each.name.startswith("matching"),
            lambda each: Segment(0, SECOND // 5, each.label),
        )
        again = train_on_protocol(study)
        assert "Zelda" not in study.outputs.participants(study.outputs.all()[0])
    assert (again.model.name, again.model.card.speakers) == ("Pilot (2)", 4)
    assert again.results.exclusions["speaker"].tolist() == ["Zelda"] * 3


def test_labels_that_mean_nothing_give_a_model_that_says_so(folder, monkeypatch, capsys):
    other = {"load": "easy", "easy": "load"}
    with open_study(folder) as study:
        relabel(
            study,
            lambda each: "task" in each.fields and each.participant in ("Osric", "Ysolde"),
            lambda each: Segment(each.start, each.end, other[each.label]),
        )
    out = folder.parent / "out"
    monkeypatch.setattr(sys, "argv", ["voxlens", "study", "train", str(folder), "--out", str(out)])
    with pytest.raises(SystemExit) as ending:
        main()
    assert ending.value.code == 0
    assert NOT_ABOVE_CHANCE in capsys.readouterr().out
    card = load_model(out / "model.voxmodel").card
    assert NOT_ABOVE_CHANCE in card.trial.cautions
    assert card.trial.figures["auc"][0] < 0.75


def test_what_cannot_be_trained_on_is_refused_with_the_remedy(folder, tmp_path):
    with open_study(folder, write=False) as study, pytest.raises(VoxlensError, match="read-only"):
        train_on_protocol(study)
    with pytest.raises(VoxlensError, match="inside a study"):
        train_on_protocol(folder, out=folder / "out")
    with open_study(folder) as study:
        for name in ("Osric", "Quillon"):
            withdraw(study, name)
        with pytest.raises(VoxlensError, match=r"needs 4 participants .* has 3\. Record 1 more"):
            train_on_protocol(study)
    with (
        create_study(tmp_path / "new") as study,
        pytest.raises(VoxlensError, match="Protocol page"),
    ):
        train_on_protocol(study)
