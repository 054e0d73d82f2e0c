import numpy as np
import pandas as pd
import pytest

import voxlens
from engine.audio.resampling import resample
from engine.encoders.embedded import MILDLY_CLIPPED, NO_SPEECH, TOO_CLIPPED, TOO_LITTLE_SPEECH
from engine.live.baseline import NO_BASELINE
from engine.workflows.segments import IS_BASELINE, find_segments


def clipped_by(samples, share):
    return np.clip(samples / np.quantile(np.abs(samples), 1 - share), -1, 1)


def test_a_folder_is_scored_against_the_baseline_in_it(save, voice, calm, tmp_path):
    save("again.wav", voice["calm again"])
    save("angry.FLAC", voice["angry"])
    frame = voxlens.predict(tmp_path, baseline=calm, out=tmp_path / "scores.csv")
    assert frame["file"].tolist() == [str(tmp_path / "again.wav"), str(tmp_path / "angry.FLAC")]
    assert frame["score"][0] < 0.3 < 0.8 < frame["score"][1]
    saved = pd.read_csv(tmp_path / "scores.csv")
    assert list(saved) == ["file", "speaker", "score", "reason", "warning", "notice"]
    assert saved["notice"].str.contains("acted emotion").all()


def test_each_abstention_has_its_reason(save, voice, calm, tmp_path):
    (tmp_path / "broken.wav").write_text("not audio")
    files = [
        save("silent.wav", np.zeros(48000)),
        save("short.wav", voice["angry"][:9000]),
        save("heavy.wav", clipped_by(voice["angry"], 0.03)),
        save("mild.wav", clipped_by(voice["angry"], 0.005)),
        tmp_path / "broken.wav",
    ]
    frame = voxlens.predict(files, baseline=calm)
    assert frame["reason"].tolist()[:4] == [NO_SPEECH, TOO_LITTLE_SPEECH, TOO_CLIPPED, ""]
    assert "not audio" in frame["reason"][4]
    assert frame["score"].notna().tolist() == [False, False, False, True, False]
    assert frame["warning"].tolist() == ["", "", "", MILDLY_CLIPPED, ""]


def test_no_baseline_or_a_short_one_gives_no_score(save, voice):
    angry = save("angry.wav", voice["angry"])
    without = voxlens.predict(angry).iloc[0]
    short = voxlens.predict(angry, baseline=save("short.wav", voice["calm"][:32000])).iloc[0]
    assert np.isnan([without["score"], short["score"]]).all()
    assert without["reason"] == NO_BASELINE
    assert "It needs 3 s" in short["reason"]


def test_rate_gain_offset_and_channels_leave_the_score_alone(save, voice, calm):
    speech = np.concatenate([voice["calm again"][:64000], voice["angry"][:64000]])
    files = [
        save("plain.wav", speech),
        save("fast.wav", resample(speech, 16000, 44100), 44100, "PCM_24"),
        save("quiet.wav", speech / 1000, subtype="FLOAT"),
        save("loud.wav", speech * 30, subtype="FLOAT"),
        save("offset.wav", speech + 0.2),
        save("inverted.wav", np.c_[speech, -speech]),
    ]
    scores = voxlens.predict(files, baseline=calm)["score"]
    assert 0.2 < scores[0] < 0.8
    np.testing.assert_allclose(scores, scores[0], atol=0.03)


def test_windows_after_a_leading_baseline_keep_the_files_times(save, voice):
    turn = len(voice["calm"]) / 16000
    take = save("take.wav", np.concatenate([voice["calm"], voice["angry"]]))
    frame = voxlens.predict(take, baseline_first=turn, windows=True)
    assert turn <= frame["start"][0] < turn + 0.5
    assert (frame["end"] - frame["start"]).between(0.2, 3.001).all()
    assert frame["score"].median() > 0.8
    assert "ends within its baseline" in voxlens.predict(take, baseline_first=600)["reason"][0]

    segments = find_segments(take, (0, turn))
    assert set(segments["reason"][segments["end"] < turn]) == {IS_BASELINE}
    assert segments["score"][segments["start"] > turn].median() > 0.8


def test_a_table_gives_each_speaker_their_own_baseline(small_cohort, tmp_path):
    three = small_cohort[small_cohort["speaker"].isin(["1001", "1002", "1003"])]
    marked = (
        three[(three["stress"] == "0") & (three["speaker"] != "1003")].groupby("speaker").head(4)
    )
    three.assign(baseline=three.index.isin(marked.index)).to_csv(tmp_path / "t.csv", index=False)
    frame = voxlens.predict(tmp_path / "t.csv")
    assert frame["file"].tolist() == three.drop(marked.index)["file"].tolist()
    third = frame[frame["speaker"] == "1003"]
    assert third["score"].isna().all()
    assert third["reason"].mode()[0] == NO_BASELINE
    second = frame[frame["speaker"] == "1002"]
    alone = voxlens.predict(second["file"].tolist(), baseline=marked["file"].tolist()[4:])
    np.testing.assert_allclose(second["score"], alone["score"])


def test_one_baseline_is_not_applied_to_several_people(small_cohort, calm, tmp_path):
    small_cohort.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(voxlens.VoxlensError, match="several speakers"):
        voxlens.predict(tmp_path / "t.csv", baseline=calm)


def test_an_input_is_never_overwritten(calm):
    before = calm.read_bytes()
    with pytest.raises(voxlens.VoxlensError, match="one of the inputs"):
        voxlens.predict(calm.parent, out=calm)
    assert calm.read_bytes() == before


def test_embeddings_are_saved_with_a_reason_where_there_is_none(save, calm, tmp_path):
    save("silent.wav", np.zeros(16000))
    voxlens.embed(tmp_path, out=tmp_path / "e.parquet")
    frame = pd.read_parquet(tmp_path / "e.parquet")
    assert frame["reason"].tolist() == ["", NO_SPEECH]
    assert frame.filter(regex=r"^e\d").notna().sum(axis=1).tolist() == [1536, 0]
    windows = voxlens.embed(calm, windows=True).filter(regex=r"^e\d")
    assert len(windows) > 1
    assert frame.loc[0, "e0":].astype(float).between(windows.min(), windows.max()).all()
