import shutil

import numpy as np
import pytest

from benchmarks.editor_pitch import compare, summarise
from engine.audio.prosody import measure_prosody


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_a_glide_with_no_fundamental_is_followed_and_noise_has_no_pitch(rate):
    times = np.arange(2 * rate) / rate
    phase = 2 * np.pi * (90 * times + 60 * times**2)
    glide = sum(0.1 * np.sin(n * phase) for n in (2, 3, 4))
    noise = np.random.default_rng(0).normal(0, 0.05, rate)
    found = measure_prosody(np.r_[glide, noise].astype(np.float32), rate, start=10)
    assert found.pitch_hz[5:195] == pytest.approx(90 + 120 * (found.times[5:195] - 10), rel=0.01)
    assert found.intensity_db[5:195] == pytest.approx(10 * np.log10(3 * 0.1**2 / 2), abs=0.3)
    assert np.isnan(found.pitch_hz[205:]).all()


@pytest.mark.parametrize("length", [1, 16_000])
def test_silence_has_no_pitch(length):
    found = measure_prosody(np.zeros(length, dtype=np.float32), 16_000)
    assert np.isnan(found.pitch_hz).all()
    assert (found.intensity_db == -120).all()


@pytest.mark.skipif(not shutil.which("praat"), reason="praat is not installed")
def test_it_agrees_with_praat_on_a_conversation(speech_data):
    figures = summarise(compare(speech_data / "conversation" / "sample.wav"))
    assert figures["same voicing, %"] > 98
    assert figures["pitch within 50 cents, %"] > 98
    assert figures["median intensity difference, dB"] < 0.5
