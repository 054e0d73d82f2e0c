import os
import subprocess
import sys
import threading
import wave

import numpy as np
import pytest
import soundfile

from engine.audio import take as take_module
from engine.audio.take import Take
from engine.audio.take_log import RECOVERED, STOPPED, Gap, Marker, log_path, read_log
from engine.audio.take_recovery import recover, unfinished_takes
from engine.errors import VoxlensError

RAMP = np.arange(-500, 501, dtype=np.float32) / 512


def test_samples_come_back_exactly_at_the_given_rate(tmp_path):
    take = Take(tmp_path / "new" / "folder", 44_100)
    take.write(RAMP)
    take.write(RAMP[::-1])
    take.close()
    samples, rate = soundfile.read(take.path, dtype="float32")
    assert rate == 44_100
    assert np.array_equal(samples, np.concatenate([RAMP, RAMP[::-1]]))
    assert take.seconds == len(samples) / rate


def test_samples_beyond_full_scale_do_not_wrap_around(tmp_path):
    take = Take(tmp_path, 8000)
    take.write(np.array([1, 1.5, -1.5], dtype=np.float32))
    take.close()
    assert soundfile.read(take.path)[0] == pytest.approx([1, 1, -1], abs=1e-6)


@pytest.mark.parametrize(("longest", "frames"), [(None, 1005), (1003, 1003), (1002, 1002)])
def test_sound_of_an_odd_size_is_padded_as_riff_demands(tmp_path, longest, frames):
    take = Take(tmp_path, 8000)
    take.write(RAMP)
    take.fill_gap(Gap(10, 4), longest)
    take.close()
    content, size = take.path.read_bytes(), 3 * frames
    assert int.from_bytes(content[40:44], "little") == size
    assert content[44 + size :] == bytes(size % 2)
    assert int.from_bytes(content[4:8], "little") == len(content) - 8
    assert soundfile.info(take.path).frames == frames


def test_an_existing_file_is_never_replaced(tmp_path):
    (tmp_path / "visit.wav").write_text("earlier")
    takes = [Take(tmp_path, 8000, "visit") for _ in range(2)]
    for take in takes:
        take.close()
    assert [take.path.name for take in takes] == ["visit (2).wav", "visit (3).wav"]
    assert (tmp_path / "visit.wav").read_text() == "earlier"


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(VoxlensError, match="Choose another folder"):
        Take(tmp_path / "file", 8000)


def test_a_take_ends_before_its_header_would_overflow(tmp_path, monkeypatch):
    monkeypatch.setattr(take_module, "MOST_FRAMES", len(RAMP))
    take = Take(tmp_path, 8000)
    take.write(RAMP)
    with pytest.raises(VoxlensError, match="Start a new take"):
        take.write(RAMP)
    take.close()
    assert soundfile.info(take.path).frames == len(RAMP)


def test_silence_goes_where_samples_were_lost_and_later_notes_move_with_the_sound(tmp_path):
    take = Take(tmp_path, 1000, notes={"step": "läsning"})
    take.write(RAMP[:100])
    take.mark("before")
    take.write(RAMP[100:])
    take.mark("after")
    take.add_baseline(0.25, 1)
    take.fill_gap(Gap(300, 500))
    take.write(RAMP)
    take.close()
    expected = np.concatenate([RAMP[:300], np.zeros(500), RAMP[300:], RAMP])
    assert np.array_equal(soundfile.read(take.path)[0], expected)
    log = read_log(take.path)
    assert log == take.log
    assert log.markers == (Marker(100, "before"), Marker(1501, "after"))
    assert (log.baselines, log.lost_s, log.ended) == (((0.25, 1.5),), 0.5, STOPPED)


def test_a_gap_does_not_make_a_take_of_fixed_length_longer(tmp_path):
    take = Take(tmp_path, 1000)
    take.write(RAMP)
    take.fill_gap(Gap(300, 500), longest=1001)
    take.close()
    expected = np.concatenate([RAMP[:300], np.zeros(500), RAMP[300:501]])
    assert np.array_equal(soundfile.read(take.path)[0], expected)


def test_writing_goes_on_while_the_disk_is_slow_to_sync(tmp_path, monkeypatch):
    syncing, done = threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: syncing.set() or done.wait())
    take = Take(tmp_path, 8000)
    assert syncing.wait(60)
    take.write(RAMP)
    take.mark("here")
    assert soundfile.info(take.path).frames == len(RAMP)
    done.set()
    take.close()


def test_a_take_under_way_is_not_recovered(tmp_path):
    take = Take(tmp_path, 8000)
    assert unfinished_takes(tmp_path) == []
    with pytest.raises(VoxlensError, match="still being recorded"):
        recover(take.path)
    take.close()
    assert unfinished_takes(tmp_path) == []


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 2}'])
def test_a_damaged_or_newer_log_is_explained(tmp_path, text):
    assert read_log(tmp_path / "a.wav") is None
    log_path(tmp_path / "a.wav").write_text(text)
    with pytest.raises(VoxlensError, match=r"a\.take\.json"):
        read_log(tmp_path / "a.wav")


def record_in_another_process(folder, script):
    opening = (
        "import os, pathlib, resource, sys, numpy\n"
        "from engine.audio.take import Take\n"
        "take = Take(pathlib.Path(sys.argv[1]), 48000, 'take')\n"
        "block = numpy.full(960, 0.25, 'float32')\n"
    )
    command = [sys.executable, "-c", opening + script, folder]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_all_is_readable_after_the_recorder_is_killed(tmp_path):
    script = "for _ in range(7): take.write(block)\nos.kill(os.getpid(), 9)"
    assert record_in_another_process(tmp_path, script).returncode == -9
    assert np.array_equal(soundfile.read(tmp_path / "take.wav")[0], np.full(7 * 960, 0.25))
    with wave.open(str(tmp_path / "take.wav")) as strict_reader:
        assert strict_reader.getnframes() == 7 * 960
    # As if the kill had come in the middle of the next block.
    with (tmp_path / "take.wav").open("ab") as file:
        file.write(b"\0\0\x20" * 100 + b"\0")
    assert unfinished_takes(tmp_path) == [tmp_path / "take.wav"]
    assert recover(tmp_path / "take.wav").ended == RECOVERED
    assert np.array_equal(soundfile.read(tmp_path / "take.wav")[0], np.full(7 * 960 + 100, 0.25))
    assert unfinished_takes(tmp_path) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
def test_a_full_disk_is_explained_and_keeps_what_fitted(tmp_path):
    script = "resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))\nwhile 1: take.write(block)"
    assert "Free some space" in record_in_another_process(tmp_path, script).stderr
    assert np.array_equal(soundfile.read(tmp_path / "take.wav")[0], np.full(3 * 960, 0.25))
