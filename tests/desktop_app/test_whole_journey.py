"""From a folder of interviews to a withdrawal, in the real window, on real speech."""

import numpy as np
import pandas as pd
import pytest
import soundfile

from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.raters.page import RatersPage
from engine.annotations.tiers import SECOND, TURNS
from engine.exchange.files import read_annotations
from tests.desktop_app.editor.annotator import Annotator
from tests.desktop_app.studies import filter_by, question, settled, shown
from tests.desktop_app.user import drop, finish, press, wait_until

ACTORS = {"P01": "1002", "P02": "1003", "P03": "1004", "P04": "1006", "P05": "1008"}
INTERVIEWER = "1001"
MOODS = ["calm", "tense", "calm", "tense"]
LEAVER = "P03"


@pytest.fixture
def answers(crema, tmp_path):
    """Writes the interviews and their sheet. Gives the middle of each answer, by participant."""

    def clips(actor, emotion):
        own = crema[(crema["speaker"] == actor) & (crema["emotion"] == emotion)]
        return (soundfile.read(file)[0] for file in own[own["intensity"] == "XX"]["file"])

    (tmp_path / "interviews").mkdir()
    middles = {}
    for name, actor in ACTORS.items():
        questions = clips(INTERVIEWER, "neutral")
        spoken = {"calm": clips(actor, "neutral"), "tense": clips(actor, "anger")}
        parts = [part for mood in MOODS for part in (next(questions), next(spoken[mood]))]
        soundfile.write(tmp_path / "interviews" / f"{name}_talk.wav", np.concatenate(parts), 16000)
        ends = np.cumsum([len(part) for part in parts]) / 16000
        middles[name] = (ends[::2] + ends[1::2]) / 2
    ages = [f"{name};{20 + 7 * number}" for number, name in enumerate(ACTORS)]
    (tmp_path / "people.csv").write_text("\n".join(["Pilot, wave 1", "", "Participant;Age", *ages]))
    return middles


def go_to_recording(user, number, tier):
    user.page.show_recording(number)
    user.wait_for(number)
    return user.lane(tier)


def label_at(user, tier, number, seconds, rater=""):
    return next(label for a, b, label in user.stored(tier, number, rater) if a <= seconds <= b)


def test_import_annotate_rate_evaluate_export_and_withdraw(
    window, answers, tmp_path, answer_dialog
):
    cohort, folder = window.pages[CohortPage], tmp_path / "Pilot"
    drop(window, tmp_path / "interviews")
    wait_until(lambda: cohort.importing and cohort.importing.isVisible())
    drop(window, tmp_path / "people.csv")
    finish(cohort)
    answer_dialog(folder)
    press(cohort.importing, "Create a study and import…")
    wait_until(lambda: len(cohort.work.snapshot.recordings) == 5)
    finish(cohort)
    assert shown(cohort.views.recordings, "Age") == ["20", "27", "34", "41", "48"]

    user = Annotator(window)
    user.wait_for(1)
    user.command("Find speaker turns")
    user.field("For").setCurrentIndex(1)
    user.confirm("Find speaker turns")
    finish(user.page)
    # The interviewer speaks first. Wherever the machine gave them an answer, correct it.
    for number, middles in enumerate(answers.values(), 1):
        lane = go_to_recording(user, number, TURNS)
        for middle in middles:
            user.click(lane, middle)
            user.keys("Return Ctrl+A")
            user.type("speaker 2")
            user.keys("Return")
        user.click(lane, middles[0])
        user.keys("P")
        assert {label_at(user, TURNS, number, middle) for middle in middles} == {"speaker 2"}
    assert {each.voice for each in user.open_study.study.recordings.all()} == {"speaker 2"}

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
        for number, middles in enumerate(answers.values(), 1):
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
        answers["P02"] - 0.9, abs=0.1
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
    assert [each.name for each in user.open_study.study.people.all()] == [
        "P01",
        "P02",
        "P04",
        "P05",
    ]
    assert len(list((folder / "audio").rglob("*.wav"))) == 4
    assert f"{LEAVER}_talk".encode() not in (folder / "study.sqlite").read_bytes()
    assert (tmp_path / "interviews" / f"{LEAVER}_talk.wav").exists()
