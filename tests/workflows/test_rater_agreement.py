import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.cli.main import app
from engine.errors import VoxlensError
from engine.reports.sections.agreement import confusion_table, summary
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import open_study
from engine.study.study_tables import labels_by_tier
from engine.workflows.annotation.agreement import rater_agreement
from engine.workflows.annotation.settling import settle_ratings
from tests.annotations.rating import in_turn, rated_study, seg


@pytest.fixture
def folder(tmp_path):
    three = (
        [*in_turn(["calm", "calm", "tense"]), seg(9, 10, "low")],
        in_turn(["calm", "tense", "=1+1 [b]"]),
        in_turn(["calm", "tense", "low"]),
    )
    alone = ([*in_turn(["low", "."]), seg(8, 9, "tense", machine=True)],)
    with rated_study(tmp_path, three, alone, ()) as study:
        return study.folder


def layers(folder):
    with open_study(folder, write=False) as study:
        return study.annotations.layers()


def test_figures_rest_on_the_recordings_that_two_raters_labelled(folder):
    found = rater_agreement(folder, "MOOD")
    assert (found.overall.recordings, len(found.recordings), found.recordings_in_study) == (1, 2, 3)
    progress = [(p.recordings, p.labelled, p.unlabelled, p.unfinished) for p in found.progress]
    assert progress == [(2, 5, 1, 1), (1, 3, 0, 0), (1, 3, 0, 0)]
    raw = found.figures().query("figure == 'raw'")
    assert raw[["alike", "units"]].to_numpy().tolist() == [[1, 4], [1, 4], [1, 4], [2, 3]]


def test_batches_settle_in_turn_and_leave_the_raters_work_alone(folder):
    before = layers(folder)
    counts = [settle_ratings(folder, "mood", b) for b in ("agreed", "majority", "single") * 2]
    assert counts == [1, 2, 1, 0, 0, 0]
    assert labels_by_tier(folder) == {"mood": ["calm", "tense", "low"]}
    assert {layer: own for layer, own in layers(folder).items() if layer.rater} == before
    table = rater_agreement(folder, "mood").disagreements()
    assert table["final"].tolist() == ["tense", "", "(nothing)", "low"]


def test_settling_keeps_a_persons_label_and_replaces_a_suggestion(folder):
    mine, guess = seg(1, 2, "mine"), seg(3, 4, "calm", machine=True)
    with open_study(folder) as study:
        study.annotations.apply(Edit(Layer(1, "mood"), added=(mine, guess)))
    settle_ratings(folder, "mood", "majority")
    assert layers(folder)[Layer(1, "mood")] == [mine, seg(3, 4, "tense")]


def test_numbers_are_judged_as_ranks_and_listed_in_order(tmp_path):
    with rated_study(tmp_path, (in_turn(["2", "10", "9"]), in_turn(["2", "9", "10"]))) as study:
        found = rater_agreement(study.folder, "mood")
    assert "ordinal alpha" in summary(found).sentence
    assert confusion_table(found.pairs[0]).header == ("", "2", "9", "10")


def test_the_command_prints_the_figures_and_writes_safe_tables(folder, tmp_path):
    options = ["--tier", "mood", "--settle", "agreed", "--out", str(tmp_path / "out")]
    printed = CliRunner().invoke(app, ["study", "agreement", str(folder), *options]).stdout
    for words in ("Cohen’s kappa", "1 of 4 segments", "=1+1 [b]", "1 of 5 segments settled"):
        assert words in printed
    table = pd.read_csv(tmp_path / "out" / "disagreements.csv")
    assert table["Rater B: label"].tolist() == ["tense", "'=1+1 [b]", "(not marked)", "(not rated)"]
    assert pd.read_csv(tmp_path / "out" / "confusion.csv")["units"].sum() == 11


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tier": "moods"}, "It has: mood"),
        ({"tier": "mood", "tolerance": float("nan")}, "in seconds"),
        ({"tier": "mood", "batch": "all"}, "agreed, majority, single"),
    ],
)
def test_bad_requests_name_the_remedy(folder, options, words):
    with pytest.raises(VoxlensError, match=words):
        settle_ratings(folder, **options)
