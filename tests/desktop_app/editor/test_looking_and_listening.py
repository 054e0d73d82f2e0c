import subprocess

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

from desktop_app.theme.appearance import appearance
from tests.desktop_app.editor.annotator import PLAIN, at
from tests.desktop_app.sound_server import RATE
from tests.desktop_app.user import finish, press, wait_until

FORMATS = {"mp3": {}, "ogg": {}, "opus": {"format": "OGG", "subtype": "OPUS"}}
NOTE_S, NOTE_STEP_HZ = 0.25, 25


def open_in_study(user, study, path):
    user.page.show_recording(number := study.recordings.add(path, "P9"))
    user.wait_for(number)


def select(user, start, end):
    user.editor.transport.end.setValue(end)
    user.editor.transport.start.setValue(start)


@pytest.fixture
def room(microphone, tmp_path):
    """Gives all that the loudspeaker has played."""
    path = tmp_path / "room.raw"
    options = f"--format=float32le --rate={RATE} --channels=1 --latency-msec=20"
    with path.open("wb") as file, subprocess.Popen(["parec", *options.split()], stdout=file) as ear:
        wait_until(lambda: path.stat().st_size)

        def heard():
            enough = path.stat().st_size + RATE
            wait_until(lambda: path.stat().st_size > enough)
            return np.fromfile(path, dtype=np.float32)

        yield heard
        ear.kill()


def notes_in(sound):
    """How many seconds each note of the scale sounds for, in the order that they first do."""
    size, seconds = RATE // 50, {}
    for frame in sound[: len(sound) // size * size].reshape(-1, size):
        if min(np.abs(part).max() for part in np.array_split(frame, 4)) > 0.15:
            hertz = np.abs(np.fft.rfft(frame * np.hanning(size), RATE)).argmax()
            note = round((hertz - 400) / NOTE_STEP_HZ)
            seconds[note] = seconds.get(note, 0) + size / RATE
    return seconds


def write_scale(path, **kind):
    """Half a minute whose pitch tells the time."""
    hertz = 400 + NOTE_STEP_HZ * (np.arange(30 * 48_000) // round(NOTE_S * 48_000))
    with soundfile.SoundFile(path, "w", 48_000, 1, **kind) as file:
        for second in (0.3 * np.sin(2 * np.pi * np.cumsum(hertz) / 48_000)).reshape(30, -1):
            file.write(second)


@pytest.mark.parametrize("suffix", FORMATS)
def test_what_is_heard_after_a_seek_is_where_the_cursor_goes(room, user, study, tmp_path, suffix):
    write_scale(tmp_path / f"scale.{suffix}", **FORMATS[suffix])
    open_in_study(user, study, tmp_path / f"scale.{suffix}")
    for start in (29.5, 11):
        places = []
        following = user.editor.transport.player.moved.connect(places.append)
        select(user, start, start + 2 * NOTE_S)
        user.keys("Space")
        finish(user.page)
        user.editor.transport.player.moved.disconnect(following)
        assert (places, places[0], places[-1]) == (sorted(places), start, start + 2 * NOTE_S)
        assert len(set(places)) > 10
    notes = notes_in(room())
    assert list(notes) == [118, 119, 44, 45]
    assert list(notes.values()) == pytest.approx([NOTE_S] * 4, abs=0.09)


def test_a_slow_loop_keeps_its_pitch_and_goes_on_through_labelling(room, user, study, tmp_path):
    write_scale(tmp_path / "scale.wav")
    open_in_study(user, study, tmp_path / "scale.wav")
    user.give("affect", at(5, 5.25), recording=3)
    places = []
    user.editor.transport.player.moved.connect(places.append)
    user.keys("Down Ctrl+Right , , L Space")
    wait_until(lambda: places != sorted(places))
    user.keys("1 L")
    finish(user.page)
    passes = 1 + np.sum(np.diff(places) < 0)
    assert notes_in(room()) == {20: pytest.approx(passes * 2 * NOTE_S, rel=0.2)}
    assert user.stored("affect", recording=3) == [(5, 5.2, "calm")]


def test_splitting_while_playing_cuts_at_what_is_heard_and_pausing_stays_there(microphone, user):
    user.keys("Space")
    wait_until(lambda: (user.view.heard or 0) > 0.3)
    user.editor.segments.split()
    heard = user.view.heard
    assert user.stored("words") == [(0, round(heard, 1), "")]
    user.keys("Space")
    assert user.view.heard is None
    assert heard <= user.view.cursor < 10


def test_no_loudspeaker_is_explained(user):
    press(user.page, "Play")
    assert "plugged in" in finish(user.page)
    assert user.editor.transport.play.accessibleName() == "Play"


def test_the_view_follows_wheel_keys_and_overview_within_the_recording(user, qapp):
    view, timeline = user.view, user.editor.timeline
    wait_until(lambda: timeline.sound.picture)
    assert timeline.sound.picture.image.width() == view.pixels
    point = QPointF(user.point(timeline.waveform, 8))
    turn = (QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase)
    qapp.sendEvent(timeline.waveform, QWheelEvent(point, point, *turn, False))
    assert 5 < view.start < 8 < view.end < 9
    user.keys("End Shift+PgUp")
    assert view.selection == pytest.approx((view.start, 10))
    wait_until(lambda: timeline.sound.prosody and timeline.sound.picture.pixel_s == view.pixel_s)
    assert np.nanmedian(timeline.sound.prosody.pitch_hz) == pytest.approx(141.5, abs=0.5)
    user.click(timeline.overview, view.start)
    assert view.start == 0
    user.keys("- - - -")
    assert (view.start, view.end) == (0, 10)


@pytest.mark.parametrize("scheme", ["Dark", "Light"])
def test_a_one_sample_click_is_painted_at_every_zoom(user, study, tmp_path, scheme):
    samples = np.zeros(200 * 16_000, dtype=np.float32)
    samples[150 * 16_000] = 0.5
    soundfile.write(tmp_path / "click.wav", samples, 16_000)
    open_in_study(user, study, tmp_path / "click.wav")
    appearance().choose(scheme)
    lane, sound = user.editor.timeline.waveform, user.editor.timeline.sound
    finish(user.page)
    for width in (200, 45, 9, 1, 0.05, 0.002):
        user.view.show(150 - width / 2, width)
        wait_until(lambda: sound.absence or sound.picture.pixel_s == user.view.pixel_s)
        image, spot = lane.grab().toImage(), user.point(lane, 150, height=0.15)
        near = {image.pixelColor(spot.x() + dx, spot.y()).name() for dx in range(-6, 7)}
        assert near == {appearance().colours.waveform, appearance().colours.card}, width
