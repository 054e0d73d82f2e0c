import numpy as np
import pandas as pd
import pytest
import soundfile

from benchmarks.controls_faults import planted
from benchmarks.corpora import labelled_clips
from engine.audio.decoding import read_audio
from engine.confounds.assessment import Outcome
from engine.workflows.train import train

FINDING = "channel_predicts_target"
SPEAKERS = 40


@pytest.fixture
def calm(few_each):
    """Half the actors are cases, and no voice shows it."""
    clips = few_each("neutral", SPEAKERS, 2)
    place = pd.factorize(clips["speaker"])[0]
    return clips.assign(place=place, stress=place // 2 % 2)


def with_fault(clips, fault, share, folder):
    """`share` of the cases have it, and `share` of the controls do not."""
    faulty = (clips["stress"] == 1) == (clips["place"] < share * SPEAKERS)
    files = [
        planted(file, fault if has else "clean", folder)
        for file, has in zip(clips["file"], faulty, strict=True)
    ]
    return clips.assign(file=files)


def figure(results, source, predicted):
    return results.controls.predictability.set_index(["source", "predicted"]).loc[source, predicted]


@pytest.mark.parametrize(
    ("fault", "share", "named"),
    [
        ("noise", 1.0, "noise floor"),
        ("noise", 0.8, "noise floor"),
        ("hum", 1.0, "noise floor"),
        ("low-pass", 0.8, "bandwidth"),
        ("telephone", 1.0, "bandwidth"),
        ("44.1 kHz", 1.0, "sample rate"),
    ],
)
def test_a_model_that_hears_only_the_room_is_found_out(
    calm, evaluated, messages, tmp_path, fault, share, named
):
    results = evaluated(with_fault(calm, fault, share, tmp_path))
    assert named in messages(results)[FINDING]
    assert results.controls.room_adjusted
    assert results.assessment.verdict.outcome is Outcome.NOT_SHOWN
    assert "the room" in results.assessment.verdict.sentence
    assert set(results.assessment.groups["confound"]) == {"sex"}
    assert results.assessment.benchmark["c_auc"].value < 0.7


def test_the_room_is_checked_under_a_split_and_for_a_finished_model(
    calm, few_each, evaluated, messages, tmp_path
):
    clips = with_fault(calm, "noise", 1.0, tmp_path)
    clips["part"] = np.where(clips["place"] < 16, "train", "test")
    clips[clips["part"] == "train"].to_csv(tmp_path / "training.csv", index=False)
    model = train(tmp_path / "training.csv", target="stress")
    for results in evaluated(clips, split="part"), evaluated(clips, model=model):
        assert results.assessment.metrics["auc"].value > 0.95
        assert FINDING in messages(results)
        assert results.assessment.verdict.outcome is Outcome.NOT_SHOWN


@pytest.mark.parametrize("target", ["amount", "stage"])
def test_the_room_is_found_for_numbers_and_for_many_classes(
    calm, evaluated, messages, tmp_path, target
):
    clips = with_fault(calm, "noise", 1.0, tmp_path)
    clips["amount"] = 10 * clips["stress"] + clips["place"] * 7 % 11 / 3
    clips["stage"] = np.where(clips["stress"], "ill", np.where(clips["place"] % 2, "well", "mild"))
    results = evaluated(clips, target)
    assert FINDING in messages(results)
    assert results.assessment.verdict.outcome is Outcome.NOT_SHOWN


def test_a_fault_does_not_earn_a_verdict_without_confounds(calm, evaluated, messages, tmp_path):
    results = evaluated(with_fault(calm, "noise", 0.8, tmp_path), confounds=())
    assert FINDING in messages(results)
    assert results.assessment.verdict.p_value is None


def test_a_real_label_survives_a_mildly_different_room(calm, few_each, evaluated, tmp_path):
    angry = few_each("anger", SPEAKERS, 2)
    clips = calm.assign(file=calm["file"].mask(calm["stress"] == 1, angry["file"]))
    results = evaluated(with_fault(clips, "faint noise", 0.8, tmp_path))
    assert results.controls.room_adjusted
    assert results.assessment.verdict.outcome is Outcome.BEYOND_CONFOUNDS


def test_a_room_that_is_unrelated_to_the_label_is_no_finding(calm, evaluated, messages, tmp_path):
    for clips in calm, with_fault(calm, "noise", 0.5, tmp_path):
        assert FINDING not in messages(evaluated(clips))


def test_a_label_that_follows_sex_is_not_shown(few_each, evaluated, messages):
    clips = few_each("neutral", SPEAKERS, 2)
    exception = pd.factorize(clips["speaker"])[0] % 8 == 0
    results = evaluated(clips.assign(stress=((clips["sex"] == "female") ^ exception).astype(int)))
    assert results.assessment.metrics["auc"].value > 0.7
    assert results.assessment.verdict.outcome is Outcome.NOT_SHOWN
    assert FINDING not in messages(results)
    assert figure(results, "embedding", "sex")["low"] > 0.7


@pytest.fixture
def acted(few_each):
    return pd.concat([few_each(emotion, 20, 2) for emotion in ("neutral", "anger")])


def test_real_stress_is_beyond_confounds_and_not_blamed_on_the_room(acted, evaluated, messages):
    results = evaluated(acted, confounds=["sex", "age"])
    assert results.assessment.verdict.outcome is Outcome.BEYOND_CONFOUNDS
    assert FINDING not in messages(results)
    assert not results.controls.room_adjusted
    assert figure(results, "room", "stress")["value"] < 0.65
    assert figure(results, "embedding", "stress")["value"] > 0.9
    assert 0 < figure(results, "embedding", "age")["low"] < 1


def test_normalising_loud_speech_is_not_blamed_on_the_room(acted, evaluated, messages, tmp_path):
    files = [tmp_path / f"{row}.wav" for row in range(len(acted))]
    for source, file in zip(acted["file"], files, strict=True):
        audio = read_audio(source)
        soundfile.write(file, 0.9 * audio.samples / np.abs(audio.samples).max(), audio.rate)
    results = evaluated(acted.assign(file=files))
    floors = results.controls.noise_floors.groupby("group")["level_db"].mean()
    assert np.ptp(floors) > 3
    assert FINDING not in messages(results)


def test_clips_with_no_pauses_show_a_filter_but_not_their_emotion(
    speech_data, evaluated, messages, tmp_path
):
    clips = labelled_clips(speech_data / "emodb")
    clips = clips.groupby(["speaker", "stress"]).head(3)
    results = evaluated(clips)
    assert FINDING not in messages(results)
    assert "Few recordings had a pause" in results.controls.method
    files = [
        planted(clip.file, "low-pass", tmp_path) if clip.stress else clip.file
        for clip in clips.itertuples()
    ]
    assert "bandwidth" in messages(evaluated(clips.assign(file=files)))[FINDING]


def test_confounds_with_gaps_or_one_value_still_get_a_row(acted, evaluated):
    gappy = acted["sex"].mask(acted["speaker"] == "1001")
    results = evaluated(acted.assign(sex=gappy, site="here"), confounds=["sex", "site", "sentence"])
    assert figure(results, "embedding", "sex")["value"] > 0.9
    assert np.isnan(figure(results, "embedding", "site")["value"])
    assert figure(results, "embedding", "sentence")["value"] > 0.6
