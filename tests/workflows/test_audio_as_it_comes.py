import io
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr

import voxlens
from benchmarks.media_files import LOSSLESS, LOSSY
from engine.encoders.embedded import TOO_CLIPPED
from engine.live.scorer import LiveScorer
from engine.study.store.study import open_study

RATE = 16_000


@pytest.fixture(scope="module")
def speech(speech_data):
    """A sentence whose score is far from 0 and 1, where a change would show."""
    return 0.5 * soundfile.read(speech_data / "emodb/audio/03b01Td.flac", dtype="float32")[0]


@pytest.fixture
def save(save):
    return partial(save, subtype="FLOAT")


@pytest.fixture
def plain(save, speech, calm):
    score = voxlens.predict(save("plain.wav", speech), baseline=calm)["score"][0]
    assert 0.15 < score < 0.85
    return score


@pytest.fixture
def run(tmp_path, monkeypatch, command_line):
    monkeypatch.chdir(tmp_path)

    def run(line):
        code, output, errors = command_line(*line.split())
        assert code == 0, errors
        return output, " ".join(errors.split())

    return run


def test_the_same_speech_scores_the_same_however_it_was_saved(tmp_path, save, speech, calm, plain):
    suffixes = ["WAV", "Wav", "mp3", "wav", "rf64", "w64", "FLAC", "AIFF", "caf", "M4A", "mov"]
    for (name, write), suffix in zip(LOSSLESS.items(), suffixes, strict=True):
        write(tmp_path / f"{name}.{suffix}", speech)
    hiss = np.random.default_rng(0).normal(0, speech.std(), (len(speech), 8))
    hum = speech.std() * np.sin(2 * np.pi * 50 * np.arange(len(speech)) / RATE)
    for name, samples in {
        "silent side": np.c_[0 * speech, speech],
        "inverted side": np.c_[speech, -speech],
        "inverted first side": np.c_[-speech, speech],
        "loud hiss on one side": np.c_[hiss[:, 0], speech],
        "rumble on one side": np.c_[speech, hiss[:, 0].cumsum() / 200],
        "hum on one side": np.c_[hum, speech],
        "offset on the dead side": np.c_[0 * speech + 0.4, speech],
        "one of eight": np.c_[hiss[:, :5] / 10, speech, hiss[:, 6:] / 10],
        "quiet": speech / 1000,
        "offset": speech + 0.4,
        "quiet with an offset": speech / 100 - 0.2,
        "floats on the scale of integers": speech * 32768,
    }.items():
        save(f"{name}.wav", samples)
    save("quiet in 24 bits.wav", speech / 100, subtype="PCM_24")
    save("offset at 44 kHz.wav", soxr.resample(speech, RATE, 44_100) / 30 + 0.3, 44_100)
    crashed = save("crashed.wav", speech, subtype="PCM_16")
    content = crashed.read_bytes()
    crashed.write_bytes(b"RIFF" + bytes(4) + content[8:40] + bytes(4) + content[44:])
    frame = voxlens.predict(tmp_path, baseline=calm).set_index("file")
    assert len(frame) == len(LOSSLESS) + 16
    assert frame["score"].to_dict() == pytest.approx(dict.fromkeys(frame.index, plain), abs=0.05)
    assert frame.index[frame["warning"] != ""].tolist() == [str(crashed)]


def test_a_folder_of_phone_browser_and_video_files_is_scored(tmp_path, voice, calm):
    suffixes = ["mp3", "MP3", "mp3", "ogg", "opus", "m4a", "3gp", "aac", "webm", "mp4", "mkv"]
    suffixes += ["MTS", "wma", "wav", "wav"]
    for (name, write), suffix in zip(LOSSY.items(), suffixes, strict=True):
        write(tmp_path / f"{name}.{suffix}", voice["angry"][: 2 * RATE])
    frame = voxlens.predict(tmp_path, baseline=calm)
    assert len(frame) == len(LOSSY)
    assert frame["score"].min() > 0.7, frame[["file", "score", "reason"]].to_string()


def test_an_offset_neither_hides_clipping_nor_feigns_it(save, speech, calm, plain):
    clipped = np.clip(speech * 20, -1, 1)
    files = [
        save("a.wav", clipped + 0.3),
        save("b.wav", speech + 0.9),
        save("c.wav", clipped - 0.8),
    ]
    frame = voxlens.predict(files, baseline=calm)
    assert frame["reason"].tolist() == [TOO_CLIPPED, "", TOO_CLIPPED]
    assert (frame["score"][1], frame["warning"][1]) == (pytest.approx(plain, abs=0.05), "")


