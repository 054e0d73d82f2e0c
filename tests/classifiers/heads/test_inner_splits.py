from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.classifiers.inner_splits import inner_folds, inner_holdout
from engine.classifiers.layout import Layout
from engine.classifiers.registry import HEADS
from engine.classifiers.search import choose
from engine.classifiers.training import Training
from tests.classifiers.heads.planted import BINARY, NUMBER, THREE, cohort, fit, predict, quick


def labelled(speakers, labels, target=THREE):
    drawn = cohort(target, rows=len(labels))
    return replace(drawn, speakers=np.array(list(speakers)), labels=np.array(labels, dtype=float))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.sampled_from("abcdefgh"), st.integers(0, 2), st.booleans()), min_size=2),
    st.sampled_from([THREE, NUMBER]),
    st.booleans(),
)
def test_no_speaker_is_on_both_sides_and_every_class_is_fitted(rows, target, official):
    speakers, labels, development = zip(*rows, strict=True)
    training = labelled(speakers, labels, target)
    training = replace(training, development=np.array(development) if official else None)
    folds, holdout = inner_folds(training, 5), inner_holdout(training, 5)
    assert np.all(np.sum(folds, axis=0) <= 1)
    for held in folds + ([] if holdout is None else [holdout]):
        assert held.any()
        assert set(training.speakers[held]).isdisjoint(training.speakers[~held])
        assert set(training.classes) <= set(training.labels[~held])


def test_each_fold_has_its_share_of_a_rare_class():
    training = labelled("abcdefghijklmnopqrst", [1] * 5 + [0] * 15, BINARY)
    assert [sorted(training.labels[held]) for held in inner_folds(training, 5)] == [
        [0, 0, 0, 1]
    ] * 5


def test_a_holdout_grows_until_it_has_two_classes():
    training = labelled("abcd", [0, 0, 1, 1], BINARY)
    assert sorted(training.labels[inner_holdout(training, 5)]) == [0, 1]


def test_with_nothing_to_judge_by_the_middle_value_stands():
    training = labelled("abc", [0, 0, 1], BINARY)
    assert (inner_folds(training, 5), inner_holdout(training, 5)) == ([], None)
    assert fit(HEADS["svm"](c=[100, 1, 0.1]), training)["chosen"] == 1


def test_an_official_split_replaces_the_drawn_ones():
    training = cohort(BINARY)
    development = np.isin(training.speakers, ["p0", "p5"])
    training = replace(training, development=development)
    np.testing.assert_array_equal(inner_folds(training, 5), [development])
    np.testing.assert_array_equal(inner_holdout(training, 5), development)


def test_a_search_scores_only_speakers_that_its_trial_did_not_hear():
    training = cohort(NUMBER)
    people = np.unique(training.speakers, return_inverse=True)[1]
    training = replace(training, features=np.column_stack([people, training.labels]))
    scored = []

    def trial(fitted: Training, features, values):
        assert set(fitted.features[:, 0]).isdisjoint(features[:, 0])
        scored.extend(features[:, 0])
        return [features[:, 1:] + value - 2 for value in values]

    assert choose(training, (1, 2, 3, 4), 5, trial, "loss").value == 2
    assert sorted(scored) == sorted(people)


@pytest.mark.parametrize("name", ["mlp", "transformer", "fcn", "cnn"])
def test_held_out_speakers_reach_neither_a_networks_weights_nor_its_scaling(name):
    training, head = cohort(BINARY), quick(name, epochs=1, learning_rate=0.01)
    held = inner_holdout(training, head.inner_folds)
    moved = replace(training, features=training.features + np.float32(9) * held[:, np.newaxis])
    np.testing.assert_equal(fit(head, moved), fit(head, training))


def test_a_linear_search_is_not_fooled_by_knowing_the_speaker():
    random, people = np.random.default_rng(0), np.arange(200) % 40
    voices = random.normal(size=(40, 60))[people] + random.normal(0, 0.1, (200, 60))
    training = replace(
        labelled(people, people % 2, BINARY), features=voices.astype("f4"), layout=Layout((60,))
    )
    searching, strong, weak = (HEADS["linear"](l2=l2) for l2 in ([0.001, 10], 10, 0.001))
    np.testing.assert_equal(fit(searching, training), fit(strong, training))
    leaky = replace(training, speakers=np.arange(200))
    np.testing.assert_equal(fit(searching, leaky), fit(weak, leaky))
    assert predict(strong, fit(strong, training), training).std() < 0.1
