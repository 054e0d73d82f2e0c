"""The score is right or absent, for files as for a stream."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy import signal

import voxlens
from engine.audio.decoding import read_audio
from engine.live.scoring import OTHER_VOICE, PARTLY_SCORED, ROOM_CHANGED


@pytest.fixture
def wav(tmp_path):
    def write(samples, name="heard"):
        soundfile.write(tmp_path / f"{name}.wav", samples, 16000, "FLOAT")
        return tmp_path / f"{name}.wav"

    return write


@pytest.fixture
def judge(wav, voice):
    def row(samples, calm=voice["calm"]):
        return voxlens.predict(wav(samples), baseline=wav(calm, "calm")).iloc[0]

    return row


def noisy(samples, snr_db):
    noise = np.random.default_rng(0).normal(0, samples.std(), len(samples))
    return samples + noise * 10 ** (-snr_db / 20)


def telephone(samples):
    return signal.sosfilt(
        signal.butter(6, [300, 3400], "bandpass", fs=16000, output="sos"), samples
    )


@pytest.mark.parametrize("change", [lambda x: noisy(x, 10), telephone], ids=["noise", "telephone"])
def test_a_change_of_room_gives_no_score_until_there_is_a_new_baseline(judge, voice, change):
    row = judge(change(voice["angry"]))
    assert np.isnan(row.score)
    assert row.reason == ROOM_CHANGED
    calm = change(voice["calm"])
    assert judge(change(voice["calm again"]), calm).score < 0.3
    assert judge(change(voice["angry"]), calm).score > 0.8


def test_a_changed_part_is_left_out_of_the_score(judge, voice):
    row = judge(np.concatenate([voice["calm again"], telephone(voice["angry"][:64000])]))
    assert row.score < 0.3
    assert row.warning == PARTLY_SCORED


def test_gain_alone_changes_nothing(judge, voice):
    plain = judge(voice["angry"])
    assert plain.warning == ""
    for gain in (0.01, 1.5):
        changed = judge(voice["angry"] * gain)
        assert changed.score == pytest.approx(plain.score, abs=1e-3)
        assert changed.warning == ""


@pytest.mark.parametrize("actor", ["08", "11"], ids=["other sex", "same sex"])
def test_another_voice_is_pointed_out(judge, speech_data, actor):
    files = sorted((speech_data / "emodb" / "audio").glob(f"{actor}a??N*"))
    other = np.concatenate([soundfile.read(file)[0] / 2 for file in files])
    assert judge(other).warning == OTHER_VOICE


def test_music_noise_and_clipping_give_a_reason(judge, voice, speech_data):
    times = np.arange(8000) / 16000
    notes = [220 * 2 ** (step / 12) for step in [0, 4, 7, 12, 9, 5, 7, 2, 0, 4, 7, 12]]
    tune = np.concatenate(
        [
            sum(np.sin(2 * np.pi * note * k * times) / k for k in range(1, 9)) * np.exp(-3 * times)
            for note in notes
        ]
    )
    saw = read_audio(min((speech_data / "noise" / "chainsaw").iterdir()), rate=16000).samples
    for sound, cause in [(tune / 5, "No speech"), (saw / 2, "No speech"), (0 * saw, "No speech")]:
        assert cause in judge(sound).reason
    assert "clipped" in judge((voice["angry"] * 12).clip(-1, 1)).reason


def test_each_visit_has_its_own_baseline(wav, voice, tmp_path):
    rows = [
        (wav(change(voice[kind]), f"{visit} {kind}"), "p", visit, int(kind == "calm"))
        for visit, change in [("lab", np.copy), ("Phone", telephone)]
        for kind in ("calm", "calm again", "angry")
    ]
    table = pd.DataFrame(rows, columns=["file", "speaker", "visit", "baseline"])
    table.loc[3, "visit"] = "phone "
    table.to_csv(tmp_path / "visits.csv", index=False)
    raised = voxlens.predict(tmp_path / "visits.csv")["score"].round()
    assert raised.tolist() == [0, 1, 0, 1]
