"""Faults that give no error of their own, each injected into the virtual microphone."""

import os
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime

import numpy as np
import pytest
import soundfile

from desktop_app.capture import scoring
from desktop_app.capture.session import LiveSession
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.recordings.page import RecordingsPage
from desktop_app.window import Window
from engine.audio.take_log import RECOVERED, read_log
from engine.live.scorer import LiveScorer
from tests.desktop_app.sound_server import RATE
from tests.desktop_app.user import press, wait_until

RECORDER = """
import pathlib, sys
from PySide6.QtCore import QCoreApplication
from desktop_app.devices.microphone import Microphone
from desktop_app.devices.portaudio import find_microphones
from engine.audio.take import Take
application, microphone = QCoreApplication([]), Microphone(find_microphones()[0])
take = Take(pathlib.Path(sys.argv[1]), microphone.device.rate, "cut short")
take.add_baseline(0.1, 0.4)
microphone.recorded.connect(lambda _: print(take.frames, flush=True))
microphone.start_take(take)
microphone.open()
application.exec()
"""


@pytest.fixture
def listening(microphone, window, monkeypatch):
    """Gives the Live page once it hears the microphone. No model is loaded."""
    monkeypatch.setattr(window.workspace.models, "prepare", lambda: None)

    def open_page():
        page = window.go_to(LivePage)
        wait_until(lambda: page.source.listening)
        return page

    return open_page


def record_for(page, seconds):
    goal = page.session.take.seconds + seconds
    wait_until(lambda: page.session.take.seconds >= goal or not page.recording)


def stop(page):
    press(page, "Stop and save")
    wait_until(lambda: not page.recording)
    return soundfile.read(page.session.take.path)[0], read_log(page.session.take.path)


def noise(frames):
    """With no zero in it, so that it can be told from silence."""
    return np.random.default_rng(0).integers(1000, 8000, frames) / 2**15


def play_through(page, microphone, path):
    player = microphone.play(path)
    wait_until(lambda: player.poll() is not None and page.session.waveform.peak > 0)
    wait_until(lambda: page.source.silence.isVisible())


