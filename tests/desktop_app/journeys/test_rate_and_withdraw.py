"""Two raters label interviews, which are evaluated and exported, and then someone withdraws."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.interviewer import splice
from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.raters.page import RatersPage
from engine.annotations.tiers import SECOND, TURNS
from engine.exchange.files import read_annotations
from engine.study.store.study import create_study, open_study
from engine.study.store.tiers import TierSpec
from engine.study.voice_checks import save_voices
from engine.study.voices import Voices
from tests.desktop_app.editor.annotator import Annotator, at
from tests.desktop_app.studies import filter_by, question, settled
from tests.desktop_app.user import finish, press, wait_until

ACTORS = {"P01": "1002", "P02": "1003", "P03": "1004", "P04": "1006", "P05": "1008"}
INTERVIEWER = "1001"
MOODS = ["calm", "tense", "calm", "tense"]
LEAVER = "P03"


@pytest.fixture
def answers(crema, tmp_path):
    """Writes the interviews. Gives when each answer is, by participant."""
    clips = crema[crema["intensity"] == "XX"].groupby(["speaker", "emotion"])["file"].agg(list)
    spans = {}
    for name, actor in ACTORS.items():
        calm, tense = clips[actor, "neutral"], clips[actor, "anger"]
        turns = [clips[INTERVIEWER, "neutral"][0], calm[0], tense[0], calm[1], tense[1]]
        spans[name] = splice(tmp_path / "interviews" / f"{name}_talk.wav", [[t] for t in turns])[1:]
    return spans


@pytest.fixture
def study(answers, tmp_path):
    """With the participant's turns marked."""
    with create_study(tmp_path / "Pilot") as study:
        study.tiers.add(TierSpec(TURNS))
        for name, spans in answers.items():
            number = study.recordings.add(tmp_path / "interviews" / f"{name}_talk.wav", name)
            turns = [at(0, spans[0][0], "asks"), at(spans[0][0], spans[-1][1] - 0.01, "answers")]
            save_voices(study, number, Voices(turns, "answers"))
    return open_study(tmp_path / "Pilot")


def go_to_recording(user, number, tier):
    user.page.show_recording(number)
    user.wait_for(number)
    return user.lane(tier)


def test_rate_evaluate_export_and_withdraw(window, study, answers, tmp_path, answer_dialog):
    cohort, user, folder = window.pages[CohortPage], Annotator(window), tmp_path / "Pilot"
    user.open(study)
    middles_of = {name: np.mean(spans, axis=1) for name, spans in answers.items()}

    for rater in ("Rater A", "Rater B"):
        user.label_as("New rater…")
        user.type(rater)
        user.keys("Return")
        if rater == "Rater A":
            user.keys("T")
            user.type("mood")
            user.field("Label 1").setText("calm")
            user.field("Label 2").setText("tense")
            user.confirm("Add tier")
        assert user.stored("mood", 5, rater) == []
        for number, middles in enumerate(middles_of.values(), 1):
            lane = go_to_recording(user, number, "mood")
            for place, (middle, mood) in enumerate(zip(middles, MOODS, strict=True)):
                slip = (rater, number, place) == ("Rater B", 2, 1)
                user.drag(lane, middle - 0.9, middle + 0.9)
                user.keys("1" if mood == "calm" or slip else "2")
    user.label_as("Final tiers")

    raters = window.go_to(RatersPage)
    wait_until(lambda: raters.results and raters.results.desk.current)
    assert "0.902" in raters.results.verdict.message
    assert len(raters.results.desk.list.rows) == 1
    raters.results.desk.list.setFocus()
    user.keys("1")
    press(raters, "Settle agreed")
    wait_until(lambda: "20 of 20 segments settled" in raters.subtitle.text())
    assert [label for *_, label in user.stored("mood", 2)] == MOODS

    window.go_to(CohortPage)
    press(cohort, "Evaluate")
    evaluate = window.pages[EvaluatePage]
    finish(evaluate)
    assert evaluate.form.target.currentText() == "mood"
    press(evaluate.form, "Evaluate")
    assert finish(evaluate) == ""
    assert evaluate.results.counts.speakers == 5
    assert evaluate.results.assessment.metrics["auc"].value > 0.8

    window.go_to(CohortPage)
    settled(cohort)
    answer_dialog(tmp_path / "For ELAN")
    press(cohort, "Export…")
    press(question(window), "Choose where…")
    wait_until((tmp_path / "For ELAN").exists)
    settled(cohort)
    exported = read_annotations(tmp_path / "For ELAN" / "P02" / "P02_talk.eaf")
    tiers = {tier.name: tier.segments for tier in exported.tiers}
    assert set(tiers) == {TURNS, "mood", "mood@Rater A", "mood@Rater B"}
    assert [each.label for each in tiers["mood"]] == MOODS
    assert [each.start / SECOND for each in tiers["mood"]] == pytest.approx(
        middles_of["P02"] - 0.9, abs=0.1
    )
    assert len(pd.read_csv(tmp_path / "For ELAN" / "participants.csv")) == 5

    people = cohort.views.participants
    cohort.views.tabs.setCurrentWidget(people)
    filter_by(people, LEAVER)
    people.table.go_to(0, "Participant")
    press(people, "Withdraw…")
    dialog = question(window)
    press(dialog, "Withdraw for good")
    press(dialog, "Close")
    settled(cohort)
    assert {each.name for each in study.people.all()} == set(ACTORS) - {LEAVER}
    assert len(list((folder / "audio").rglob("*.wav"))) == 4
    assert f"{LEAVER}_talk".encode() not in (folder / "study.sqlite").read_bytes()
    assert (tmp_path / "interviews" / f"{LEAVER}_talk.wav").exists()
