import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from engine.audio.decoding import read_audio
from engine.audio.quality import clipped_share
from engine.audio.resampling import Resampler, resample
from engine.errors import VoxlensError


def tone(rate, seconds=1.0, hertz=440):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(int(rate * seconds)) / rate)


def saved(folder, samples, rate=16000, name="a.wav", **how):
    soundfile.write(folder / name, samples, rate, **({"subtype": "FLOAT"} | how))
    return folder / name


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100, 48000, 192000])
def test_any_rate_gives_the_same_tone_at_the_same_time(tmp_path, rate):
    audio = read_audio(saved(tmp_path, tone(rate), rate), rate=16000)
    assert (audio.rate, audio.recorded_rate, len(audio.samples)) == (16000, rate, 16000)
    np.testing.assert_allclose(audio.samples[500:-500], tone(16000)[500:-500], atol=1e-3)


@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (0, 0, 0, 1, 0, 0, 0, 0)])
def test_the_voice_survives_any_wiring_of_channels(tmp_path, gains):
    samples = read_audio(saved(tmp_path, np.outer(tone(16000), gains))).samples
    np.testing.assert_allclose(samples, tone(16000), atol=1e-6)


def test_two_people_on_two_channels_are_both_heard(tmp_path):
    first = np.r_[tone(16000), np.zeros(16000)]
    samples = read_audio(saved(tmp_path, np.c_[first, first[::-1]])).samples
    assert samples[:16000].std() == pytest.approx(samples[16000:].std(), rel=0.01)


@pytest.mark.parametrize("name", ["a.mp3", "a.RAW", "a", "Żółć a.WAV"])
def test_the_content_names_the_format(tmp_path, name):
    path = saved(tmp_path, tone(16000), name=name, format="FLAC", subtype="PCM_16")
    np.testing.assert_allclose(read_audio(path).samples, tone(16000), atol=1e-4)


def test_a_stretch_is_exact_and_may_run_past_the_end(tmp_path):
    ramp = np.arange(16000, dtype=np.float32) / 16000
    path = saved(tmp_path, ramp)
    np.testing.assert_array_equal(read_audio(path, 0.25, 0.5).samples, ramp[4000:8000])
    np.testing.assert_array_equal(read_audio(path, 0.5, 9).samples, ramp[8000:])
    with pytest.raises(VoxlensError, match=r"outside the recording, which lasts 1\.00 s"):
        read_audio(path, 1500, 2500)


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("kind", [("MP3", "MPEG_LAYER_III"), ("OGG", "VORBIS"), ("OGG", "OPUS")])
def test_a_lossy_file_gives_the_same_samples_in_blocks_and_from_any_start(
    tmp_path, monkeypatch, voice, kind, channels
):
    speech = np.tile(voice["calm"][:, None], channels)
    path = saved(tmp_path, speech, name="a", format=kind[0], subtype=kind[1])
    at_once = soundfile.read(path, dtype="float32", always_2d=True)[0].mean(axis=1)
    monkeypatch.setattr("engine.audio.source.BLOCK_SAMPLES", 10_000)
    np.testing.assert_allclose(read_audio(path).samples, at_once, atol=2e-3)
    for start in (0.25, 3.3, 9.5):
        expected = at_once[round(start * 16000) :][:16000]
        np.testing.assert_allclose(read_audio(path, start, start + 1).samples, expected, atol=2e-3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_bytes(b""), "file is empty"),
        (lambda path: path.write_text("dear diary"), "not audio"),
        (lambda path: path.mkdir(), "cannot be opened"),
        (lambda path: soundfile.write(path, np.zeros(0), 16000), "holds no sound"),
        (lambda path: soundfile.write(path, [0, np.nan], 16000, "FLOAT"), "not numbers"),
        (lambda path: soundfile.write(path, np.zeros(99), 1), "too low for speech"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, make, message):
    make(tmp_path / "bad.wav")
    with pytest.raises(VoxlensError, match=f"bad.wav: .*{message}"):
        read_audio(tmp_path / "bad.wav")


@given(st.lists(st.integers(0, 9600), max_size=8))
def test_resampling_does_not_depend_on_block_sizes(cuts):
    samples = np.random.default_rng(0).normal(size=9600).astype(np.float32)
    stream = Resampler(48000, 16000)
    pieces = [stream.feed(block) for block in np.split(samples, sorted(cuts))]
    streamed = np.concatenate([*pieces, stream.feed(samples[:0], last=True)])
    np.testing.assert_allclose(streamed, resample(samples, 48000, 16000), atol=1e-6)


def test_clipping_is_the_share_at_full_scale_and_loud_floats_are_not_clipped():
    noise = np.random.default_rng(0).normal(size=100_000).astype(np.float32)
    # 4.8% of a normal sample lies beyond 1.98 deviations.
    assert clipped_share(np.clip(noise / 2, -1, 1)) == pytest.approx(0.048, abs=0.003)
    assert clipped_share(noise / 10) == 0
    assert clipped_share(noise * 3000) < 1e-4
