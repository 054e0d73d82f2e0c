import shutil

import numpy as np
import pytest
import soundfile

from benchmarks.voice_measures import compare
from engine.encoders import voice_measures
from engine.encoders.voice_measures import VOICE_MEASURES
from engine.workflows.embed import embed
from tests.encoders.clips import whole


def measures(window):
    row = VOICE_MEASURES.measured(VOICE_MEASURES.embed([window]))[0]
    return dict(zip(VOICE_MEASURES.columns(), row, strict=True))


def pulse_train(periods, heights):
    """Each pulse rings at 700 Hz, as a vowel would, and dies before the next."""
    ages = np.maximum(np.arange(int(periods.sum()))[:, None] - np.cumsum(periods), 0) / 16000
    return 0.1 * (np.sin(2 * np.pi * 700 * ages) * np.exp(-ages * 900)) @ heights


def test_known_jitter_and_shimmer_are_found():
    random = np.random.default_rng(0)
    periods, heights = random.normal(128, 1.5, 120), random.normal(1, 0.05, 120)
    found = measures(whole(pulse_train(periods, heights)))
    assert found["pitch_hz"] == pytest.approx(125, rel=0.01)
    for name, values in {"jitter_percent": periods, "shimmer_percent": heights}.items():
        expected = 100 * np.abs(np.diff(values)).mean() / values.mean()
        assert found[name] == pytest.approx(expected, rel=0.1)


def test_known_noise_and_tilt_are_found():
    phase = 2 * np.pi * 80 * np.arange(16000) / 16000
    sawtooth = sum(np.sin(n * phase + n * n) / n for n in range(1, 90))
    noise = np.random.default_rng(0).normal(0, sawtooth.std() / 10, 16000)
    assert measures(whole(sawtooth + noise))["hnr_db"] == pytest.approx(20, abs=1)
    assert measures(whole(sawtooth))["spectral_tilt_db_per_octave"] == pytest.approx(-6, abs=0.4)


def test_a_whisper_has_pauses_but_no_pitch():
    window = whole(np.random.default_rng(0).normal(0, 0.05, 32000))
    window.speech[:8000] = window.speech[16000:22000] = False
    found = measures(window)
    assert (found["pause_share"], found["voiced_share"]) == (0.25, 0)
    assert np.isnan([found["pitch_hz"], found["jitter_percent"], found["hnr_db"]]).all()


def test_the_measures_ignore_gain_and_are_pinned_to_their_definition(voice):
    """If the values move, raise _DEFINITION, then update them."""
    speech = voice["calm"][:48_000]
    loud, quiet = VOICE_MEASURES.embed([whole(speech), whole(speech / 16)])
    np.testing.assert_allclose(loud, quiet, rtol=1e-3)
    assert voice_measures._DEFINITION == 1
    np.testing.assert_allclose(
        loud, [126.55, 8.054, 24.69, 14.14, 3.083, 10.77, 11.2, -7.879, 4.983, 0.4467, 0], rtol=0.01
    )


def test_embed_names_the_columns_and_anger_is_higher(voice, tmp_path):
    for name in ("calm", "angry"):
        soundfile.write(tmp_path / f"{name}.wav", voice[name], 16000)
    frame = embed([tmp_path / "calm.wav", tmp_path / "angry.wav"], encoder="voice-measures")
    assert list(frame.columns[-11:]) == VOICE_MEASURES.columns()
    assert frame["pitch_hz"][1] > 1.3 * frame["pitch_hz"][0]


@pytest.mark.skipif(not shutil.which("praat"), reason="praat is not installed")
def test_it_agrees_with_praat(speech_data):
    figures = compare(sorted((speech_data / "emodb" / "audio").iterdir())[5::50])
    assert (figures["correlation"] > 0.8).all()
    assert (figures["median difference"] < 0.1 * figures["Praat's median"]).all()
