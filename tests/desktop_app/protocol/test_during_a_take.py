"""What each of the two sees while a step is recorded."""

import threading

import pytest

from desktop_app.capture.session import Baseline
from desktop_app.pages.protocol import tasks
from engine.audio.take import Take
from tests.desktop_app.protocol.assistant import words_in, write_speech
from tests.desktop_app.user import press, wait_until
from tests.protocols.sittings import finish, start

pytestmark = pytest.mark.usefixtures("microphone")


@pytest.mark.usefixtures("broken_model")
def test_prompts_follow_the_takes_samples_and_not_the_clock(assistant, monkeypatch):
    assistant.prepare("colours", "colours too")
    assistant.admit("P01")
    assistant.start()
    sitting, text = assistant.sitting, assistant.theirs.stage.text
    prompts = sitting.visit.prompts(sitting.step)
    for seconds, number in ((300.0, 150), (1.99, 0), (2.0, 1)):
        monkeypatch.setattr(Take, "seconds", seconds)
        sitting.ticked.emit()
        assert (text.text(), text.ink) == (prompts[number].text, prompts[number].ink)


def test_a_score_begins_with_its_baseline_and_only_on_its_microphone(
    assistant, microphone, voice, speech_data, tmp_path, monkeypatch
):
    heard, hear = threading.Event(), tasks.hear
    monkeypatch.setattr(tasks, "hear", lambda *given: heard.wait(120) and hear(*given))
    names = {"Headset", "Webcam"}
    for name in names:
        microphone.add_microphone(name)
    assistant.prepare("calm", "story")
    assistant.admit("P01")
    page, monitor = assistant.page, assistant.page.view.monitor
    wait_until(lambda: page.source.listening and page.workspace.models.ready)
    calm = start(assistant.study, assistant.sitting.visit, "calm", voice["calm"])
    calm.describe(page.source.microphone.settings)
    finish(assistant.study, calm)
    page.workspace.open_study.cohort_changed.emit()
    press(page, "Go on")
    speech = write_speech(speech_data, tmp_path / "speech.wav", "03b??N*")
    with assistant.speaking(speech):
        assistant.start()
        assert monitor.session.baseline is Baseline.NONE
        heard.set()
        wait_until(lambda: any(each.score is not None for each in monitor.session.readings))
        assert words_in(assistant.theirs).strip() == "Tell us <b>anything</b>."
        press(page, "Stop")
        wait_until(lambda: not assistant.sitting.busy)

        choice = page.source.choice
        choice.setCurrentText(min(names - {page.source.microphone.settings["source"]}))
        choice.activated.emit(choice.currentIndex())
        assistant.start()
        wait_until(lambda: monitor.session.readings)
    assert "another microphone" in monitor.session.readings[-1].reason
    assert "another microphone" in monitor.baseline.text()
