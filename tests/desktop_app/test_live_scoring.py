"""The whole live path: a real device, the real window and a model from a file."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from desktop_app.capture.session import Baseline
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.recordings.page import RecordingsPage
from engine.audio.delivery import Delivery
from engine.audio.take_log import read_log
from engine.classifiers.model import STARTER
from engine.live.reading import BaselineState, Reading
from engine.live.scorer import LiveScorer
from engine.live.scoring import OTHER_VOICE, ROOM_CHANGED
from tests.desktop_app.user import join_clips, press, wait_until

ACTOR = "1001"


def test_the_trace_rises_from_calm_to_agitated_speech(
    microphone, window, speech_data, tmp_path, answer_dialog
):
    page = window.go_to(LivePage)

    def speak(clips):
        """The stretch of the take in which they were heard, once that has been scored."""
        join_clips(clips, tmp_path / "speech.wav")
        start = page.session.take.seconds
        player = microphone.play(tmp_path / "speech.wav")
        wait_until(lambda: player.poll() is not None)
        end = page.session.take.seconds
        wait_until(lambda: page.session.readings and page.session.readings[-1].time > end + 0.5)
        return start, end

    def drawn_scores(start, end):
        times, scores = page.trace.scores.curve.getData()
        return scores[(times > start + 1) & (times <= end) & np.isfinite(scores)]

    answer_dialog(STARTER)
    press(page, "Choose model…")
    wait_until(lambda: window.workspace.models.ready)
    assert window.workspace.models.model.card.notice in page.model_panel.notice.text()
    folder = speech_data / "crema-d" / ACTOR
    calm, angry = sorted(folder.glob("*_NEU_*")), sorted(folder.glob("*_ANG_XX*"))

    press(page, "Record baseline")
    speak(calm[:5])
    assert page.session.baseline is Baseline.RECORDING
    assert page.readout.card.score.text() == "–"
    press(page, "Use what there is")
    wait_until(lambda: page.session.baseline is Baseline.READY)

    calm_scores = drawn_scores(*speak(calm[5:9]))
    agitated = speak(angry[:4])
    agitated_scores = drawn_scores(*agitated)
    assert min(len(calm_scores), len(agitated_scores)) >= 3
    assert np.median(calm_scores) < 0.5 < np.median(agitated_scores)
    assert np.median(agitated_scores) - np.median(calm_scores) > 0.3

    press(page, "Stop and save")
    press(page, "Open in Recordings")
    assert soundfile.info(page.session.take.path).duration >= agitated[1]
    assert read_log(page.session.take.path).baselines == (page.session.baseline_stretch,)
    recordings = window.pages[RecordingsPage]
    wait_until(lambda: recordings.editor.scores.segments)
    assert recordings.isVisible()
    later = [each.score for each in recordings.editor.scores.segments if each.start > agitated[0]]
    assert np.nanmedian(later) > 0.5


def test_the_page_shows_the_range_the_voice_and_the_doubts_of_a_reading(
    microphone, window, monkeypatch
):
    coming = []
    monkeypatch.setattr(LiveScorer, "feed", lambda *_: [coming.pop() for _ in coming[:1]])
    page = window.go_to(LivePage)
    card = page.readout.card

    def show(reading):
        # Dated ahead, so that it is still fresh however long the test takes.
        coming.append(replace(reading, time=1000 + len(page.session.readings)))
        count = len(page.session.readings)
        wait_until(lambda: len(page.session.readings) > count)

    press(page, "Record baseline")
    voices = Delivery(220, -20, 4.5), Delivery(200, -26, 5)
    ready = (10, BaselineState.READY, 0.4, 0.8, *voices, (0, 900))
    show(reading := Reading(0, (), 0.6, "", OTHER_VOICE, *ready))
    assert (card.score.text(), card.range.text()) == ("0.60", "0.40 to 0.80")
    assert page.trace.scores.band.path().boundingRect().getCoords() == pytest.approx(
        (999.75, 0.4, 1000.25, 0.8)
    )
    assert [[label.text() for label in pair] for pair in card.delivery.values()] == [
        ["220 Hz", "+10%"],
        ["−20 dB", "+6 dB"],
        ["4.5 /s", "−10%"],
    ]
    assert card.warning.text() == OTHER_VOICE

    show(replace(reading, score=None, low=None, high=None, reason=ROOM_CHANGED, warning=""))
    show(replace(reading, score=None, low=None, high=None, reason="No speech.", warning=""))
    assert (card.score.text(), card.reason.text()) == ("–", ROOM_CHANGED)
    press(page, "Record a new baseline")
    assert page.session.baseline is Baseline.RECORDING
