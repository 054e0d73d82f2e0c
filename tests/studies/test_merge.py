import shutil

import pytest

from engine.annotations.tiers import Segment
from engine.study.store.annotations import Edit, Layer
from engine.study.store.people import Column, Scope
from engine.study.store.study import create_study, open_study
from engine.study.store.tiers import Label, TierSpec
from engine.workflows.study.merge import merge_study
from engine.workflows.study.relinking import missing_audio
from engine.workflows.study.withdrawal import withdraw

MOOD, AGE = Layer(1, "mood"), Column("age", Scope.PARTICIPANT)


def label(study, layer, *texts):
    segments = [Segment(place, place + 1, text) for place, text in enumerate(texts)]
    study.annotations.apply(study.annotations.replacement(layer, segments))


def labels(study, layer=MOOD):
    return [segment.label for segment in study.annotations.segments(layer)]


@pytest.fixture
def copy(study, sound, tmp_path):
    """A copy of the study, as one rater takes it home."""
    study.recordings.add(sound("a.wav"), "p1")
    study.people.set_field(study.people.add_column("age", Scope.PARTICIPANT), 1, "30")
    study.tiers.add(TierSpec("mood"))
    label(study, MOOD, "calm", "calm")
    shutil.copytree(study.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*.lock"))
    with open_study(tmp_path / "copy") as opened:
        yield opened


def test_two_stations_become_one_study(study, copy, sound, tmp_path):
    with create_study(tmp_path / "station") as station:
        number = station.recordings.add(sound("b.wav"), "p2", "week 1")
        station.recordings.add(sound("c.wav"), "P1", link=True)
        station.recordings.set_baseline(number, True)
        station.people.set_field(station.people.add_column("Age", Scope.PARTICIPANT), 1, "44")
        station.people.set_field(station.people.add_column("room", Scope.VISIT), 1, "B")
        station.tiers.add(TierSpec("Mood", labels=(Label("tense", "#d55e00"),)))
        label(station, Layer(number, "Mood", "Rater B"), "tense")
        station.outputs.add("result", "mood", "AUC 0.5", b"report", ["p2"])
    before = (tmp_path / "station" / "study.sqlite").read_bytes()
    first, second = (merge_study(study, tmp_path / "station") for _ in range(2))
    assert (first.participants, first.recordings, first.conflicts) == (1, 2, 0)
    assert (second.participants, second.recordings, second.conflicts) == (0, 0, 0)
    assert (tmp_path / "station" / "study.sqlite").read_bytes() == before
    shutil.rmtree(tmp_path / "station")

    *ours, theirs = study.recordings.all()
    assert [each.participant for each in ours] == ["p1", "p1"]
    assert (theirs.visit, theirs.baseline, theirs.fields) == (
        "week 1",
        True,
        {"age": "44", "room": "B"},
    )
    assert labels(study, Layer(theirs.id, "mood", "Rater B")) == ["tense"]
    assert study.tiers.all() == [TierSpec("mood", labels=(Label("tense", "#d55e00"),))]
    assert [study.outputs.participants(output) for output in study.outputs.all()] == [["p2"]]
    assert missing_audio(study) == []


def test_a_tier_that_the_other_side_emptied_is_not_emptied_unasked(study, copy):
    label(copy, MOOD)
    assert merge_study(study, copy.folder).conflicts == 1
    assert labels(study) == ["calm", "calm"]


@pytest.mark.parametrize("later", [["calm", "tense"], ["calm"]])
def test_a_later_version_wins_from_either_side_with_no_conflict(study, copy, later):
    label(copy, MOOD, *later)
    assert (
        merge_study(copy, study.folder).conflicts == merge_study(study, copy.folder).conflicts == 0
    )
    assert labels(study) == labels(copy) == later


@pytest.mark.parametrize("take_theirs", [False, True])
def test_rival_versions_are_both_kept_until_someone_chooses(study, copy, take_theirs):
    label(study, MOOD, "calm", "ours")
    label(copy, MOOD, "calm", "theirs")
    copy.people.set_field(AGE, 1, "31")
    copy.people.rename(1, "renamed")
    copy.recordings.set_baseline(1, True)
    assert [merge_study(study, copy.folder).conflicts for _ in range(2)] == [3, 0]
    assert (labels(study), study.people.field(AGE, 1)) == (["calm", "ours"], "30")
    assert [conflict.place for conflict in study.conflicts.all()] == [
        "p1: age",
        "p1, a.wav: baseline",
        "p1, a.wav: tier mood",
    ]
    for conflict in study.conflicts.all():
        study.conflicts.resolve(conflict, take_theirs=take_theirs)
    outcome = labels(study)[1], study.people.field(AGE, 1), study.recordings.get(1).baseline
    assert outcome == (("theirs", "31", True) if take_theirs else ("ours", "30", False))
    assert merge_study(study, copy.folder).conflicts == 0


def test_a_merge_does_not_bring_back_someone_who_withdrew(study, copy):
    copy.outputs.add("result", "mood", "AUC 0.5", b"p1,0.93", ["p1"])
    withdraw(study, "p1")
    assert "p1 has withdrawn" in merge_study(study, copy.folder).notes[0]
    assert study.people.all() == []
    assert b"p1" not in study.database.file.read_bytes()
    assert "Withdraw them here too" in merge_study(copy, study.folder).notes[0]


def test_a_suggestion_turned_down_in_the_copy_is_not_made_again_here(study, copy):
    suggested = [Segment(10, 20, "tense")]
    offer = copy.annotations.suggestion(MOOD, suggested)
    copy.annotations.apply(offer, Edit(MOOD, removed=offer.added))
    merge_study(study, copy.folder)
    assert study.annotations.suggestion(MOOD, suggested).added == ()
