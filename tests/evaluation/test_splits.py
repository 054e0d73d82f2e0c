import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import VoxlensError
from engine.evaluation.splits import leave_one_speaker_out, speaker_folds


@given(st.integers(5, 40), st.integers(2, 5), st.sampled_from([2, 4, 100]), st.integers(0, 999))
def test_folds_keep_speakers_whole_and_even_in_any_row_order(people, count, classes, seed):
    random = np.random.default_rng(seed)
    speakers = np.arange(people).repeat(random.integers(1, 4, people)).astype(str)
    labels = random.integers(classes, size=len(speakers))
    folds = speaker_folds(speakers, count, seed, labels)
    fold_of = dict(zip(speakers, folds, strict=True))
    assert [fold_of[speaker] for speaker in speakers] == list(folds)
    assert np.ptp(np.bincount(list(fold_of.values()), minlength=count)) <= 1
    order = random.permutation(len(speakers))
    assert (speaker_folds(speakers[order], count, seed, labels[order]) == folds[order]).all()


@given(st.integers(0, 999), st.sampled_from([2, 3]))
def test_two_rare_speakers_never_share_a_fold(seed, classes):
    labels = np.r_[np.arange(18) % (classes - 1), classes - 1, classes - 1]
    folds = speaker_folds(np.arange(20).astype(str), 5, seed, labels)
    assert folds[-1] != folds[-2]


def test_the_seed_changes_the_folds():
    speakers = np.arange(30).astype(str)
    assert (speaker_folds(speakers, 5, 0) != speaker_folds(speakers, 5, 1)).any()


def test_too_few_speakers_get_a_remedy():
    with pytest.raises(VoxlensError, match=r"fewer speakers \(3\) than folds \(5\).*Use 3 folds"):
        speaker_folds(np.array(list("abcabc")), 5)
    with pytest.raises(VoxlensError, match="at least 2 speakers"):
        leave_one_speaker_out(np.array(["a", "a"]))


def test_leaving_one_speaker_out_gives_each_a_fold():
    assert list(leave_one_speaker_out(np.array(list("cabca")))) == [2, 0, 1, 2, 0]
