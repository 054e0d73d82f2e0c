import numpy as np
import pytest
import soundfile

from engine.audio.decoding import UnreadableAudioError
from engine.audio.ranges import AudioRanges

RATE = 48_000
FORMATS = {
    "wav": {},
    "flac": {},
    "mp3": {},
    "ogg": {},
    "opus": {"format": "OGG", "subtype": "OPUS"},
}


@pytest.mark.parametrize("suffix", FORMATS)
def test_any_range_is_what_decoding_from_the_start_gives(tmp_path, suffix):
    random, times = np.random.default_rng(0), np.arange(14 * RATE) / RATE
    sweep = 0.3 * np.sin(2 * np.pi * 60 * times**2) * (np.sin(9 * times) > -0.5)
    path = tmp_path / f"sweep.{suffix}"
    with soundfile.SoundFile(path, "w", RATE, 1, **FORMATS[suffix]) as file:
        for second in sweep.reshape(-1, RATE):
            file.write(second)
    whole, audio = soundfile.read(path, dtype="float32")[0], AudioRanges(path)
    scattered = random.integers(0, len(whole), 25).tolist()
    near_the_end = [first for back in (100, 9000, 30_000) for first in (0, len(whole) - back)]
    following_on = range(RATE, 2 * RATE, 1500)
    for first in (*scattered, *near_the_end, *following_on):
        assert np.abs(audio[first : first + 2000] - whole[first : first + 2000]).max() < 0.005, (
            first
        )
    audio.close()
    assert audio[5000:6000] == pytest.approx(whole[5000:6000], abs=0.005)
    audio.close()


def test_an_inverted_channel_and_one_that_starts_late_are_both_heard(tmp_path):
    tone = 0.3 * np.sin(np.arange(12 * 8000))
    late = np.where(np.arange(len(tone)) > 11 * 8000, 0.3, 0)
    soundfile.write(tmp_path / "three.wav", np.column_stack([tone, -tone, late]), 8000)
    samples = AudioRanges(tmp_path / "three.wav", to_show=True)[:]
    assert np.abs(samples[:8000]).max() == pytest.approx(0.2, abs=0.01)
    assert samples[-4000:].mean() == pytest.approx(0.1, abs=0.01)


def test_a_file_that_shrinks_while_open_is_explained(tmp_path):
    path = tmp_path / "cut.flac"
    soundfile.write(path, np.random.default_rng(0).uniform(-0.5, 0.5, 10 * RATE), RATE)
    audio, whole = AudioRanges(path), path.read_bytes()
    path.write_bytes(whole[:300_000])
    with pytest.raises(UnreadableAudioError, match="changed while it was open"):
        audio[9 * RATE :]
    path.write_bytes(whole)
    assert audio[:100].any()
    audio.close()
