"""A visit that goes to plan, or nearly."""

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox

from desktop_app.pages.live.page import LivePage
from desktop_app.pages.protocol.page import ProtocolPage
from desktop_app.pages.protocol.sitting import Phase
from tests.desktop_app.protocol.assistant import words_in, write_speech
from tests.desktop_app.studies import question
from tests.desktop_app.user import press, wait_until

pytestmark = pytest.mark.usefixtures("broken_model")


def test_consent_comes_first_and_declining_leaves_nothing(assistant, window):
    assert "First, a study" in words_in(window.go_to(ProtocolPage))
    assistant.prepare("mood")
    before = {file: file.read_bytes() for file in assistant.folder.rglob("*") if file.is_file()}
    assistant.receive("P01")
    assert "Taking part is your choice" in words_in(assistant.theirs)
    press(assistant.page, "They decline")
    assert assistant.theirs is None
    assert assistant.page.reception.form.participant.text() == ""
    assert before == {f: f.read_bytes() for f in assistant.folder.rglob("*") if f.is_file()}

    assistant.receive("P02")
    assistant.theirs.findChild(QCheckBox).click()
    press(assistant.theirs, "Done")
    [run] = assistant.study.runs.all()
    assert (run.participant, run.consent.taken_by) == ("P02", "Sam")
    assert words_in(assistant.theirs) == "Part Do mood."


def test_steps_without_sound_are_timed_marked_rated_and_continued(assistant, window):
    assistant.prepare("pause", "mood", "story")
    assistant.admit("P01", "day 1")
    page = assistant.page
    assistant.start()
    marker = page.view.monitor.markers.text
    QTest.keyClicks(marker, "Sneezed\r")
    QTest.keyClicks(marker, "Half typed")
    press(page, "Stop")
    assert [text for _, text in assistant.study.attempts.all()[0].facts.markers] == [
        "Sneezed",
        "Half typed",
    ]
    assert "It was stopped after" in words_in(page.view.step)
    press(page, "Go on")
    press(page, "Start")
    press(assistant.theirs, "7")
    press(page, "Enter their answer")
    assert page.view.isAncestorOf(window.focusWidget())
    assert assistant.sitting.step.name == "story"
    assert not page.view.step.start.isEnabled(), "there is no microphone"
    assert QSize(1280, 700).expandedTo(window.minimumSizeHint()) == QSize(1280, 700)

    press(page, "Skip")
    assert "Rated stress: 7." in words_in(page.view.summary)
    press(page, "Next participant")
    assert "Skipped: story" in question(window).words.text()
    press(question(window), "End the visit")
    form = page.reception.form
    QTest.keyClicks(form.participant, "p01")
    wait_until(lambda: "returning" in form.standing.text())
    QTest.keyClicks(form.visit, "Day 1")
    assert window.minimumSizeHint().width() <= 1280
    press(page, "Continue the visit")
    assert assistant.sitting.phase is Phase.SUMMARY, "the skip is remembered"
    press(page, "Go to story")


def test_each_rating_is_saved_as_it_is_given(assistant):
    assistant.prepare("survey")
    assistant.admit("P01")
    press(assistant.page, "Start")
    study, run = assistant.study, assistant.sitting.visit.run
    assistant.rate("7")
    assert [(each.scale, each.value) for each in study.runs.ratings(run)] == [("stress", 7)]
    assistant.rate("2")
    [survey] = assistant.sitting.progress.summary.steps
    assert (len(survey.attempts), survey.ratings) == (1, {"stress": 7, "effort": 2})


def test_a_faulty_protocol_file_is_explained_and_a_copy_can_be_adapted(
    assistant, tmp_path, answer_dialog
):
    assistant.prepare("mood")
    page = assistant.page
    answer_dialog(ours := tmp_path / "ours.toml")
    press(page, "Save a copy to adapt…")
    ours.write_text(ours.read_text().replace("instructions", "instrctions"))
    press(page, "Use a file…")
    wait_until(lambda: "instrctions" in page.banner.message)
    assert "Choose a protocol." in words_in(page.reception)


def test_a_muted_check_is_shown_at_once_and_its_retake_keeps_both(
    microphone, assistant, window, speech_data, tmp_path
):
    assistant.prepare("check", "story")
    assistant.admit("P01")
    page = assistant.page
    assistant.start()
    wait_until(lambda: "only zeros" in page.banner.message)
    press(page, "Retake it")
    assistant.record(write_speech(speech_data, tmp_path / "speech.wav", "03???N*"))
    press(page, "Summary")
    assistant.wait_for_filing()
    first, second = assistant.study.attempts.all()
    assert (first.counts, second.counts) == (False, True)
    assert [each.duration for each in assistant.study.recordings.all()] == [1.5, 1.5]
    page.view.summary.findChildren(QComboBox)[-1].activated.emit(0)
    assert [each.counts for each in assistant.study.attempts.all()] == [True, False]

    press(page, "Go to story")
    assistant.start()
    wait_until(lambda: words_in(assistant.theirs).strip() == "Tell us <b>anything</b>.")
    take = assistant.sitting.performance.session.take
    live = window.go_to(LivePage)
    press(live, "Start recording")
    press(live, "Stop and save")
    wait_until(lambda: not live.recording and window.sidebar.recording.isVisible())
    so_far = take.frames
    wait_until(lambda: take.frames > so_far)
    assistant.theirs.activateWindow()
    wait_until(assistant.theirs.isActiveWindow)
    QTest.keyClick(assistant.theirs, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: not window.sidebar.recording.isVisible())
    assert take.log.ended == "stopped"
