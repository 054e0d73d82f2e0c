from contextlib import closing

import numpy as np
import pytest
import soundfile

from engine.audio import spooled
from engine.audio.decoding import read_audio
from engine.errors import VoxlensError
from engine.progress import ignore_progress


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(spooled, "_MOST_IN_MEMORY", 100_000)
    monkeypatch.setattr(spooled, "_PIECE_S", 1)
    soundfile.write(tmp_path / "a.wav", np.random.default_rng(0).normal(0, 0.1, 150_001), 44100)
    return tmp_path / "a.wav"


def test_slices_are_those_of_a_whole_read_and_leave_no_file(long_file, tmp_path):
    whole = read_audio(long_file, rate=16000).samples
    with closing(spooled.SpooledAudio(tmp_path / "scratch")) as samples:
        samples.decode(long_file, None, ignore_progress)
        assert len(samples) == len(whole)
        for part in [slice(None), slice(15_000, 33_000), slice(50_000, 10**6), slice(9, 9)]:
            np.testing.assert_allclose(samples[part], whole[part], atol=1e-5)
    assert not list((tmp_path / "scratch").iterdir())


def test_a_folder_that_cannot_be_used_is_named(long_file):
    with (
        closing(spooled.SpooledAudio(long_file / "scratch")) as samples,
        pytest.raises(VoxlensError, match="230 MB an hour"),
    ):
        samples.decode(long_file, None, ignore_progress)