def test_a_killed_recorder_s_take_is_recovered_at_the_next_start(microphone, settings, qtbot):
    command = [sys.executable, "-c", RECORDER, settings.takes_folder]
    path = settings.takes_folder / "cut short.wav"
    with subprocess.Popen(command, stdout=subprocess.PIPE) as recorder:
        try:
            heard = next(int(line) for line in recorder.stdout if int(line) > RATE // 2)
            wait_until(lambda: read_log(path).device)
        finally:
            os.kill(recorder.pid, signal.SIGKILL)
    window = Window(settings)
    qtbot.addWidget(window)
    window.show()
    wait_until(lambda: "Recovered: “cut short.wav”" in window.banner.message)
    assert soundfile.info(path).frames >= heard
    assert read_log(path).ended == RECOVERED
    press(window.banner, "Open in Recordings")
    wait_until(lambda: window.pages[RecordingsPage].recording)
    assert window.pages[RecordingsPage].editor.scores.baseline == (0.1, 0.4)


def test_a_microphone_plugged_in_later_can_be_chosen_and_its_stand_in_is_noticed(
    listening, microphone
):
    page = listening()
    unplug = microphone.add_microphone("Headset")
    microphone.add_microphone("Webcam")
    press(page, "Look again for microphones")
    wait_until(lambda: page.source.choice.findText("Headset") > 0)
    page.source.choice.setCurrentText("Headset")
    page.source.choice.activated.emit(page.source.choice.currentIndex())
    press(page, "Start recording")
    record_for(page, 0.3)
    unplug()
    wait_until(lambda: not page.recording)
    assert "“Headset” was replaced by" in page.banner.message
    log = read_log(page.session.take.path)
    assert log.device["source"] == "Headset"
    assert "was replaced" in log.ended
    assert soundfile.info(page.session.take.path).duration >= 0.3


def test_lost_samples_are_counted_and_filled_but_late_ones_are_not(listening, microphone, tmp_path):
    soundfile.write(tmp_path / "noise.wav", sound := noise(60 * RATE), RATE)
    page = listening()
    press(page, "Start recording")
    record_for(page, 0.1)
    microphone.play(tmp_path / "noise.wav")
    wait_until(lambda: page.source.microphone._watch._floor)
    microphone.freeze()
    time.sleep(0.3)
    microphone.thaw()
    record_for(page, 1.5)
    before, began = page.session.take.frames, time.monotonic()
    microphone.lose_samples(0.3)
    longest = time.monotonic() - began
    record_for(page, 0.5)
    # Stopping comes before the loss is certain, and must wait for that.
    samples, log = stop(page)
    (gap,) = log.gaps
    assert before - RATE // 2 <= gap.frame < gap.frame + gap.frames < len(samples)
    assert not samples[gap.frame : gap.frame + gap.frames].any()
    earlier = samples[: gap.frame]
    assert np.array_equal(earlier[earlier != 0], sound[: np.count_nonzero(earlier)])
    assert 0.2 < gap.frames / RATE < longest + 0.1
    assert f"1 gap, {log.lost_s:.2f} s in all" in page.banner.message
    assert [text for _, text in page.trace.waveform.lines] == ["Samples lost"]


def test_a_full_disk_ends_the_take_and_the_next_can_start(listening):
    resource = pytest.importorskip("resource")
    page = listening()
    press(page, "Start recording")
    take, usual = page.session.take, resource.getrlimit(resource.RLIMIT_FSIZE)
    # The system then refuses writes past this size, as it does on a full disk.
    resource.setrlimit(resource.RLIMIT_FSIZE, (3 * RATE // 2, usual[1]))
    try:
        wait_until(lambda: not page.recording)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "Free some space" in page.banner.message
    assert soundfile.info(take.path).frames == take.frames > 0.45 * RATE
    press(page, "Start recording")
    record_for(page, 0.1)
    assert page.recording


def test_sound_on_the_second_channel_is_recorded_at_the_device_s_rate_and_zeros_are_explained(
    listening, microphone, tmp_path
):
    microphone.unplug()
    microphone.plug_in(rate=48_000, channels=2)
    page, sound = listening(), noise(12_000)
    soundfile.write(tmp_path / "right.wav", np.column_stack([0 * sound, sound]), 48_000)
    press(page, "Start recording")
    record_for(page, 0.1)
    page.markers.text.setText("<b>{door}")
    press(page, "Add marker")
    play_through(page, microphone, tmp_path / "right.wav")
    assert all(word in page.source.silence.text() for word in ("muted", "permission"))
    samples, log = stop(page)
    assert np.array_equal(samples[samples != 0], sound)
    assert (log.rate, log.gaps) == (48_000, ())
    assert [marker.text for marker in log.markers] == ["<b>{door}", "Recording channel 2 from here"]
    assert next(iter(page.trace.waveform.lines.values())).label.toPlainText() == "<b>{door}"


def test_a_take_of_fixed_length_ends_by_itself_at_that_sample(listening, window):
    page, before = listening(), datetime.now(UTC)
    session = LiveSession(window.workspace, page.source.microphone, frames=12_345)
    wait_until(lambda: not session.recording)
    assert soundfile.info(session.take.path).frames == 12_345
    assert abs((read_log(session.take.path).started - before).total_seconds()) < 60


def test_slow_inference_skips_windows_and_the_take_loses_nothing(
    microphone, window, monkeypatch, tmp_path
):
    release, feed, most_fed = threading.Event(), LiveScorer.feed, []

    def slow_feed(scorer, samples):
        most_fed.append(len(samples))
        release.wait()
        return feed(scorer, samples)

    monkeypatch.setattr(LiveScorer, "feed", slow_feed)
    monkeypatch.setattr(scoring, "MOST_WAITING_S", 0.5)
    soundfile.write(tmp_path / "noise.wav", sound := noise(RATE // 4), RATE)
    page = window.go_to(LivePage)
    press(page, "Start recording")
    try:
        wait_until(lambda: most_fed)
        stuck_at = page.session.take.seconds
        play_through(page, microphone, tmp_path / "noise.wav")
        freed_at = page.session.take.seconds
    finally:
        release.set()
    wait_until(lambda: page.session.readings and page.session.readings[-1].time > freed_at)
    times = [reading.time for reading in page.session.readings]
    assert not [time for time in times if stuck_at + 0.1 < time < freed_at - 0.7]
    assert all(time % 0.5 == 0 for time in times)
    assert max(most_fed) < 0.6 * RATE
    samples, log = stop(page)
    assert np.array_equal(samples[samples != 0], sound)
    assert log.gaps == ()
