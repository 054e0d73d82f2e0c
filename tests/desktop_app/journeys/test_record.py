"""By keys alone, on one display: a new study, two participants, and a take that clips."""

import pytest
from PySide6.QtTest import QTest

from desktop_app.pages.protocol import sitting
from desktop_app.pages.protocol.page import ProtocolPage
from desktop_app.window import Window
from tests.desktop_app.journeys.keyboard import focus_name, focused, keys
from tests.desktop_app.protocol.assistant import MOST_TRIES, words_in, write_protocol, write_speech
from tests.desktop_app.user import wait_until

STRESS = "How stressed do you feel right now?"


def arrive_at(name):
    wait_until(lambda: focused() and focused().isVisible() and focus_name().startswith(name))


def start_step(page):
    """Their view fills the display until the step is over."""
    theirs = page.participant_window
    wait_until(lambda: page.source.listening and page.isActiveWindow())
    assert theirs.isHidden()
    keys("Ctrl+R")
    wait_until(lambda: theirs.isActiveWindow() and theirs.stage.isVisible())
    assert theirs.isFullScreen()
    wait_until(lambda: not page.view.sitting.busy)


def record(page, microphone, speech):
    player, step = microphone.play(speech), page.view.sitting.step
    wait_until(lambda: page.source.meter.bar.value() > -50)
    start_step(page)
    player.kill()
    if step.ratings:
        arrive_at(STRESS)
        keys("7", "Return")
    wait_until(lambda: page.isActiveWindow() and not page.filing.waiting)


def admit(page, participant):
    # The protocol is read again for each participant, and the display's chooser has a like name.
    form = page.reception.form
    wait_until(lambda: focused() is form.participant and "2 steps" in words_in(form))
    QTest.keyClicks(focused(), participant)
    keys("Return")
    if not page.participant_window:
        assert focus_name() == "Your name"
        QTest.keyClicks(focused(), "Sam")
        keys("Return")
    arrive_at("I have understood")
    keys("Space", "Return")
    arrive_at("About the step")


def mend_lost_samples(page, microphone, speech):
    """A busy machine can lose them, and then an assistant would do just this."""
    for _ in range(MOST_TRIES):
        if focus_name().startswith("Retake"):
            keys("Return")
            record(page, microphone, speech)
    assert focus_name() == "Next participant"
    assert "The participant can leave" in words_in(page)


@pytest.fixture(autouse=True)
def no_lead_in(monkeypatch):
    monkeypatch.setattr(sitting, "LEAD_IN_S", 0)


def test_an_assistant_finds_a_clipped_take_and_retakes_it(
    microphone, window, settings, qtbot, speech_data, tmp_path, answer_dialog
):
    first, second, too_loud = (
        write_speech(speech_data, tmp_path / f"{actor} {gain}.wav", f"{actor}???N*", gain)
        for actor, gain in (("03", 0.5), ("08", 0.5), ("03", 12))
    )
    page = window.pages[ProtocolPage]
    arrive_at("Try the demo")
    keys("Ctrl+2")
    arrive_at("New study")
    answer_dialog(tmp_path / "Pilot")
    keys("Return")
    arrive_at("Participant")
    answer_dialog(write_protocol(tmp_path / "brief.toml", "tale", "calm"))
    keys("Shift+Tab", "Shift+Tab", "Return", "Tab", "Tab")
    wait_until(lambda: "2 steps" in words_in(page))

    admit(page, "P01")
    record(page, microphone, too_loud)
    arrive_at("Retake it")
    assert "of the speech is clipped" in page.banner.message
    keys("Return")
    for _ in ("tale", "calm"):
        record(page, microphone, first)
    mend_lost_samples(page, microphone, first)
    keys("Shift+Tab", "Shift+Tab", "Shift+Tab")
    assert focus_name() == "Listen to calm"
    heard = []
    page.view.summary.playback.player.moved.connect(heard.append)
    keys("Return")
    wait_until(lambda: any(heard))
    keys("Tab", "Tab", "Tab", "Return")

    admit(page, "P02")
    for _ in ("tale", "calm"):
        record(page, microphone, second)
    mend_lost_samples(page, microphone, second)
    keys("Return", "Ctrl+Q")
    assert window.isHidden()

    qtbot.addWidget(next_day := Window(settings))
    next_day.show()
    next_day.activateWindow()
    arrive_at("Go on with Pilot")
    keys("Return")
    visits = next_day.pages[ProtocolPage].reception.visits.table
    wait_until(lambda: visits.rows)
    assert [row[0] for row in visits.rows] == ["P02", "P01"]
    assert all(row[-1].startswith("Every step is usable") for row in visits.rows)
    clipped, *others = next_day.workspace.open_study.study.attempts.all()
    assert (clipped.step, clipped.usable, clipped.counts) == ("tale", False, False)
    assert sum(each.counts for each in others) == 4
