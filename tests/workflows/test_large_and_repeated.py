"""Neither remembering a cohort's results nor reading its embeddings in blocks changes a figure."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import voxlens
from engine.classifiers.recipe import Recipe
from engine.confounds import independence
from engine.evaluation import vectors
from engine.locations import cache_folder
from engine.reports.record import results_json
from engine.study.cache import COHORT, cache_key, forget
from engine.workflows.evaluating import leaks
from engine.workflows.evaluating.cross_validation import CrossValidation


@pytest.fixture
def clips(small_cohort):
    forget(cache_folder(), [])
    return small_cohort.groupby(["speaker", "stress"]).head(3)


@pytest.fixture
def evaluate(tmp_path):
    def run(frame, **options):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return voxlens.evaluate(tmp_path / "t.csv", **{"target": "stress"} | options)

    return run


def counting(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(1) or real(*given))
    return calls


def test_only_what_changed_is_worked_out_again(clips, evaluate, monkeypatch):
    fits = counting(monkeypatch, CrossValidation, "scores")
    searches = counting(monkeypatch, leaks, "_search")
    first = evaluate(clips, confounds="sex")
    evaluate(clips, confounds="age")
    assert results_json(evaluate(clips, confounds="sex")) == results_json(first)
    assert (len(fits), len(searches)) == (1, 1)

    evaluate(clips, seed=1)
    evaluate(clips, recipe=Recipe(name="default", head={"name": "linear-or-lda", "l2": 0.3}))
    evaluate(clips.assign(stress=clips["stress"].to_numpy()[::-1]))
    assert (len(fits), len(searches)) == (4, 1)

    one = clips["speaker"].iloc[0]
    twice = clips["speaker"].mask((clips["speaker"] == one) & (clips["stress"] == "1"), "other")
    evaluate(clips.assign(speaker=twice))
    assert (len(fits), len(searches)) == (5, 2)


def test_a_withdrawal_erases_all_that_was_worked_out_from_the_cohort(clips, tmp_path):
    people = clips["speaker"].unique()[:3]
    clips[clips["speaker"].isin(people)].to_csv(tmp_path / "t.csv", index=False)
    voxlens.import_study(tmp_path / "study", tmp_path / "t.csv")

    def remembered():
        files = [*tmp_path.rglob("embeddings.sqlite"), cache_folder() / "embeddings.sqlite"]
        for file in files:
            with closing(sqlite3.connect(file)) as cache:
                keys = [key for (key,) in cache.execute("SELECT key FROM entries")]
            yield sum(key.startswith(cache_key(COHORT)[:16]) for key in keys)

    for source in "study", "t.csv":
        voxlens.evaluate(tmp_path / source, target="stress", folds=3)
    assert list(remembered()) == [2, 2]
    voxlens.withdraw(tmp_path / "study", people[0])
    assert list(remembered()) == [0, 0]


@pytest.mark.parametrize("target", ["stress", "emotion", "age"])
def test_embeddings_read_in_blocks_give_the_same_figures(clips, evaluate, monkeypatch, target):
    options = {"target": target, "confounds": ["sex", "intensity"], "remedies": "remove"}
    whole = evaluate(clips, **options)
    forget(cache_folder(), [])
    monkeypatch.setattr(vectors, "MOST_HELD", 0)
    monkeypatch.setattr(independence, "_LABELS_AT_ONCE", 5000)
    parted = evaluate(clips, **options)
    pd.testing.assert_frame_equal(parted.predictions, whole.predictions, atol=1e-3)
    pd.testing.assert_frame_equal(parted.remedies.figures, whole.remedies.figures, atol=1e-3)
    np.testing.assert_allclose(
        [parted.assessment.verdict.p_value or 0, *parted.controls.predictability["value"]],
        [whole.assessment.verdict.p_value or 0, *whole.controls.predictability["value"]],
        atol=1e-3,
    )


def test_an_evaluation_and_its_report_load_no_heavy_library(clips, evaluate, tmp_path):
    evaluate(clips)
    code = (
        "import sys, voxlens\n"
        "for target in 'stress', 'emotion':\n"
        "    voxlens.evaluate('t.csv', target=target, confounds=['sex', 'age'], out='r')\n"
        "print(*sys.modules.keys() & {'scipy.stats', 'sklearn', 'matplotlib'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split() == []
