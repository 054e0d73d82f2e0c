import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import safetensors.numpy

from engine.classifiers.protocol import named_head
from engine.classifiers.registry import HEADS
from engine.classifiers.scaling import standardised
from engine.classifiers.traces import without_traces
from tests.classifiers.heads.planted import (
    BINARY,
    TARGETS,
    THREE,
    cohort,
    fit,
    predict,
    quick,
    skill,
)

every_head = pytest.mark.parametrize("name", HEADS)
every_target = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)


@cache
def fitted(name, target):
    return fit(quick(name), cohort(target))


@every_head
@every_target
def test_a_planted_signal_is_learnt_and_survives_a_file(name, target):
    head, testing = quick(name), cohort(target, seed=1)
    scores = predict(head, fitted(name, target), testing)
    assert skill(scores, testing) > 0.7
    if target is THREE:
        np.testing.assert_allclose(scores.sum(axis=1), 1)
    reread = safetensors.numpy.load(safetensors.numpy.save(fitted(name, target)))
    again = named_head(head.model_dump(mode="json"), HEADS)
    assert (again, again.describe(target)) == (head, head.describe(target))
    np.testing.assert_array_equal(predict(again, reread, testing), scores)


@every_head
@every_target
def test_shuffled_labels_fall_to_chance(name, target):
    everyone = cohort(target, rows=900, speakers=30)
    everyone = replace(everyone, labels=np.random.default_rng(1).permutation(everyone.labels))
    heard = np.arange(900) % 30 < 4
    head, testing = quick(name), everyone.within(~heard)
    assert skill(predict(head, fit(head, everyone.within(heard)), testing), testing) < 0.12


@every_head
def test_the_same_seed_gives_the_same_weights(name):
    np.testing.assert_equal(fit(quick(name), cohort(BINARY)), fitted(name, BINARY))


@pytest.mark.parametrize("name", ["forest", "mlp"])
def test_another_seed_gives_other_scores(name):
    head, training = quick(name), cohort(BINARY)
    other = predict(head, fit(head, replace(training, seed=1)), training)
    assert np.abs(other - predict(head, fitted(name, BINARY), training)).max() > 0.01


@every_head
def test_the_weightier_rows_are_believed(name):
    training, head, testing = cohort(BINARY, rows=360), quick(name), cohort(BINARY, seed=1)
    wrong = np.random.default_rng(0).random(360) < 0.6
    labels = np.where(wrong, 1 - training.labels, training.labels)
    training = replace(training, labels=labels, weights=np.where(wrong, 1e-6, 1e-3))
    assert skill(predict(head, fit(head, training), testing), testing) > 0.6


@every_head
def test_two_speakers_are_enough_and_an_unseen_class_keeps_its_column(name):
    training, head = cohort(THREE), quick(name)
    training = replace(training, speakers=training.labels).within(training.labels != 1)
    testing = cohort(THREE, seed=1)
    scores = predict(head, fit(head, training), testing)
    assert scores[:, 1].max() < 1e-9
    assert (scores.argmax(axis=1) == testing.labels)[testing.labels != 1].mean() > 0.85


@every_head
@every_target
def test_a_handful_of_rows_with_nothing_in_them_gives_numbers(name, target):
    training, head = cohort(target, rows=6, speakers=3), quick(name)
    training = replace(training, features=np.ones_like(training.features))
    assert np.isfinite(predict(head, fit(head, training), cohort(target, rows=3))).all()


@every_head
def test_a_window_scores_the_same_alone_as_in_company(name):
    head, testing, parameters = quick(name), cohort(THREE, seed=1), fitted(name, THREE)
    alone = predict(head, parameters, testing.within(np.arange(240) == 7))
    np.testing.assert_allclose(alone, predict(head, parameters, testing)[7:8], atol=1e-4)


@every_head
def test_a_missing_or_misshapen_array_is_an_error(name):
    head, testing, parameters = quick(name), cohort(THREE, rows=2), fitted(name, THREE)
    needed = [key for key in parameters if not key.endswith(("chosen", "amount"))]
    for key in needed[:12]:
        array = parameters[key]
        rest = {other: parameters[other] for other in parameters if other != key}
        with pytest.raises(LookupError):
            predict(head, rest, testing)
        for broken in (array[np.newaxis], array.ravel()[:0], array.astype(bool)):
            with pytest.raises((ValueError, LookupError)):
                predict(head, rest | {key: broken}, testing)


@every_head
def test_a_head_that_keeps_training_windows_says_so_and_can_lose_them(name):
    parameters, training = fitted(name, BINARY), cohort(BINARY)
    windows = {row.tobytes() for row in standardised(training.features)[0]}
    content = safetensors.numpy.save(parameters)
    assert any(row in content for row in windows) == quick(name).keeps_embeddings
    assert not any(row in without_traces(content) for row in windows)


def test_classical_heads_predict_without_a_heavy_import(tmp_path):
    names = ["linear", "lda", "svm", "kernel-ridge", "forest", "xgboost", "ensemble"]
    for name in names:
        safetensors.numpy.save_file(fitted(name, THREE), tmp_path / name)
    script = f"""
import pathlib, sys, safetensors.numpy
from tests.classifiers.heads.planted import THREE, cohort, predict, quick
for file in pathlib.Path({str(tmp_path)!r}).iterdir():
    print(predict(quick(file.name), safetensors.numpy.load_file(file), cohort(THREE)).shape)
print({{"torch", "sklearn", "scipy", "xgboost"}} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["(240, 3)"] * len(names) + ["set()"]
