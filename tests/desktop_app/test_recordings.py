import math

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest

from desktop_app.pages.recordings.page import RecordingsPage
from tests.desktop_app.user import drop, join_clips, press, wait_until

LEFT = Qt.MouseButton.LeftButton


def opened(window, path):
    drop(window, path)
    page = window.pages[RecordingsPage]
    wait_until(lambda: page.recording or page.banner.message)
    return page


def place(timeline, seconds):
    scene = timeline.waveform.getViewBox().mapViewToScene(QPointF(seconds, 0))
    return timeline.plot.mapFromScene(scene)


def drag(timeline, start, end):
    canvas = timeline.plot.viewport()
    QTest.mousePress(canvas, LEFT, pos=place(timeline, start))
    for seconds in np.linspace(start, end, 4):
        QTest.qWait(20)  # pyqtgraph drops moves that come faster than a hand's.
        QTest.mouseMove(canvas, place(timeline, seconds))
    QTest.mouseRelease(canvas, LEFT, pos=place(timeline, end))


@pytest.fixture
def tone(tmp_path):
    soundfile.write(tmp_path / "tone.wav", 0.1 * np.sin(np.arange(80_000)), 8000)
    return tmp_path / "tone.wav"


def test_marking_a_calm_stretch_scores_the_rest(window, speech_data, tmp_path):
    folder = speech_data / "crema-d" / "1001"
    calm, angry = sorted(folder.glob("*_NEU_*"))[:5], sorted(folder.glob("*_ANG_XX*"))[:3]
    calm_s = join_clips(calm, tmp_path / "talk.wav", pause_s=0.5)
    join_clips(calm + angry, tmp_path / "talk.wav", pause_s=0.5)
    page = opened(window, tmp_path / "talk.wav")
    listing = page.segment_list
    wait_until(lambda: listing.segments)
    assert all(math.isnan(each.score) and "baseline" in each.reason for each in listing.segments)

    drag(page.timeline, 0.1, 1)
    press(page, "Use as calm baseline")
    wait_until(lambda: not page.scoring.running)
    assert "It needs 3 s" in listing.advice.text()

    drag(page.timeline, calm_s, 0.1)
    assert page.timeline.selection == pytest.approx((0.1, calm_s), abs=0.1)
    press(page, "Use as calm baseline")
    wait_until(lambda: listing.segments)
    assert np.nanmedian([each.score for each in listing.segments if each.start > calm_s]) > 0.5
    assert "acted" in page.model_panel.notice.text()
    listing.table.selectRow(1)
    assert page.timeline.selection == listing.segments[1][:2]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), (b"", "empty"), (b"words", "not audio")]
)
def test_a_bad_file_is_explained(window, tmp_path, content, cause):
    path = tmp_path / "<b>bad.wav"
    if content is not None:
        path.write_bytes(content)
    message = opened(window, path).banner.message
    assert "<b>bad.wav" in message
    assert cause in message


def test_the_view_follows_wheel_and_keys_and_stays_within_the_recording(window, tone, qapp):
    timeline = opened(window, tone).timeline
    wait_until(lambda: timeline.spectrogram.image.image is not None)
    at = QPointF(place(timeline, 8))
    turn = (QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(
        at, timeline.plot.mapToGlobal(at), *turn, Qt.ScrollPhase.NoScrollPhase, False
    )
    qapp.sendEvent(timeline.plot.viewport(), wheel)
    assert 5 < timeline.view[0] < 8 < timeline.view[1] < 9

    QTest.keyClick(timeline, Qt.Key.Key_End)
    QTest.keyClick(timeline, Qt.Key.Key_PageUp, Qt.KeyboardModifier.ShiftModifier)
    assert timeline.selection == pytest.approx(timeline.view)
    assert timeline.view[1] == pytest.approx(10)
    image = timeline.spectrogram.image
    wait_until(lambda: image.pos().x() + image.transform().dx() == pytest.approx(timeline.view[0]))
    press(window, "Show all")
    press(window, "Zoom out")
    assert timeline.view == (0, 10)


def test_a_selection_is_played_to_its_end_with_the_cursor(microphone, window, tone):
    page = opened(window, tone)
    page.transport.start.setValue(2)
    page.transport.end.setValue(3)
    places = []
    page.transport.player.moved.connect(places.append)
    press(page, "Play")
    wait_until(lambda: not page.transport.player.job.running)
    assert places == sorted(places)
    assert (places[0], places[-1]) == (2, 3)
    assert len(set(places)) > 10


def test_no_loudspeaker_is_explained(window, tone):
    page = opened(window, tone)
    press(page, "Play")
    wait_until(lambda: "plugged in" in page.banner.message)
    assert page.transport.play.accessibleName() == "Play"