def test_arrays_score_as_their_file_does(speech, voice, plain, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    whole = np.round(speech * 32768).astype(np.int16)
    sounds = [
        (speech, RATE),
        (RATE, whole),
        (whole.astype(np.int32) << 16, float(RATE)),
        (whole.tolist(), RATE),
        (np.c_[whole, 0 * whole], RATE),
        (soxr.resample(np.c_[speech, -speech].astype(float), RATE, 48_000).T, 48_000),
    ]
    frame = voxlens.predict(sounds, baseline=((voice["calm"] * 32768).astype(np.int16), RATE))
    assert frame["file"].tolist() == [f"array {number}" for number in range(1, 7)]
    assert frame["score"].tolist() == pytest.approx([plain] * 6, abs=0.02)
    embedded = voxlens.embed([(speech, RATE), tmp_path / "plain.wav"]).filter(regex=r"e\d")
    np.testing.assert_allclose(*embedded.to_numpy(), atol=1e-4)
    assert not list(scratch.glob("voxlens-*"))


def test_the_live_scorer_takes_whole_numbers_too(voice):
    def heard(samples):
        return LiveScorer(voxlens.load_model(), RATE).feed(samples)[-1].delivery

    whole = (voice["calm"][: 2 * RATE] * 32768).astype(np.int16)
    assert heard(whole).loudness_db == pytest.approx(heard(whole / 32768).loudness_db)


@pytest.mark.parametrize(
    ("sound", "message"),
    [
        (np.zeros(RATE), r"as \(samples, 16000\)"),
        ((np.r_[np.zeros(RATE), np.nan], RATE), "Array 1: Some samples are not numbers"),
        ((np.full(RATE, 1e300), RATE), "not numbers"),
        ((np.zeros(0), RATE), "no sound"),
        ((np.zeros(RATE), 16), "too low"),
        ((np.zeros(RATE), float("nan")), "not a whole number"),
        ((np.zeros((2, 2, 99)), RATE), "frames, channels"),
        (("speech.wav", RATE), "real numbers"),
    ],
)
def test_a_bad_array_is_explained(sound, message):
    with pytest.raises(voxlens.VoxlensError, match=message):
        voxlens.predict(sound)


@pytest.mark.parametrize("value", [np.nan, np.inf, -3e38])
def test_samples_that_are_not_numbers_never_become_a_score(save, speech, calm, plain, value):
    spoilt = np.r_[speech[:9000], value, speech[9001:]]
    files = [save("a.wav", spoilt), save("b.wav", np.c_[spoilt, speech], 44_100), calm]
    frame = voxlens.predict([*files[:2], save("c.wav", speech)], baseline=calm)
    assert frame["score"].isna().tolist() == [True, True, False]
    assert frame["reason"][:2].str.contains("not numbers").all()
    for refused in (
        lambda: voxlens.predict(calm, baseline=files[0]),
        lambda: voxlens.replay(files[0], baseline=calm),
    ):
        with pytest.raises(voxlens.VoxlensError, match="not numbers"):
            refused()


def test_two_people_on_two_channels_are_kept_apart(run, save, voice, calm, tmp_path):
    first, second = voice["calm again"][: 3 * RATE], voice["angry"][: 2 * RATE]
    save("talk.wav", np.c_[np.pad(first, (0, 2 * RATE)), np.pad(second, (3 * RATE, 0))])
    rows = ["talk.wav,A,1,0", "talk.wav,B,right,0", "calm.wav,A,,1", "calm.wav,B,,1"]
    (tmp_path / "rows.csv").write_text("\n".join(["file,speaker,channel,baseline", *rows]))
    listed = voxlens.predict("rows.csv")
    assert listed["channel"].tolist() == [1, 2]
    assert listed["score"][0] < 0.3 < 0.7 < listed["score"][1]
    alone = pd.read_csv(io.StringIO(run("predict talk.wav --baseline calm.wav --channel 2")[0]))
    assert alone["score"][0] == pytest.approx(listed["score"][1], abs=1e-3)

    run("study import lab rows.csv")
    assert voxlens.predict("lab")["score"].tolist() == pytest.approx(listed["score"].tolist())
    with open_study("lab", write=False) as study:
        talks = [each for each in study.recordings.all() if each.name == "talk.wav"]
    assert [each.quality.speech_s < 3.1 for each in talks] == [True, True]
    windows = voxlens.study_tables("lab").windows.query("file == 'talk.wav'")
    assert windows.dropna(subset="pitch_hz").query("participant == 'B'")["end"].min() > 3

    run("embed talk.wav --channel 2 --windows --out e.parquet")
    assert pd.read_parquet("e.parquet")["start"].min() > 2.9
    run("segment talk.wav --channel 1 --speakers 1 --out t.TextGrid")
    assert voxlens.read_annotations("t.TextGrid").tiers[0].segments[-1].end < 3.2e9
    trace = voxlens.replay("talk.wav", channel=2)
    assert trace["pitch_hz"].notna().tolist() == (trace["end"] > 3.2).tolist()
    with pytest.raises(voxlens.VoxlensError, match=r"no channel 3\. Give a channel from 1 to 2"):
        voxlens.predict("talk.wav", channel=3)


def test_a_cut_off_file_is_named_wherever_it_is_used(run, save, voice, calm):
    path = save("cut.flac", voice["angry"][: 4 * RATE], subtype="PCM_16")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    for _ in ("heard", "from the cache"):
        output, errors = run("predict cut.flac --baseline calm.wav")
        assert pd.read_csv(io.StringIO(output))["score"][0] > 0.7
        assert "Warning for cut.flac: The file is cut off" in errors
    assert (
        "Its baseline, cut.flac: The file is cut off"
        in run("predict calm.wav --baseline cut.flac")[1]
    )
    for line in [
        "embed cut.flac --out e.parquet",
        "segment cut.flac --speakers 1 --out t.TextGrid",
        "replay cut.flac",
        "study import lab cut.flac",
    ]:
        assert "cut.flac: The file is cut off" in " ".join(run(line)), line


def test_ffmpeg_is_loaded_only_for_a_file_that_needs_it(calm, tmp_path, speech):
    LOSSY["M4A, AAC"](tmp_path / "a.m4a", speech)
    script = (
        "import sys; from engine.audio.decoding import read_audio\n"
        "for path in sys.argv[1:]: read_audio(path); print('av' in sys.modules)"
    )
    command = [sys.executable, "-c", script, calm, tmp_path / "a.m4a"]
    assert subprocess.check_output(command, text=True).split() == ["False", "True"]
