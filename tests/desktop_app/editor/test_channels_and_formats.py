import numpy as np
import pytest
import soundfile

from benchmarks.media_files import LOSSY
from tests.desktop_app.user import press, wait_until

TONE = 0.3 * np.sin(np.arange(32_000) / 8, dtype=np.float32)


def choose(page, channel):
    page.channel_choice.activated.emit(channel)
    wait_until(lambda: page.recording and page.recording.channel == (channel or None))
    return np.abs(page.recording.readers.playing[:]).max()


def test_a_cut_off_recording_from_a_browser_is_drawn_and_named(visitor, tmp_path):
    LOSSY["WebM from a browser"](path := tmp_path / "talk.webm", TONE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert path.suffix in visitor.page.suffixes
    visitor.open_file(path)
    sound = visitor.editor.timeline.sound
    wait_until(lambda: sound.picture)
    assert sound.outline.peak == pytest.approx(0.3, abs=0.05)
    assert "talk.webm: The file is cut off" in visitor.page.banner.message
    assert visitor.page.channel_choice.isHidden()


def test_one_channel_is_heard_alone_and_a_study_keeps_the_choice(visitor, study, tmp_path):
    soundfile.write(tmp_path / "two.wav", np.c_[TONE, TONE / 3], 16_000)
    visitor.open_file(tmp_path / "two.wav")
    page = visitor.page
    assert page.channel_choice.currentText() == "All channels"
    assert choose(page, 2) == pytest.approx(0.1, abs=0.001)

    visitor.open_study.replace(study)
    visitor.window.go_to(type(page))
    press(page, "Add to the study")
    visitor.wait_for(3)
    added = study.recordings.get(3)
    assert (added.participant, added.fields) == ("two channel 2", {"channel": "2"})
    assert choose(page, 1) == pytest.approx(0.3, abs=0.001)
    assert study.recordings.get(3).fields == {"channel": "1"}
    assert choose(page, 0) == pytest.approx(0.2, abs=0.001)
