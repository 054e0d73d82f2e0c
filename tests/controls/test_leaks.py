from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.controls_faults import planted
from engine.errors import VoxlensError
from engine.reports.sections.summary import cautions
from engine.workflows.demo import evaluate_demo
from engine.workflows.evaluating import voices
from engine.workflows.evaluating.leaks import (
    COPY_ACROSS_FOLDS,
    COPY_OF_BASELINE,
    VOICE_ACROSS_FOLDS,
)
from engine.workflows.listening import plan

FORMATS = ["quieter and padded", "MP3", "Opus", "mu-law telephone"]


@pytest.fixture
def clips(few_each):
    both = [few_each(emotion, 12, 2) for emotion in ("anger", "neutral")]
    clips = pd.concat(both, ignore_index=True)
    # The corpus skips some ids.
    place = pd.factorize(clips["speaker"])[0]
    return clips.assign(
        speaker=(1001 + place).astype(str), part=np.where(place < 6, "train", "test")
    )


@pytest.fixture
def two_ids(crema, clips):
    """An actor from outside `clips`, as `early` in training and `late` in testing."""
    own = crema[(crema["speaker"] == "1021") & crema["stress"].notna()]
    ids = [
        own[::2].assign(speaker="early", part="train"),
        own[1::2].assign(speaker="late", part="test"),
    ]
    return pd.concat([clips, *ids], ignore_index=True)


def with_copy(clips, row, speaker, fault, folder):
    """A clip of one speaker, saved again and listed under another."""
    copy = clips[clips["speaker"] == speaker].head(1)
    return pd.concat([clips, copy.assign(file=planted(clips["file"].iloc[row], fault, folder))])


def fold_of(results):
    return results.predictions.groupby("speaker")["fold"].first()


def test_converted_copies_are_named_and_share_a_fold(clips, evaluated, messages, tmp_path):
    pairs = [("1001", "1007"), ("1002", "1008"), ("1003", "1009"), ("1004", "1010")]
    for index, fault in enumerate(FORMATS):
        clips = with_copy(clips, 2 * index, pairs[index][1], fault, tmp_path)
    results = evaluated(clips)
    copies = results.controls.copies
    assert copies.groupby("set")["speaker"].agg(tuple).tolist() == pairs
    assert not copies["left_out"].any()
    assert all(file in messages(results)["duplicate_audio"] for file in copies["file"])
    assert all(fold_of(results)[one] == fold_of(results)[other] for one, other in pairs)


def test_other_takes_are_not_copies_but_the_corpus_own_copies_are(crema, evaluated):
    takes = crema[
        crema["speaker"].isin(["1006", "1013"]) & crema["sentence"].isin(["IEO", "TIE", "WSI"])
    ]
    results = evaluated(takes.assign(stress=takes["emotion"].isin(["neutral", "sadness"])), folds=2)
    assert [Path(file).stem for file in results.controls.copies["file"]] == [
        "1006_TIE_HAP_XX",
        "1006_TIE_NEU_XX",
        "1013_WSI_DIS_XX",
        "1013_WSI_SAD_XX",
    ]
    assert "different labels" in results.findings[0].message


def test_a_row_that_is_listed_twice_is_a_copy(clips, evaluated):
    copies = evaluated(pd.concat([clips, clips[:1]])).controls.copies
    assert copies[["row", "left_out"]].values.tolist() == [[2, False], [len(clips) + 2, True]]


def test_a_clean_cohort_and_the_demo_have_no_leaks(clips, evaluated):
    for results in evaluated(clips), evaluate_demo():
        controls = results.controls
        assert "common_voice" not in {each.kind for each in results.findings}
        assert controls.copies.empty
        assert controls.same_voices.empty
        assert not controls.room_adjusted


@pytest.mark.parametrize("option", ["split", "folds"])
def test_a_copy_across_given_sides_is_left_out(clips, evaluated, tmp_path, option):
    results = evaluated(with_copy(clips, 0, "1012", "MP3", tmp_path), **{option: "part"})
    assert results.exclusions["reason"].tolist().count(COPY_ACROSS_FOLDS) == 1
    assert results.controls.copies["left_out"].sum() == 1
    if option == "split":
        assert results.controls.copies.query("left_out")["speaker"].tolist() == ["1001"]


def test_a_copy_of_a_baseline_is_not_scored(few_each, evaluated, tmp_path):
    calm = few_each("neutral", 6, 5)
    calm["baseline"] = calm.groupby("speaker").cumcount() < 4
    copy = calm.head(1).assign(file=planted(calm["file"][0], "Opus", tmp_path), baseline=False)
    results = evaluated(pd.concat([calm, few_each("anger", 6, 2).assign(baseline=False), copy]))
    row = results.predictions.set_index("file").loc[copy["file"].item()]
    assert row["reason"] == COPY_OF_BASELINE
    assert np.isnan(row["score"])


def test_a_chain_of_copies_that_leaves_too_few_groups_is_explained(clips, evaluated, tmp_path):
    for index in range(9):
        clips = with_copy(clips, 2 * index, str(1002 + index), "quieter and padded", tmp_path)
    with pytest.raises(VoxlensError, match=r"joins the 12 speakers into 3.*1001, 1002"):
        evaluated(clips)


@pytest.mark.parametrize("folds", [5, "loso"])
def test_one_voice_under_two_ids_is_named_and_shares_a_fold(two_ids, evaluated, messages, folds):
    results = evaluated(two_ids, folds=folds)
    assert results.controls.same_voices[["speaker", "other"]].values.tolist() == [["early", "late"]]
    assert "early and late" in messages(results)["same_voice_two_ids"]
    assert fold_of(results)["early"] == fold_of(results)["late"]
    assert fold_of(results).nunique() == (13 if folds == "loso" else 5)
    assert len(results.assessment.folds) == 5


def test_one_voice_under_nearly_every_id_is_a_caution(crema, evaluated):
    own = crema[crema["speaker"] == "1021"].sample(56, random_state=0)
    results = evaluated(own.assign(speaker=np.arange(56) // 8, stress=np.arange(56) % 2), folds=2)
    assert "one and the same person" in cautions(results)[0]


def test_a_tested_voice_is_left_out_of_the_given_training_part(two_ids, evaluated):
    exclusions = evaluated(two_ids, split="part").exclusions
    assert set(exclusions[exclusions["reason"] == VOICE_ACROSS_FOLDS]["speaker"]) == {"early"}


def test_row_order_changes_nothing_and_a_second_run_reads_no_audio(
    two_ids, evaluated, tmp_path, monkeypatch
):
    table = with_copy(two_ids, 0, "1012", "MP3", tmp_path)
    first = evaluated(table)
    for module in plan, voices:
        monkeypatch.delattr(module, "read_audio")
    second = evaluated(table.sample(frac=1, random_state=0))
    assert first.findings == second.findings
    assert first.controls.room_p_value == second.controls.room_p_value
    for name in "predictability", "noise_floors", "same_voices":
        pd.testing.assert_frame_equal(getattr(first.controls, name), getattr(second.controls, name))
