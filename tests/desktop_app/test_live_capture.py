"""Whatever goes wrong, the take so far is kept and the user is told."""

import sys
import threading
import time

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QTimer

from desktop_app.capture.session import STALE_S
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.live.page import LivePage
from desktop_app.unexpected import UnexpectedErrors
from engine.audio import take
from engine.live.scorer import LiveScorer
from tests.desktop_app.sound_server import RATE
from tests.desktop_app.user import press, wait_until


def record_for(page, seconds):
    goal = page.session.take.seconds + seconds
    wait_until(lambda: page.session.take.seconds >= goal)


def saved_seconds(page):
    return soundfile.info(page.session.take.path).duration


@pytest.fixture
def page(microphone, window):
    """With half a second of a take recorded, and the take still going."""
    page = window.go_to(LivePage)
    press(page, "Start recording")
    record_for(page, 0.5)
    return page


def test_with_no_weights_the_take_is_exact_and_the_page_says_why_there_is_no_score(
    no_weights, page, microphone, tmp_path
):
    noise = np.random.default_rng(0).integers(1, 8000, RATE // 2) / 2**15
    soundfile.write(tmp_path / "noise.wav", noise, RATE)
    player = microphone.play(tmp_path / "noise.wav")
    wait_until(lambda: player.poll() is not None and page.model_panel.banner.message)
    wait_until(lambda: page.session.waveform.peak > 0)
    record_for(page, 1)
    assert "download failed" in page.model_panel.banner.message
    assert "still recorded" in page.readout.card.reason.text()
    press(page, "Stop and save")
    wait_until(lambda: "Saved" in page.banner.message)
    samples, rate = soundfile.read(page.session.take.path)
    assert page.session.take.path.parent == tmp_path / "takes"
    assert rate == page.source.microphone.device.rate
    assert np.array_equal(samples[samples != 0], noise)


def test_an_unplugged_microphone_is_announced_on_any_page_and_can_return(page, microphone, window):
    window.go_to(EvaluatePage)
    record_for(page, 0.2)
    assert window.sidebar.recording.isVisible()
    microphone.unplug()
    wait_until(lambda: not page.recording)
    assert page.isVisible()
    assert "take so far is kept" in page.banner.message
    assert saved_seconds(page) >= 0.7
    assert not window.sidebar.recording.isVisible()
    microphone.plug_in()
    press(page, "Look again")
    wait_until(page.record.isEnabled)


def test_a_frozen_microphone_is_announced_and_the_window_still_closes(page, microphone, window):
    microphone.freeze()
    wait_until(lambda: not page.recording)
    assert "stopped sending sound" in page.banner.message
    assert saved_seconds(page) >= 0.5
    assert window.close()


def test_a_failed_write_ends_the_take_and_the_next_can_start(page, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(take, "MOST_FRAMES", 0)
        wait_until(lambda: not page.recording)
    assert "take so far is kept" in page.banner.message
    first = page.session.take.path
    press(page, "Start recording")
    record_for(page, 0.1)
    assert page.session.take.path != first
    assert soundfile.info(first).duration >= 0.5


def test_closing_the_window_keeps_the_take(page, window):
    window.close()
    assert saved_seconds(page) == page.session.take.seconds >= 0.5


def test_the_take_outlives_a_scorer_that_hangs_and_then_fails(page, window, monkeypatch):
    stuck, release = threading.Event(), threading.Event()

    def feed(scorer, samples):
        stuck.set()
        release.wait()
        raise ValueError("no good")

    wait_until(lambda: page.session.current)
    monkeypatch.setattr(LiveScorer, "feed", feed)
    wait_until(stuck.is_set)
    record_for(page, STALE_S)
    wait_until(lambda: "Waiting for the model" in page.readout.card.reason.text())
    release.set()
    wait_until(lambda: "no good" in page.banner.message)
    record_for(page, 0.2)
    assert page.recording


def test_the_take_outlives_an_unexpected_exception(page, window):
    with UnexpectedErrors(window.banner, window.workspace):
        QTimer.singleShot(0, lambda: 1 / 0)
        wait_until(lambda: "ZeroDivisionError" in window.banner.message)
    record_for(page, 0.2)
    assert page.recording


def test_a_take_begun_just_as_the_microphone_goes_does_not_run_for_ever(page, microphone):
    press(page, "Stop and save")
    wait_until(lambda: not page.recording)
    microphone.unplug()
    # With no events handled meanwhile, the page has not heard of the loss.
    while any(thread.name.endswith("take writer") for thread in threading.enumerate()):
        time.sleep(0.01)
    page.record.click()
    assert page.recording
    wait_until(lambda: not page.recording)
    assert "Check its cable" in page.banner.message


def test_an_unusable_folder_is_explained_and_can_be_changed(
    microphone, window, settings, tmp_path, answer_dialog
):
    settings.takes_folder.touch()
    page = window.go_to(LivePage)
    press(page, "Start recording")
    assert "Choose another folder" in page.banner.message
    answer_dialog(tmp_path / "elsewhere")
    press(page.banner, "Change folder…")
    press(page, "Start recording")
    assert page.session.take.path.parent == tmp_path / "elsewhere"


def test_a_microphone_plugged_in_later_is_found(microphone, window):
    microphone.unplug()
    page = window.go_to(LivePage)
    wait_until(lambda: "No microphone was found" in page.banner.message)
    assert not page.record.isEnabled()
    microphone.plug_in()
    press(page, "Look again")
    wait_until(lambda: "muted" in page.source.meter.words.text())
    assert page.record.isEnabled()
    assert not page.banner.message


def test_a_missing_portaudio_names_the_package(window, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    page = window.go_to(LivePage)
    wait_until(lambda: page.banner.message)
    assert "libportaudio2" in page.banner.message


def test_a_take_that_clipped_is_not_called_good(no_weights, page, microphone, tmp_path):
    soundfile.write(tmp_path / "loud.wav", np.sign(np.sin(np.arange(RATE) / 20)), RATE)
    microphone.play(tmp_path / "loud.wav")
    wait_until(lambda: page.session.clipped_s > 0.3)
    press(page, "Stop and save")
    wait_until(lambda: not page.recording)
    assert "It clipped for" in page.banner.message
    assert page.banner.property("tone") == "warning"
